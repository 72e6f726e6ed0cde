"""The Overfitting page: one model, on rows that it learnt from and rows that it did not."""

import math
from dataclasses import replace

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.analysis.overfitting import exact_costs, learning
from gd_core.phrases import counted
from gd_core.problem.design import LARGEST
from gd_ui.layout import widgets
from gd_ui.layout.captions import caption_of
from gd_ui.layout.sidebar import curves
from gd_ui.layout.site_map import picture
from gd_ui.session import state
from gd_ui.session.heavy_jobs import progress
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, METHOD, STOPPING, ignoring
from gd_ui.session.workspace import Example
from gd_view.charts.overfitting import overfitting_show
from gd_view.picture import Picture
from gd_view.wording.numbers import exact
from gd_view.wording.overfitting import judgement

CURVE = Example(
    "a small curve",
    {"data": "curve", "features": ("x", *(f"x^{k}" for k in range(2, 10))), "test_share": 0.4},
)
MOST_TERMS = 100
RIDGES = [float(f"{digit}e{power}") for power in range(-6, 3) for digit in (1, 3)]


def _highest_degree(lab: Lab) -> int:
    """As far as there are rows to settle the powers, and doubles to hold them."""
    problem, now = lab.problem, curves.degree(lab)
    plain = curves.features_of_degree(lab, 1)
    powered = len(curves.features_of_degree(lab, 2)) - len(plain)
    if not powered:
        raise gd.DataError("Powers need a numeric feature. Choose one in the sidebar.")
    room = min(problem.n_rows - 1, MOST_TERMS) - len(plain)
    largest = lab.remember("largest", "rows", lambda: _largest(lab, plain))
    by_size = int(math.log(LARGEST) / math.log(max(largest, 2)))
    return max(min(1 + room // powered, by_size, curves.HIGHEST_DEGREE), now, 2)


def _largest(lab: Lab, features: tuple[str, ...]) -> float:
    columns = (
        lab.dataset.table.frame[name].astype(float).abs()
        for name in features
        if name in lab.dataset.numeric
    )
    return max((float(column[np.isfinite(column)].max()) for column in columns), default=1.0)


def _sliders(lab: Lab) -> None:
    st.slider("Degree", 1, _highest_degree(lab), **curves.degree_binding(lab, "page_degree"))
    ridge = lab.settings.ridge
    stops = sorted({0.0, *RIDGES, ridge})
    st.select_slider(
        "Ridge λ", stops, format_func=exact, **widgets.bound("ridge", ridge, key="page_ridge")
    )
    if not lab.settings.test_share:
        st.button("Hold out 30%", key="hold_out", on_click=state.change, kwargs={"test_share": 0.3})


@picture(
    "overfitting",
    "overfitting",
    "Overfitting",
    1,
    controls=_sliders,
    example=CURVE,
    scope=ignoring(METHOD, STOPPING, MAP, "start", "symbol"),
)
def overfitting(lab: Lab) -> Picture:
    degree, highest = curves.degree(lab), _highest_degree(lab)
    if not lab.settings.test_share:
        raise gd.DataError("Overfitting shows on rows that the model has not seen. Hold some out.")
    every = (*curves.features_of_degree(lab, highest), *lab.features)
    widest = replace(lab.spec, features=tuple(dict.fromkeys(every)))
    frame = lab.dataset.table.frame

    def summarise() -> gd.Problem:
        with progress("Summarising the rows…", heavy=len(frame) * len(every) > 3e6):
            return widest.of_rows.build(frame)

    whole = widest.applied_to(
        lab.visit.remember("powers", (lab.dataset.key, widest.of_rows), summarise)
    )

    def only(features: tuple[str, ...]) -> gd.Problem:
        return whole.without(*set(every).difference(features))

    with progress("Trying every degree…", heavy=whole.n_parameters > MOST_TERMS):
        problem, degrees = only(lab.features), range(1, highest + 1)
        by_degree = exact_costs(degrees, [only(curves.features_of_degree(lab, k)) for k in degrees])
        ridges = sorted({*RIDGES, max(problem.ridge, RIDGES[0])})
        by_ridge = exact_costs(ridges, [replace(problem, ridge=ridge) for ridge in ridges])
        learnt = learning(problem, lab.alpha)
    whose = "" if learnt.alpha == lab.alpha else ", since yours would blow up"
    small_print = (
        f"Batch descent from zeros at α = {exact(learnt.alpha)}{whose}, on "
        f"{counted(problem.n_rows, 'row')}, with {len(problem.test_rows or ()):,} held out. "
        "Neither "
        "cost includes the penalty. A choice made by the test cost flatters it a little."
    )
    show = overfitting_show(problem, learnt, by_degree, by_ridge, degree)
    return Picture(
        show.to_json(),
        judgement(learnt, by_degree, by_ridge, degree, problem.ridge),
        [],
        small_print,
        caption=f"{caption_of(lab, problem)} {small_print}",
    )
