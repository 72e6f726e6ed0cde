"""The table: what its columns look like, and how it was made or read."""

import contextlib

import streamlit as st

from gd_core import DataError
from gd_core.causes import dependent_terms
from gd_core.data.samples import SAMPLES
from gd_core.data.synthetic import PRESETS
from gd_ui import data_controls, text, widgets
from gd_ui.charts.columns import correlation_show, ranges_show, scatter_show
from gd_ui.lab import Lab
from gd_ui.player.component import play
from gd_ui.shell import show_page
from gd_ui.sidebar.data import choose_features
from gd_ui.wording import columns
from gd_ui.wording.labels import quoted
from gd_ui.wording.model import equation
from gd_ui.wording.numbers import number

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 100


def data(lab: Lab) -> None:
    picture, side = st.columns([5, 2.4], gap="large")
    with picture:
        try:
            _picture(lab, widgets.view_switch("data"))
            _findings(lab)
        except DataError as error:  # the table and the controls are how to mend it
            text.notice(str(error))
            with contextlib.suppress(DataError):
                _preview(lab)
    with side:
        with st.container():
            data_controls.second_try()
        _origin(lab)


def _picture(lab: Lab, view: str) -> None:
    problem = lab.problem
    if view == "table":
        _preview(lab)
    elif view == "ranges":
        play(ranges_show(problem), height=200 + 60 * len(problem.design.terms))
        text.say(columns.ranges_sentence(problem))
    elif view == "target":
        play(scatter_show(problem, lab.sample))
        text.say(columns.target_sentence(problem))
    else:
        play(correlation_show(problem))
        text.say(columns.correlation_sentence(problem))


def _preview(lab: Lab) -> None:
    frame = lab.dataset.table.frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    st.dataframe(shown.set_axis(range(1, len(shown) + 1)), placeholder="missing", alt="The table")
    if shown.shape != frame.shape:
        text.aside(
            f"The first {len(shown):,} of {len(frame):,} rows, "
            f"and {shown.shape[1]:,} of {frame.shape[1]:,} columns."
        )


def _findings(lab: Lab) -> None:
    problem = lab.problem
    if dependence := columns.dependence(problem):
        spare = problem.design.terms[dependent_terms(problem)[-1]].column
        can_drop = len(problem.design.features) > 1
        text.notice(dependence + f" Dropping {quoted(spare)} helps." * can_drop)
        if can_drop:
            kept = [name for name in lab.features if name != spare]
            st.button("Drop that column", key="drop", on_click=choose_features, args=(kept,))
    text.aside(" ".join([columns.rows_used(problem), *columns.baselines(problem)]))


def _origin(lab: Lab) -> None:
    source = lab.settings.data
    if source in PRESETS:
        data_controls.dials(lab)  # first, since dials past a limit leave no data to describe
    try:
        dataset = lab.dataset
    except DataError:
        return
    if truth := dataset.truth:
        values = [number(value, 5) for value in (truth.intercept, *truth.coef)]
        bend = " + a bend" * bool(lab.settings.curvature)
        text.aside(
            f"The truth: {equation(dataset.target, list(truth.coef.index), values)}{bend} + error"
        )
    elif source in SAMPLES:
        text.aside(f"{SAMPLES[source].title}. {SAMPLES[source].credit}")
    elif dataset.table.reading:
        data_controls.reading_report(lab, dataset.table.reading)
    data_controls.column_kinds(lab)
    data_controls.test_share(lab)


show_page(data)
