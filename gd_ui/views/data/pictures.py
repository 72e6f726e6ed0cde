"""The Data page's views."""

import contextlib
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from gd_core import DataError
from gd_core.data.samples import SAMPLES
from gd_core.data.synthetic import PRESETS
from gd_core.phrases import quoted
from gd_core.theory.causes import dependent_terms
from gd_ui.layout import presenting, text
from gd_ui.layout.influence import offer_to_leave_a_row_out
from gd_ui.layout.player import present
from gd_ui.layout.sidebar.data import choose_features
from gd_ui.layout.site_map import view
from gd_ui.session.lab import Lab
from gd_ui.session.scope import BOWL, MAP, RUN, ignoring
from gd_ui.session.sources import is_bundled, row_numbers
from gd_ui.views.data import controls
from gd_view.charts.columns import correlation_chart, scatter_show
from gd_view.picture import Picture
from gd_view.wording import columns
from gd_view.wording.model import equation
from gd_view.wording.numbers import number
from gd_view.wording.sentences import first_sentence

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 100
_COLUMNS = ignoring(RUN, BOWL, MAP, "symbol", "intercept")


@contextmanager
def _with_its_origin(
    lab: Lab, is_beside: bool = True, is_sheet_shown: bool = False
) -> Iterator[None]:
    left, side = presenting.beside([5, 2.4]) if is_beside else (st.container(), presenting.notes())
    with left:
        try:
            yield
            with presenting.notes():
                _findings(lab)
        except DataError as error:  # the table and the controls are how to mend it
            text.notice(str(error))
            with contextlib.suppress(DataError):
                _preview(lab)
    with side:
        with st.container():
            controls.second_try()
        _origin(lab, is_sheet_shown)


def _picture(lab: Lab) -> Picture:
    problem = lab.problem
    show = scatter_show(problem, lab.sample)
    first, *others = show.panels
    show.panels = [[*first, correlation_chart(problem)], *others]
    show.selected = {0: len(first)} if lab.settings.correlations else {}
    sentences = [columns.target_sentence(problem), columns.correlation_sentence(problem)]
    sentences = list(dict.fromkeys(sentences))  # with one feature they are the same
    gist = " ".join(map(first_sentence, sentences))
    return Picture(show.to_json(), " ".join(sentences), gist=gist)


@view("data", "picture", "Picture", 1, picture=_picture, scope=_COLUMNS)
def columns_drawn(lab: Lab) -> None:
    with _with_its_origin(lab, is_beside=lab.settings.data in PRESETS):  # dials change the picture
        with presenting.notes():
            offer_to_leave_a_row_out(lab)
        present(lab, _picture(lab))


@view("data", "table", "Table", 3, scope=_COLUMNS)
def table(lab: Lab) -> None:
    has_sheet = False
    with contextlib.suppress(DataError):
        has_sheet = bool(lab.dataset.table.excerpt) and not is_bundled(lab.settings)
    with _with_its_origin(lab, is_sheet_shown=has_sheet):
        if has_sheet:
            with presenting.notes():
                text.heading("The file as it is")
                controls.sheet_as_it_is(lab)
            text.heading("The table that was read")
        _ = lab.problem  # if that fails, the table is shown under the message
        _preview(lab)


def _preview(lab: Lab) -> None:
    frame = lab.dataset.table.frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    numbered = shown.set_axis(row_numbers(len(shown), lab.settings.left_out))
    st.dataframe(numbered, placeholder="missing", alt="The table")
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
        text.notice(dependence + (f" Dropping {quoted(spare)} helps." if can_drop else ""))
        if can_drop:
            kept = [name for name in lab.features if name != spare]
            st.button("Drop that column", key="drop", on_click=choose_features, args=(kept,))
    text.aside(" ".join([columns.rows_used(problem), *columns.baselines(problem)]))


def _origin(lab: Lab, is_sheet_shown: bool) -> None:
    source = lab.settings.data
    if source in PRESETS:
        controls.dials(lab)  # first, since dials past a limit leave no data to describe
    try:
        dataset = lab.dataset
    except DataError:
        return
    if truth := dataset.truth:
        values = [number(value, 5) for value in (truth.intercept, *truth.coef)]
        bend = " + a bend" if lab.settings.curvature else ""
        text.aside(
            f"The truth: {equation(dataset.target, list(truth.coef.index), values)}{bend} + error"
        )
    elif source in SAMPLES:
        sample = SAMPLES[source]
        text.aside(f"{sample.title}. {sample.about} {sample.credit}")
    elif dataset.table.reading:
        controls.reading_report(lab, dataset.table.reading, is_sheet_shown)
    controls.column_kinds(lab)
