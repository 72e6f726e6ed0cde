"""Derived features, the ridge penalty and the rows held out."""

import contextlib
from typing import Any

import streamlit as st

from gd_core import DataError
from gd_core.phrases import raised
from gd_core.problem.formulas import degree_of, inputs_of, simple_formulas, with_degree
from gd_ui.layout import widgets
from gd_ui.layout.sidebar.data import choose_features
from gd_ui.session.lab import Lab
from gd_view.wording.numbers import number

HIGHEST_DEGREE, MOST_OFFERED = 15, 20


def curves_and_overfitting(lab: Lab) -> None:
    if not lab.uses("features"):
        return
    with widgets.fold("Curves, ridge and test rows", "curves_fold") as is_open:
        if not is_open:
            return
        with contextlib.suppress(DataError):
            now = degree(lab)
            st.number_input(
                "Degree",
                1,
                max(HIGHEST_DEGREE, now),
                help="Adds each numeric feature's powers up to this one.",
                **degree_binding(lab, "degree"),
            )
            _add_a_term(lab)
        if lab.uses("ridge"):
            widgets.typed("Ridge λ", "ridge", help="Adds λ Σβⱼ² to the SSE. It changes the answer.")
        held_out(lab)


def degree(lab: Lab) -> int:
    return degree_of(lab.features, lab.dataset.table.frame.columns)


def features_of_degree(lab: Lab, wanted: int) -> tuple[str, ...]:
    return with_degree(lab.features, lab.dataset.table.frame.columns, lab.dataset.numeric, wanted)


def degree_binding(lab: Lab, key: str) -> dict[str, Any]:
    def apply(wanted: int) -> None:
        choose_features(list(features_of_degree(lab, wanted)))

    return widgets.bound(key, degree(lab), apply)


def _add_a_term(lab: Lab) -> None:
    inputs = inputs_of(lab.features, lab.dataset.table.frame.columns)
    numeric = [name for name in inputs if name in lab.dataset.numeric][:MOST_OFFERED]
    st.selectbox(
        "Add a power, product, logarithm or root",
        [name for name in simple_formulas(numeric) if name not in lab.features],
        index=None,
        format_func=raised,
        **widgets.bound(
            "term", None, lambda name: choose_features([*lab.features, *filter(None, [name])])
        ),
    )


def held_out(lab: Lab, key: str = "") -> None:
    share = lab.settings.test_share
    st.select_slider(
        "Rows held out for testing",
        sorted({0.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, share}),
        format_func=lambda stop: f"{number(100 * stop, 6)}%" if stop else "none",
        help="Chosen by the seed. The scaling and the model learn from the other rows alone.",
        **widgets.bound("test_share", share, key=key),
    )
