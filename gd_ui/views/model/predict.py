"""Predictions for a typed row or an uploaded table."""

import math
import re
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import gd_core as gd
from gd_core.analysis.inference import prediction_margins, why_no_intervals
from gd_core.arrays import Floats
from gd_core.data.files import read_new_cases
from gd_core.data.reader.spelling import read_number
from gd_core.data.table import Reading
from gd_core.phrases import counted, listed, quoted, short
from gd_core.problem.design import LARGEST
from gd_core.problem.predictions import Predictions, outside_training, predict_rows
from gd_core.problem.rows import sample_positions
from gd_core.theory.rounding import zero_if_rounding
from gd_ui.layout import presenting, text, widgets
from gd_ui.layout.banner import show_banner
from gd_ui.layout.captions import caption_of
from gd_ui.layout.download import offer_download
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session import sources
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, ignoring
from gd_ui.views.model.lasso import chosen_lasso
from gd_view.charts.model import new_row_show
from gd_view.documents.csv_text import megabytes_for_csv, to_csv
from gd_view.documents.spreadsheet import with_predictions
from gd_view.wording.numbers import apart, exact, number

MOST_TYPED = 30
PREVIEW_ROWS = 200
MOST_REASONS = 5


@view("model", "predict", "Predict", 3, scope=ignoring(MAP, "symbol"))
def predict(lab: Lab) -> None:
    run = lab.run
    if run.verdict is not gd.Verdict.CONVERGED:
        show_banner(lab)
    if run.verdict is gd.Verdict.DIVERGED:
        text.say("A diverged run gives no model to predict with.")
        return
    if run.verdict is not gd.Verdict.CONVERGED:
        with presenting.notes():
            text.aside("These predictions come from an unfinished descent.")
    if len(lab.problem.design.inputs) <= MOST_TYPED:
        _typed_row(lab, run)
    if file := widgets.take_file("new_rows"):
        lab.visit.other_files["new_rows"] = file
        st.session_state["cases_sheet"] = None
    with presenting.notes():
        widgets.uploader("Or predict every row of a table with the same columns", "new_rows")
        if file := lab.visit.other_files.get("new_rows"):
            _uploaded_rows(lab, run, *file)


def _typed_row(lab: Lab, run: gd.Run) -> None:
    problem, model = lab.problem, run.model
    if presenting.is_spare():  # the boxes stand in rows, above the chart
        entry, result = st.container(horizontal=True, key="new_row"), st.container()
        answer = result
    else:  # on a phone the columns are stacked, and the answer would be under all the boxes
        answer, (entry, result) = st.container(), st.columns([2, 3], gap="large")
    row = {}
    for name in problem.design.inputs:
        with entry.container():
            row[name] = _ask(lab, name)
    with answer:
        if unread := [name for name, value in row.items() if value is None]:
            text.say(f"There is no prediction without {listed(map(quoted, unread))}.")
            return
        raw = problem.design.matrix(pd.DataFrame([row]))[0]
        if np.isnan(raw).any():
            (reason,) = predict_rows(problem, model, pd.DataFrame([row])).reasons
            text.say(f"There is no prediction: {short(reason, 200)}.")
            return
        value = zero_if_rounding(model.apply(raw), problem.summary.rms[-1])
        text.say(
            f"{short(problem.design.target)} ≈ {number(float(value), 5)}", "equation gd-finding"
        )
    with result:
        with presenting.notes():
            _how_sure(lab, run, raw, float(value))
        if outside := [
            problem.design.names[j] for j in np.flatnonzero(outside_training(problem, raw))
        ]:
            names = listed(map(quoted, outside))
            text.notice(f"Outside the training range: {names}. The model is only extrapolating.")
        play(new_row_show(problem, raw), caption_of(lab), height=170 + 35 * len(raw))


def _how_sure(lab: Lab, run: gd.Run, raw: Floats, value: float) -> None:
    problem = lab.problem
    if margins := _margins(run):
        (reach,) = margins(raw[None])
        low, high = apart(value - reach, value + reach)
        text.say(
            f"If the model's assumptions hold, 95% of such cases lie between {low} and {high}."
        )
    elif reason := why_no_intervals(problem):
        text.aside(reason)
    if run.arrival is None:
        exact = zero_if_rounding(gd.solve(problem).apply(raw), problem.summary.rms[-1])
        text.say(f"The exact fit predicts {number(float(exact), 5)}.")
    if lasso := chosen_lasso(lab):
        text.say(f"Your lasso predicts {number(float(lasso.apply(raw)), 5)} instead.")


def _margins(run: gd.Run) -> Callable[[Floats], Floats] | None:
    """Intervals belong to the exact fit, so an unfinished descent gets none."""
    problem = run.problem
    has_none = run.arrival is None or why_no_intervals(problem) or not problem.fit.squared_error
    return None if has_none else partial(prediction_margins, problem)


