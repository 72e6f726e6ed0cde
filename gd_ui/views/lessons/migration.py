"""Scenes of earlier versions keep the pictures that their words were written for."""

from dataclasses import replace
from urllib.parse import parse_qs, urlencode

from gd_core.methods import METHODS
from gd_ui.layout.site_map import view_shown
from gd_ui.views.lessons.scene import Scene

# What each view showed unless the link said otherwise.
_IN_VERSION_1 = {
    "bowls": {"race": ["best"]},
    "methods": {"racers": list(METHODS)[:5]},
    "overfitting": {"race": ["split"], "test_share": ["0.3"]},
}


def from_version_1(scene: Scene) -> Scene:
    page, settings = scene.opened(scene.page)
    view, said = view_shown(page, settings).name, parse_qs(scene.link)
    unsaid = {
        name: values
        for name, values in _IN_VERSION_1.get(view, {}).items()
        if said.get(name, ["0"]) == ["0"] and not (name == "race" and settings.race)
    }
    if view == "race" and "race" not in said and "alphas" in said:  # they did not act
        unsaid = {"race": ["fates"]}
    return replace(scene, link="&".join(filter(None, [scene.link, urlencode(unsaid, True)])))
