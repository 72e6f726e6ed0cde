"""Where the gradient's formula comes from, a line at a time."""

from functools import partial

import streamlit as st

from gd_core.arrays import Floats
from gd_core.teaching.worked import check_gradient
from gd_ui.layout import presenting, text
from gd_ui.layout.site_map import Fold, view
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.views.algorithm.iteration import (
    EXAM,
    ON_PAPER,
    back_and_next,
    choose_iteration,
    decimals,
    run_up_to_the_iteration,
    say_if_replaced,
    show_stages,
    tex_for,
)
from gd_view.wording import labels
from gd_view.wording.numbers import number
from gd_view.worked.chain_rule import count_of_reasons, reasons, reasons_markup
from gd_view.worked.derivation import derivation_stages


def _lines_shown(lab: Lab) -> int:
    """A reader at a desk gets them all; a hall gets the first."""
    count = count_of_reasons(bool(lab.settings.ridge))
    return min(lab.settings.line or (1 if lab.settings.present else count), count)


def _controls(lab: Lab) -> None:
    now, count = _lines_shown(lab), count_of_reasons(bool(lab.settings.ridge))
    choose_iteration()
    label, line = ("Line by line", 1) if now == count else ("Show all", count)
    st.button(label, "all_lines", on_click=state.change, kwargs={"line": line})
    back_and_next(lambda by: state.change(line=now + by), now == 1, now == count)


def _beta(lab: Lab) -> Floats:
    beta: Floats = run_up_to_the_iteration(lab).shown(slice(-1, None))[0][-1]
    return beta


def _by_matrices(lab: Lab) -> None:
    stages = derivation_stages(tex_for(lab), _beta(lab))
    presenting.in_turn([partial(show_stages, [stage]) for stage in stages], "derived")


def _nudged(lab: Lab) -> None:
    hers, (by_formula, by_nudging, nudges) = tex_for(lab), check_gradient(lab.problem, _beta(lab))
    text.table(
        ["The same check for each", "h", "Formula", "(J₊ − J₋) / 2h"],
        [
            [
                labels.coefficient(lab.problem, j, lab.symbol),
                number(nudges[j]),
                *(hers.plain(slopes[j]) for slopes in (by_formula, by_nudging)),
            ]
            for j in hers.shown
        ],
    )
    if hers.left_out:
        text.aside(hers.left_out)


@view(
    "step_by_step",
    "derivation",
    "Why this gradient",
    2,
    controls=_controls,
    folds={"matrices": Fold("The same by matrix calculus", _by_matrices)},
    example=EXAM,
    scope=ON_PAPER,
)
def derivation(lab: Lab) -> None:
    every, count = reasons(tex_for(lab), _beta(lab)), _lines_shown(lab)
    if lab.plan.method.samples_rows(lab.problem):
        text.aside("This is the whole table's gradient. A step adds up only its own rows.")
    st.html(reasons_markup(every, count))
    with presenting.notes():
        say_if_replaced(lab)
        if count == len(every):
            _nudged(lab)
        with st.container(horizontal=True, key="rare_controls"):
            decimals(lab)
