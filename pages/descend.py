"""Home: one run, played."""

from gd_ui import state
from gd_ui.banner import show_banner
from gd_ui.charts.descent_show import descent_show, plane_for
from gd_ui.lab import Lab
from gd_ui.player.component import play
from gd_ui.shell import show_page


def descend(lab: Lab) -> None:
    show_banner(lab, invite=True)
    run, start = lab.outcome.run, lab.start
    plane = plane_for(lab.problem, start, lab.settings.axes)

    def start_at(x: float, y: float) -> None:
        if plane is not None:
            state.change(start=plane.picked_start(start, x, y))

    show = lab.remember(lambda: descent_show(run, lab.sample, lab.symbol, plane, True).to_json())
    play(show, on_pick=start_at)


show_page(descend)