def _ask(lab: Lab, name: Hashable) -> Any:
    """The value in this feature's box, or None if it cannot be read."""
    design, table = lab.problem.design, lab.dataset.table
    mark = table.spellings[str(name)].decimal if name in table.spellings else None
    text.aside(f"{name}{'' if presenting.is_spare() else _range_seen(lab.problem, name, mark)}")
    # A label is read as Markdown even when hidden, so it gets the name's letters alone.
    label = re.sub(r"[\W_]+", " ", str(name)).strip() or "Value"
    entered = st.session_state.setdefault("entered", {})
    entry = lab.settings.data, lab.settings.digest, name, name in design.levels

    def box(shown: object) -> dict[str, Any]:
        key = f"new_value_{design.inputs.index(name)}_{entry[-1]}"
        binding = widgets.bound(key, shown, lambda value: entered.update({entry: value}))
        return binding | {"label_visibility": "collapsed"}

    if levels := design.levels.get(name):
        return st.selectbox(
            label, levels, **box(entered[entry] if entered.get(entry) in levels else levels[0])
        )
    typical = _typical(lab.problem, name).replace(".", mark or ".")
    typed = st.text_input(label, max_chars=40, **box(entered.get(entry, typical)))
    with st.container():
        return _read(typed, mark)


def _range_seen(problem: gd.Problem, name: Hashable, mark: str | None) -> str:
    """Written as its box is, with no commas between thousands."""
    if name in problem.design.levels or name not in problem.design.features:
        return ""
    term, summary = problem.design.names.index(str(name)), problem.summary
    ends = " to ".join(number(end[term], 4) for end in (summary.minimum, summary.maximum))
    return f", seen from {ends.replace(',', '').replace('.', mark or '.')}"


def _typical(problem: gd.Problem, name: Hashable) -> str:
    """The mean, to about a hundredth of the feature's spread."""
    if name in problem.design.features:
        term = problem.design.names.index(str(name))
        mean, spread = problem.summary.mean[term], problem.spreads[term]
    else:  # only formulas use it
        values = problem.require_rows("A typical value").input(
            name, sample_positions(problem.n_rows, 1000)
        )
        mean, spread = values.mean(), values.std() or 1.0
    return exact(round(float(mean), max(2 - math.floor(math.log10(spread)), 0)) + 0.0)


def _read(typed: str, mark: str | None) -> float | None:
    """3,5 is 3.5. What could be either, such as 1,200, follows the training table."""
    readings = {m: value for m in ".," if (value := read_number(typed, m)) is not None}
    if not readings or not all(abs(value) < LARGEST for value in readings.values()):
        text.notice(f"{quoted(typed)} is not a number." if typed.strip() else "Type a number.")
        return None
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark is None and "," in typed:
        either = " or ".join(map(exact, readings.values()))
        text.notice(f"{quoted(typed)} could be {either}. Type the one you mean.")
        return None
    if mark == "," or "," in typed:
        text.aside(f"Read as {exact(readings[mark or '.'])}, as in your table.")
    return readings[mark or "."]


def _uploaded_rows(lab: Lab, run: gd.Run, name: str, content: bytes) -> None:
    sheet = st.session_state.get("cases_sheet")

    def predicted() -> tuple[pd.DataFrame, Reading | None, list[str]]:
        features = [name for name in lab.dataset.usable if name in lab.problem.design.inputs]
        with sources.reading_progress(content) as report:
            table = read_new_cases(
                content,
                lab.dataset.table,
                features,
                missing=list(filter(None, [lab.settings.missing])),
                sheet=sheet,
                limits=report.limits,
                progress=report,
            )
            found = predict_rows(run.problem, run.model, table.frame, table.written, _margins(run))
            frame = with_predictions(run, found, table.frame, table.written)
        return frame, table.reading, [_summary(name, found), *_reasons(found), *table.notes]

    choices = st.container(horizontal=True, vertical_alignment="bottom")
    choices.button("Remove this file", key="remove_cases", on_click=_remove_file, args=[lab])
    try:
        frame, reading, (summary, *notes) = lab.remember_view(predicted, content, sheet)
    except gd.DataError as error:
        text.notice(f"{quoted(name)} cannot be predicted. {error}")
        if sheet:  # so that another can be chosen
            choices.selectbox("Sheet", st.session_state["cases' sheets"], key="cases_sheet")
        return
    if reading and len(reading.sheets) > 1:
        st.session_state["cases' sheets"] = reading.sheets
        choices.selectbox(
            "Sheet", reading.sheets, None, key="cases_sheet", placeholder=reading.sheet
        )
    text.say(summary)
    for note in notes:
        text.aside(note)
    st.dataframe(frame.iloc[:PREVIEW_ROWS, -30:], hide_index=True, alt="The predictions")
    like = reading if reading and reading.kind == "text" else lab.dataset.table.reading
    offer_download(
        "Download them", "predictions.csv", lambda: to_csv(frame, like), megabytes_for_csv(frame)
    )


def _remove_file(lab: Lab) -> None:
    lab.visit.other_files.pop("new_rows", None)


def _summary(name: str, found: Predictions) -> str:
    outside, missing = (int((column != "").sum()) for column in (found.outside, found.reasons))
    return (
        f"{quoted(name)} has {counted(len(found.values), 'row')}: {outside:,} outside the "
        f"training range, and {missing:,} without a prediction."
    )


def _reasons(found: Predictions) -> list[str]:
    failed = found.reasons[found.reasons != ""]
    lines = [
        f"No prediction for case {row + 1:,}: {short(reason, 200)}."
        for row, reason in zip(failed.index[:MOST_REASONS], failed, strict=False)
    ]
    return lines + (
        ["The last column gives the other reasons."] if len(failed) > MOST_REASONS else []
    )
