"""Scenes of earlier versions keep the pictures that their words were written for."""

from dataclasses import replace
from urllib.parse import parse_qs, parse_qsl, urlencode

from gd_core.methods import METHODS, Adam, Batch, Momentum
from gd_ui.layout.site_map import view_shown
from gd_ui.views.lessons.scene import Scene

# What each view showed unless the link said otherwise.
_IN_VERSION_1 = {
    "bowls": {"race": ["best"]},
    "methods": {"racers": list(METHODS)[:5]},
    "overfitting": {"race": ["split"], "test_share": ["0.3"]},
}


def migrated(scene: Scene, version: int) -> Scene:
    for step in (_from_version_1, _from_version_2)[version - 1 :]:
        scene = step(scene)
    return scene


def _from_version_2(scene: Scene) -> Scene:
    """These views then led with a map or with bowls, whatever the table."""
    page, settings = scene.opened(scene.page)
    if settings.racers == (Batch.name, Momentum.name, Adam.name):  # they stood for no choice
        said = [pair for pair in parse_qsl(scene.link) if pair[0] != "racers"]
        scene = replace(scene, link=urlencode(said))
    had_a_map = view_shown(page, settings).name in ("run", "race", "bowls")
    has_a_plane = settings.axes and page != "scaling"
    if scene.picture or not had_a_map or has_a_plane or settings.race == "formulas":
        return scene
    return _with(scene, {"axes": ["map"]})


def _from_version_1(scene: Scene) -> Scene:
    page, settings = scene.opened(scene.page)
    view, said = view_shown(page, settings).name, parse_qs(scene.link)
    unsaid = {
        name: values
        for name, values in _IN_VERSION_1.get(view, {}).items()
        if said.get(name, ["0"]) == ["0"] and not (name == "race" and settings.race)
    }
    if view == "race" and "race" not in said and "alphas" in said:  # they did not act
        unsaid = {"race": ["fates"]}
    return _with(scene, unsaid)


def _with(scene: Scene, more: dict[str, list[str]]) -> Scene:
    return replace(scene, link="&".join(filter(None, [scene.link, urlencode(more, True)])))
