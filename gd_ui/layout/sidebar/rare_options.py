"""The options that most visitors never need."""

import contextlib

import streamlit as st

from gd_core import DataError
from gd_core.methods import MAX_ITERATIONS, METHODS, Option, every_option
from gd_core.phrases import listed, short
from gd_ui.layout import text, widgets
from gd_ui.layout.in_effect import acts
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import RUN
from gd_ui.session.settings import with_option
from gd_view.wording import labels

STARTS = {"zeros": "All zeros", "random": "Random, from the seed", "typed": "Typed"}


def method_and_stopping(lab: Lab) -> None:
    settings = lab.settings
    if not any(acts(lab, name) for name in (*RUN - {"alpha"}, "seed")):
        return
    with widgets.fold("Method, start and stopping", "method_fold") as is_open:
        if not is_open:
            return
        if acts(lab, "method"):
            titles = {name: method.title for name, method in METHODS.items()}
            widgets.choice("Method", "method", titles)
        for name, option in every_option().items():
            if acts(lab, name):
                _option(lab, name, option)
        if acts(lab, "shuffle"):
            st.toggle("Shuffle the rows", **widgets.bound("shuffle", settings.shuffle))
        if acts(lab, "decay"):
            widgets.typed(
                "Decay τ", "decay", placeholder="None", help="Update t uses α / (1 + t/τ)."
            )
        if acts(lab, "start"):
            _start(lab)
        if acts(lab, "stop"):
            widgets.choice("Stop", "stop", labels.stops(lab.symbol))
            if acts(lab, "tol"):
                widgets.typed("Tolerance", "tol")
        if acts(lab, "max_iter"):
            label = "Iterations" if settings.stop == "iterations" else "Most iterations"
            widgets.integer(
                label, "max_iter", 0, MAX_ITERATIONS, value=None, placeholder="As needed"
            )
        if acts(lab, "seed"):
            widgets.integer(
                "Seed", "seed", 0, 2**32 - 1, help="For synthetic data and every shuffle."
            )


def _option(lab: Lab, name: str, option: Option) -> None:
    def apply(value: float | None) -> None:
        chosen = option.default if value is None else value
        state.change(options=with_option(state.settings(), name, chosen))

    widgets.typed(option.label, name, dict(lab.settings.options).get(name, option.default), apply)


def _start(lab: Lab) -> None:
    def apply(kind: str) -> None:
        with contextlib.suppress(DataError):
            state.change(start=(0.0,) * lab.problem.n_parameters if kind == "typed" else kind)

    start = lab.settings.start
    kind = start if isinstance(start, str) else "typed"
    binding = widgets.bound("start", kind, apply, "start_kind")
    st.selectbox("Start", list(STARTS), format_func=STARTS.__getitem__, **binding)
    if kind == "typed":
        widgets.typed("Starting values", "start", help="Of the scaled features, if scaled.")
        with contextlib.suppress(DataError):
            text.aside(f"In this order: {listed(map(short, lab.problem.parameter_names), 13)}.")


def conventions(lab: Lab) -> None:
    if not any(acts(lab, name) for name in ("cost", "ddof", "symbol", "intercept")):
        return
    with widgets.fold("Your course's conventions", "conventions_fold") as is_open:
        if not is_open:
            return
        if acts(lab, "cost"):
            widgets.choice("Cost J", "cost", labels.COSTS, help="SSE is the sum of squared errors.")
        if acts(lab, "ddof"):
            widgets.choice("σ divides by", "ddof", labels.DDOFS)
        if acts(lab, "split"):
            widgets.choice("Test rows and folds", "split", labels.SPLITS)
        if acts(lab, "symbol"):
            widgets.choice("Symbol", "symbol", labels.SYMBOLS | {"wb": "w and b"})
        if acts(lab, "intercept"):
            st.toggle("Fit an intercept", **widgets.bound("intercept", lab.settings.intercept))
