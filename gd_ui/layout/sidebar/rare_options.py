"""The options that most visitors never need."""

import contextlib
from collections.abc import Callable
from itertools import combinations

import streamlit as st

from gd_core import DataError
from gd_core.methods import MAX_ITERATIONS, METHODS
from gd_core.running.stopping import TOLERANCE_RULES
from gd_ui.layout import widgets
from gd_ui.layout.sidebar.alpha import keep_alpha_for
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.settings import as_text, parse
from gd_view.wording import labels

MOST_MAP_COEFFICIENTS = 12
STARTS = {"zeros": "All zeros", "random": "Random, from the seed", "typed": "Typed"}
_METHOD_OPTIONS: dict[str, Callable[[], None]] = {
    "batch_size": lambda: widgets.integer("Rows in a batch", "batch_size", 1, 1_000_000),
    "momentum": lambda: widgets.typed("Momentum μ", "momentum"),
}


def method_and_stopping(lab: Lab) -> None:
    settings = lab.settings
    with st.expander("Method, start and stopping"):
        titles = {name: method.title for name, method in METHODS.items()}
        widgets.choice("Method", "method", titles, lambda name: keep_alpha_for(lab, name))
        for option in METHODS[settings.method].options:
            _METHOD_OPTIONS[option]()
        with contextlib.suppress(DataError):
            if lab.plan.how.samples_rows(lab.problem):
                st.toggle("Shuffle the rows", **widgets.bound("shuffle", settings.shuffle))
        widgets.typed("Decay τ", "decay", placeholder="None", help="Update t uses α / (1 + t/τ).")
        _start(lab)
        widgets.choice("Stop", "stop", labels.stops(lab.symbol))
        if settings.stop in TOLERANCE_RULES:
            widgets.typed("Tolerance", "tol")
        label = "Iterations" if settings.stop == "iterations" else "Most iterations"
        widgets.integer(label, "max_iter", 0, MAX_ITERATIONS, value=None, placeholder="As needed")
        widgets.integer("Seed", "seed", 0, 2**32 - 1, help="For synthetic data and every shuffle.")


def _start(lab: Lab) -> None:
    def apply(kind: str) -> None:
        with contextlib.suppress(DataError):
            state.change(start=(0.0,) * lab.problem.n_parameters if kind == "typed" else kind)

    start = lab.settings.start
    kind = start if isinstance(start, str) else "typed"
    binding = widgets.bound("start", kind, apply, "start_kind")
    st.selectbox("Start", list(STARTS), format_func=STARTS.__getitem__, **binding)
    if kind == "typed":
        widgets.typed("Starting values", "start", help="Scaled coefficients, the intercept first.")


def conventions(lab: Lab) -> None:
    with st.expander("Your course's conventions"):
        widgets.choice("Cost J", "cost", labels.COSTS, help="SSE is the sum of squared errors.")
        widgets.choice("σ divides by", "ddof", labels.DDOFS)
        widgets.choice("Symbol", "symbol", labels.SYMBOLS | {"wb": "w and b"})
        st.toggle("Fit an intercept", **widgets.bound("intercept", lab.settings.intercept))
        with contextlib.suppress(DataError):
            _map_axes(lab)


def _map_axes(lab: Lab) -> None:
    problem = lab.problem
    if problem.n_parameters < 2:
        return
    pairs = list(combinations(range(min(problem.n_parameters, MOST_MAP_COEFFICIENTS)), 2))
    names = {"auto": "Automatic", "directions": "Flattest and steepest direction"} | {
        as_text(pair): " and ".join(labels.coefficient(problem, j, lab.symbol) for j in pair)
        for pair in pairs
    }
    shown = as_text(lab.settings.axes)

    def apply(chosen: str) -> None:
        state.change(axes=None if chosen == "auto" else parse("axes", chosen))

    binding = widgets.bound("axes", shown if shown in names else "auto", apply)
    st.selectbox("The map's axes", list(names), format_func=names.__getitem__, **binding)
