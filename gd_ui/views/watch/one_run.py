"""Home: one run, played."""

from gd_ui.layout import presenting, text
from gd_ui.layout.banner import show_banner
from gd_ui.layout.captions import caption_of_the_run
from gd_ui.layout.influence import offer_to_leave_a_row_out
from gd_ui.layout.offers import name_an_idle_power, offer_ridge
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.sources import is_bundled
from gd_view.charts.coefficients import has_many_features
from gd_view.charts.descent_show import descent_show
from gd_view.charts.picking import picked_start, placed_start
from gd_view.picture import Picture
from gd_view.wording.captions import what_is_shown
from gd_view.wording.verdicts import account_of


def _picture(lab: Lab, by_hand: bool = False) -> Picture:
    account = account_of(lab.run, None)
    show = descent_show(lab.run, lab.sample, lab.symbol, lab.settings.axes, by_hand).to_json()
    return Picture(show, f"{account.headline}. {account.text}", caption=caption_of_the_run(lab))


@view("descend", "", "One run", 1, picture=_picture)
def one_run(lab: Lab) -> None:
    def start_at(handle: str, first: float, second: float) -> None:
        axes = lab.settings.axes
        state.change(
            start=picked_start(lab.problem, lab.start, lab.sample, axes, handle, (first, second))
        )

    def go_on_from(iteration: float, placed: dict[int, float]) -> None:
        state.change(start=placed_start(lab.run, iteration, placed))

    with presenting.notes():
        text.aside(what_is_shown(lab.problem, has_many_features(lab.problem)))
    show_banner(lab, invite=True)
    picture = lab.remember_view(lambda: _picture(lab, by_hand=True))
    play(picture.show, picture.caption, on_pick=start_at, on_place=go_on_from, offers_planes=True)
    with presenting.notes():
        if not is_bundled(lab.settings):
            offer_to_leave_a_row_out(lab)
        offer_ridge(lab)
        name_an_idle_power(lab)
