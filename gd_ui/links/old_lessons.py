"""Scenes of earlier versions keep the pictures that their words were written for."""

from urllib.parse import parse_qs, parse_qsl, urlencode

from gd_core.methods import Adam, Batch, MiniBatch, Momentum, Stochastic
from gd_ui.links.format import from_link
from gd_ui.links.released import translated
from gd_ui.session.settings import Settings

_EVERY_RACER = [method.name for method in (Batch, Stochastic, MiniBatch, Momentum, Adam)]
_OF_CHOOSING = "degree", "penalty", "more-rows", "early-stopping"
# What each of today's tabs showed unless the link said otherwise.
_IN_VERSION_1 = {
    "scaling": {"race": ["best"]},
    **{tab: {"racers": _EVERY_RACER} for tab in ("methods", "epochs", "decay")},
    **{tab: {"race": ["split"], "test_share": ["0.3"]} for tab in _OF_CHOOSING},
}


def migrated(page: str, link: str, version: int, has_own_charts: bool) -> str:
    """A scene's link."""
    link = _from_version_1(page, link) if version < 2 else link
    return _from_version_2(page, link, has_own_charts) if version < 3 else link


def _from_version_2(page: str, link: str, has_own_charts: bool) -> str:
    """These views then led with a map or with bowls, whatever the table."""
    page, settings = _opened(page, link)
    if settings.racers == (Batch.name, Momentum.name, Adam.name):  # they stood for no choice
        link = urlencode([pair for pair in parse_qsl(link) if pair[0] != "racers"])
    had_a_map = page == "descend" and settings.tab in (None, "learning-rate", "scaling")
    has_a_plane = settings.axes and settings.tab != "scaling"
    if has_own_charts or not had_a_map or has_a_plane or settings.section == "before-and-after":
        return link
    return _with(link, {"axes": ["map"]})


def _from_version_1(page: str, link: str) -> str:
    settings, said = _opened(page, link)[1], parse_qs(link)
    unsaid = {
        name: values
        for name, values in _IN_VERSION_1.get(settings.tab or "", {}).items()
        if said.get(name, ["0"]) == ["0"] and not (name == "race" and settings.section)
    }
    if settings.tab == "learning-rate" and "race" not in said and "alphas" in said:
        unsaid = {"race": ["fates"]}  # they did not act
    return _with(link, unsaid)


def _opened(page: str, link: str) -> tuple[str, Settings]:
    page, today = translated(page, parse_qs(link))
    return page, from_link(today)[0]


def _with(link: str, more: dict[str, list[str]]) -> str:
    return "&".join(filter(None, [link, urlencode(more, True)]))
