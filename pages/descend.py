"""Home: one run, played."""

from gd_ui.banner import show_banner
from gd_ui.charts.descent_show import descent_show, plane_for
from gd_ui.lab import Lab
from gd_ui.player.component import play
from gd_ui.shell import show_page


def descend(lab: Lab) -> None:
    show_banner(lab)
    run = lab.outcome.run
    plane = plane_for(run, lab.settings.axes)
    play(lab.remember(lambda: descent_show(run, lab.sample, lab.symbol, plane).to_json()))


show_page(descend)
