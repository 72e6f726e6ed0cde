"""Home: one run, played."""

from gd_ui.layout.banner import show_banner
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_view.charts.descent_show import descent_show, plane_for


@view("descend", "run", "Descend", 1)
def descend(lab: Lab) -> None:
    show_banner(lab, invite=True)
    run, start = lab.run, lab.start
    plane = plane_for(lab.problem, start, lab.settings.axes)

    def start_at(handle: str, x: float, y: float) -> None:
        if plane is not None:
            state.change(start=plane.picked_start(start, x, y))

    show = lab.remember_view(
        lambda: descent_show(run, lab.sample, lab.symbol, plane, True).to_json()
    )
    play(show, on_pick=start_at)
