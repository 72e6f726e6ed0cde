"""Where the pages and views of released links are now.

Those links name a page, a `view` and a `race`. No other code knows these words.
"""

from collections.abc import Iterator
from urllib.parse import parse_qs

from gd_core.analysis.fates import LADDER
from gd_core.methods import every_option
from gd_core.phrases import quoted
from gd_ui.links.format import Link, from_link, ignored
from gd_ui.session.scope import EVERYTHING
from gd_ui.session.settings import OF_THE_WALL, as_text, differences

NAMES = "view", "race"
_SCALING, _NORMAL = "descend?tab=scaling", "step_by_step?tab=normal-equation"
_HOMEWORK = {
    "check": "homework?tab=check",
    "practice": "homework?tab=practice",
    "practice/class": "lecturers?tab=class",
}
# By page, then by view or view/race: the link that it stands for. The first is the default.
LEADS = {
    "descend": {"run": "descend"},
    "lessons": {"lessons": "lessons"},
    "homework": _HOMEWORK | {"class": "lecturers?tab=class"},
    "data": {
        "target": "data?tab=picture",
        "target/target": "data?tab=picture",
        "target/correlations": "data?tab=picture&correlations=1",
        "correlations": "data?tab=picture&correlations=1",
        "table": "data?tab=table",
        "ranges": f"{_SCALING}&section=before-and-after",
    },
    "model": {
        "equation": "model?tab=equation",
        "equation/downloads": "model?tab=equation&section=downloads",
        "downloads": "model?tab=equation&section=downloads",
        "assumptions": "model?tab=assumptions",
        "predict": "model?tab=predict",
    },
    "step_by_step": {
        "iteration": "step_by_step?tab=iteration",
        "iteration/scale": "step_by_step?tab=iteration&section=scale",
        "iteration/derivation": "step_by_step?tab=derivation",
        "scale": "step_by_step?tab=iteration&section=scale",
        "derivation": "step_by_step?tab=derivation",
        "solve": _NORMAL,
        **_HOMEWORK,
    },
    "learning_rate": {
        "race": "descend?tab=learning-rate",
        **dict.fromkeys(["race/typed", "race/own"], "descend?tab=learning-rate"),
        "race/fates": "descend?tab=learning-rate&alphas=",
        "race/ladder": f"descend?tab=learning-rate&alphas={as_text(LADDER)}",
        **dict.fromkeys(["why", "cliff"], "descend?tab=cliff"),
        "stopping": "descend?tab=stopping",
        "drag": "descend",
    },
    "scaling": {
        **dict.fromkeys(["bowls", "bowls/two"], _SCALING),
        "bowls/best": f"{_SCALING}&all_scalings=1",
        "bowls/same": f"{_SCALING}&all_scalings=1&same_alpha=1",
        **dict.fromkeys(["bowls/formulas", "formulas"], f"{_SCALING}&section=before-and-after"),
        **dict.fromkeys(["bowls/limits", "limits"], f"{_SCALING}&section=limits"),
    },
    "methods": {
        **dict.fromkeys(["methods", "methods/iterations"], "descend?tab=methods"),
        "methods/valley": "descend?tab=methods&example=1&data=valley&ratio=15&scaling=none",
        "methods/passes": "descend?tab=epochs",
        "methods/decay": "descend?tab=decay",
        **dict.fromkeys(["normal", "normal/plain"], f"{_NORMAL}&stage=8"),
        "normal/singular": f"{_NORMAL}&copied_column=1",
        **dict.fromkeys(["normal/quicker", "timing"], f"{_NORMAL}&stage=8&section=quicker"),
    },
    "overfitting": {
        **dict.fromkeys(["overfitting", "overfitting/degree"], "model?tab=degree"),
        "overfitting/penalty": "model?tab=penalty",
        "overfitting/rows": "model?tab=more-rows",
        "overfitting/split": "model?tab=early-stopping",
        "compare": "model?tab=compare",
    },
}
_KNOWN = {
    "view": {key for leads in LEADS.values() for key in leads if "/" not in key},
    "race": {key.split("/")[1] for leads in LEADS.values() for key in leads if "/" in key},
}
_LEFT_THE_VALLEY = {"alpha", "alphas", "symbol", "decimals", "axes"}
_ACTED_ON_THE_VALLEY = {"symbol", "racers", *OF_THE_WALL, *every_option()}


def translated(page: str, link: Link) -> tuple[str, Link]:
    """The page and the link as they are written today. Today's own pass unchanged."""
    rest = {name: values for name, values in link.items() if name not in NAMES}
    if page == "step_by_step" and _names_the_folded_derivation(link):
        del rest["section"]
        return page, rest | {"tab": ["derivation"]}
    leads = LEADS.get(page, {})
    is_todays = link == rest and ("tab" in link or not link)
    if not leads or (is_todays and next(iter(leads.values())).startswith(page)):
        return page, rest
    view, race = _view_and_race(page, link)
    if page == "methods":  # it had no example, but a valley of its own while nothing was chosen
        chosen = differences(from_link(rest)[0]).keys() - _LEFT_THE_VALLEY
        if view == "methods" and f"{view}/{race}" not in leads and not chosen & EVERYTHING:
            race = "valley"
        if (view, race) == ("methods", "valley"):
            rest = {name: values for name, values in rest.items() if name in _ACTED_ON_THE_VALLEY}
        rest = {"data": ["houses"]} | rest
    page, _, query = leads.get(f"{view}/{race}", leads[view]).partition("?")
    whole = rest | parse_qs(query, keep_blank_values=True)
    return page, {name: values for name, values in whole.items() if name != "alphas" or values[-1]}


def unknown(link: Link) -> Iterator[str]:
    """A notice for each name that no release had. One from another page meant nothing."""
    for name, known in _KNOWN.items():
        if link.get(name) and link[name][-1] not in known:
            yield ignored(name, link[name][-1], f"one of {', '.join(sorted(known))}")


def idle(page: str, link: Link) -> Iterator[str]:
    """For a lecturer who wrote the link by hand: what names nothing on this page."""
    leads, (view, race) = LEADS.get(page, {}), _view_and_race(page, link)
    if (said := link.get("view", [view])[-1]) != view:
        yield f"view: {page} has no view {quoted(said)}."
    elif race and f"{view}/{race}" not in leads:
        races = [key.split("/")[1] for key in leads if key.startswith(f"{view}/")]
        choice = f"Choose from {', '.join(races)}." if races else "It has none."
        yield f"race: this view has no {quoted(race)}. {choice}"


def _names_the_folded_derivation(link: Link) -> bool:
    """It was a section of One iteration, and is now a tab."""
    section, tab = ((link.get(name) or [""])[-1] for name in ("section", "tab"))
    return section == "derivation" and tab in ("", "iteration")


def _view_and_race(page: str, link: Link) -> tuple[str, str]:
    view, race = ((link.get(name) or [""])[-1] for name in NAMES)
    leads = LEADS.get(page, {"": ""})
    return view if view in leads and "/" not in view else next(iter(leads)), race
