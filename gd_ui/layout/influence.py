"""Name a row that changes the fit by itself, and offer to leave it out."""

import streamlit as st

from gd_core.analysis.influence import influential_row
from gd_ui.layout import text
from gd_ui.resources.heavy_jobs import progress
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.settings import MOST_LEFT_OUT
from gd_ui.session.sources import row_numbers
from gd_view.wording.columns import influence_sentence


def offer_to_leave_a_row_out(lab: Lab) -> None:
    problem, left_out = lab.problem, lab.settings.left_out

    def find() -> tuple[int, str] | None:
        with progress("Looking at the rows…", heavy=problem.n_rows * problem.n_parameters > 3e6):
            if not (found := influential_row(problem)):
                return None
        row = row_numbers(found.position + 1, left_out)[-1]
        cells = lab.dataset.table.frame.iloc[found.position].dropna().tolist()
        return row, influence_sentence(row, cells, found)

    if offer := lab.remember("influence", "rows", find, problem.intercept):
        row, sentence = offer
        words, button = st.columns([4, 1], vertical_alignment="center")
        with words:
            text.notice(sentence)
        if len(left_out) < MOST_LEFT_OUT:
            changes = {"left_out": tuple(sorted({*left_out, row}))}
            button.button("Leave it out", "leave_out", on_click=state.change, kwargs=changes)
