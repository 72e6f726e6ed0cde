"""Predictions for a typed row or an uploaded table."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gd_core as gd
from gd_core.diagnostics import outside_training, with_predictions
from gd_ui import sources, state, text
from gd_ui.banner import show_banner
from gd_ui.charts.model import new_row_show
from gd_ui.export.spreadsheet import to_csv
from gd_ui.lab import Lab
from gd_ui.player.component import play
from gd_ui.wording import labels
from gd_ui.wording.numbers import counted, number

MOST_TYPED = 30
PREVIEW_ROWS = 200


def predict(lab: Lab) -> None:
    run = lab.outcome.run
    if run.verdict is not gd.Verdict.CONVERGED:
        show_banner(lab)
    if run.verdict is gd.Verdict.DIVERGED:
        text.say("A diverged run gives no model to predict with.")
        return
    if run.verdict is not gd.Verdict.CONVERGED:
        text.aside("These predictions come from an unfinished descent.")
    if len(lab.problem.design.features) <= MOST_TYPED:
        _typed_row(lab, run.model)
    file = st.file_uploader("Or predict every row of a table with the same columns", key="new_rows")
    if file is not None:
        _uploaded_rows(lab, run.model, file.file_id, file.getvalue())


def _typed_row(lab: Lab, model: gd.Model) -> None:
    problem = lab.problem
    entry, result = st.columns([2, 3], gap="large")
    with entry:
        row = {name: [_ask(lab, name)] for name in problem.design.features}
    raw = problem.design.matrix(pd.DataFrame(row))[0]
    outside = [problem.design.names[j] for j in np.flatnonzero(outside_training(problem, raw))]
    with result:
        value = number(float(model.apply(raw)), 5)
        text.say(f"{labels.short(problem.design.target)} ≈ {value}", "equation")
        if outside:
            names = labels.listed(map(labels.quoted, outside))
            text.notice(f"Outside the training range: {names}. The model is only extrapolating.")
        play(new_row_show(problem, raw), height=150 + 35 * len(raw))


def _ask(lab: Lab, name: Hashable) -> Any:
    design = lab.problem.design
    text.aside(str(name))
    # A label is read as Markdown even when hidden, so it gets the name's letters alone.
    label = re.sub(r"[\W_]+", " ", str(name)).strip() or "Value"
    key = f"new_value_{design.features.index(name)}_{abs(hash((lab.dataset.key, name)))}"
    if name in design.levels:
        return st.selectbox(label, design.levels[name], key=key, label_visibility="collapsed")
    typical = float(f"{lab.problem.summary.mean[design.names.index(str(name))]:.4g}")
    return st.number_input(
        label, -1e71, 1e71, typical, 1.0, "%g", key=key, label_visibility="collapsed"
    )


def _uploaded_rows(lab: Lab, model: gd.Model, identity: str, content: bytes) -> None:
    # The same person's files, so their numbers are written as the training table's were.
    spelling = {"decimal": lab.settings.decimal, "missing": lab.settings.missing}
    key = identity, *spelling.values()
    table = state.remember("new_rows", key, lambda: sources.read(content, spelling))
    frame = with_predictions(lab.problem, model, table.frame)
    outside, missing = int((frame.iloc[:, -1] != "").sum()), int(frame.iloc[:, -2].isna().sum())
    text.say(
        f"{counted(len(frame), 'row')}: {outside:,} outside the training range, and {missing:,} "
        "without a prediction because a value is missing or a category is new."
    )
    for note in table.notes:
        text.aside(note)
    st.dataframe(frame.iloc[:PREVIEW_ROWS, -30:], hide_index=True, alt="The predictions")
    st.download_button(
        "Download them", lambda: to_csv(frame), "predictions.csv", "text/csv", on_click="ignore"
    )
