"""A setting that is not the default, and acts on the picture, is named above it to be undone."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import streamlit as st

from gd_core import DataError
from gd_core.data.synthetic import PRESETS
from gd_core.methods import METHODS, every_option
from gd_core.phrases import counted, rows_named
from gd_core.theory.stopping import TOLERANCE_RULES
from gd_ui.layout import text
from gd_ui.session import state, tables
from gd_ui.session.lab import Lab
from gd_ui.session.settings import DEFAULTS, DIALS, as_text, defaults, method_of, with_option
from gd_ui.session.sources import READING
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number


def acts(lab: Lab, name: str) -> bool:
    """Whether a change of this setting, or of this option of a method, can change the view."""
    settings = lab.settings
    if not lab.uses("options" if name in every_option() else name):
        return False
    if name in lab.scope.always:
        return True
    if name in every_option():
        return name in method_of(settings).options
    match name:
        case "lasso" | "folds" | "alphas":
            return False
        case "split":
            return bool(settings.test_share) and lab.uses("test_share")
        case "tol":
            return settings.stop in TOLERANCE_RULES
        case "ddof":
            return settings.scaling == "standard"
        case "shuffle":
            with suppress(DataError):
                return method_of(settings).samples_rows(lab.problem)
            return False
        case "seed":
            is_drawn = settings.data in PRESETS or settings.test_share or settings.start == "random"
            return bool(is_drawn or (settings.shuffle and acts(lab, "shuffle")))
    return True


def name_what_acts(lab: Lab) -> None:
    """No label holds a user's text, since a button's label is read as Markdown."""
    example = state.workspace().example
    usual = vars(DEFAULTS) | dict(example.values if example else {})
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="in_effect"):
        if example:
            _chip("example", f"Example: {example.title}", state.workspace().show_example, False)
        for key, label, names in _named(lab):
            undoing = {name: usual[name] for name in names}
            if acts(lab, key) and any(getattr(lab.settings, n) != usual[n] for n in names):
                _chip(key, label, _undo, undoing)
        for name, value in lab.settings.options:
            if acts(lab, name):
                label = f"{every_option()[name].label}: {exact(value)}"
                _chip(
                    name,
                    label,
                    _undo,
                    {"options": with_option(lab.settings, name, every_option()[name].default)},
                )
    _name_a_borrowed_alpha(lab)
    _name_an_idle_lasso(lab)


def _name_an_idle_lasso(lab: Lab) -> None:
    """She has chosen a model that only four views can fit, so every other view says so."""
    if lab.settings.lasso and lab.uses("features") and not acts(lab, "lasso"):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.aside(
                f"Your lasso, λ = {exact(lab.settings.lasso)}, is not used by the descent or the "
                "exact fit here."
            )
            _chip("lasso", "Drop the lasso", _undo, {"lasso": DEFAULTS.lasso})


def _name_a_borrowed_alpha(lab: Lab) -> None:
    """An α that suits the visitor's method can be past batch descent's limit."""
    own = state.settings()
    if own.alpha is None or not lab.uses("alpha") or lab.uses("method"):
        return
    if own.method != DEFAULTS.method or own.decay:
        run = METHODS[own.method].title + (" with a decay" if own.decay else "")
        text.notice(
            f"This view tries α = {exact(own.alpha)} with plain batch descent. What it says does "
            f"not hold for your own run, which is {run}."
        )


def _chip(key: str, label: str, undo: Any, argument: Any) -> None:
    st.button(f"{label} ✕", f"undo_{key}", on_click=undo, args=[argument], type="tertiary")


def _undo(changes: dict[str, Any]) -> None:
    if changes.keys() & set(READING):
        tables.reread(**changes)
    else:
        if changes.keys() & {"features", "columns"}:
            changes = defaults(["features", "start", "axes"]) | changes
        state.change(**changes)


def _named(lab: Lab) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """For each setting, its words as it now stands, and the settings that undoing it resets."""
    settings = lab.settings
    start = settings.start if isinstance(settings.start, str) else "my own"
    scaling = labels.SCALINGS[settings.scaling]
    words = {
        "scaling": "Unscaled" if settings.scaling == "none" else f"{scaling} scaling",
        "ridge": f"Ridge λ = {exact(settings.ridge)}",
        "test_share": f"{number(100 * settings.test_share)}% held out",
        "left_out": f"Without {rows_named(settings.left_out)}",
        "split": "scikit-learn's split",
        "lasso": f"Lasso λ = {exact(settings.lasso)}",
        "folds": f"{settings.folds} folds",
        "method": METHODS[settings.method].title,
        "shuffle": "Rows in order",
        "decay": f"Decay τ = {exact(settings.decay or 0)}",
        "start": f"Start: {start}",
        "stop": f"Stop: {labels.stops(lab.symbol)[settings.stop]}",
        "tol": f"Tolerance {exact(settings.tol)}",
        "max_iter": f"At most {counted(settings.max_iter or 0, 'iteration')}",
        "cost": f"J = {labels.COSTS[settings.cost]}",
        "ddof": "σ over n − 1",
        "intercept": "No intercept",
        "axes": "The map first" if settings.axes == "map" else "Other axes",
        "alphas": "Other rates",
        "seed": f"Seed {settings.seed}",
    }
    yield from ((name, label, (name,)) for name, label in words.items())
    if settings.data in PRESETS:
        turned = (
            f"{n} {as_text(getattr(settings, n))}"
            for n in DIALS
            if getattr(settings, n) is not None
        )
        dials = tuple(n for n in DIALS if getattr(settings, n) is not None)
        yield "rows", f"Data: {', '.join(turned)}", dials
    yield "missing", "Read your way", READING
