"""The algorithm on one screen: an iteration's numbers, the steps that make them, and a chart."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from gd_core import DataError, Run
from gd_core.methods import MAX_ITERATIONS
from gd_core.teaching.worked import on_paper, work_step
from gd_ui.layout import presenting, text, widgets
from gd_ui.layout.download import offer_download
from gd_ui.layout.site_map import Fold, view
from gd_ui.layout.worked_numbers import show_sheet
from gd_ui.resources.heavy_jobs import run_within_bounds
from gd_ui.session import state, tables
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, STOPPING, ignoring
from gd_ui.session.workspace import Example
from gd_view.documents.solution import history_table, worked_solution
from gd_view.wording import labels
from gd_view.wording.verdicts import cut_short_note
from gd_view.worked.chart import chart_markup
from gd_view.worked.notation import Notation
from gd_view.worked.numbers import numbers_sheet
from gd_view.worked.scaling import scaling_stages
from gd_view.worked.steps import FORMS, Beat, steps_markup, turned
from gd_view.worked.tex import Stage

# What an exam usually asks for: a small table, no scaling, zeros and α = 0.01.
EXAM = Example(
    "an exam question", {"data": "typed", "scaling": "none", "alpha": 0.01, "decimals": 6}
)
ON_PAPER = ignoring(STOPPING, MAP, "shuffle")


def tex_for(lab: Lab) -> Notation:
    return Notation(lab.problem, lab.settings.symbol, lab.settings.decimals)


def show_stages(stages: Sequence[Stage], titled: bool = True) -> None:
    for stage in stages:
        if titled:
            text.heading(stage.title)
        if stage.sentence:
            text.say(stage.sentence)
        for formula in stage.formulas:
            st.latex(formula, width="content")


def decimals(lab: Lab) -> None:
    widgets.integer("Decimals", "decimals", 0, 10, width=165)


def choose_iteration() -> None:
    widgets.integer("Iteration", "iteration", 1, MAX_ITERATIONS, width=175)


def back_and_next(turn: Callable[[int], None], is_first: bool, is_last: bool = False) -> None:
    """The clicker presses these. On a phone they stay together."""
    with st.container(horizontal=True, width="content", gap="xsmall"):
        st.button("Back", "back", on_click=turn, args=[-1], disabled=is_first)
        st.button("Next", "next", on_click=turn, args=[1], disabled=is_last, type="primary")


def say_if_replaced(lab: Lab) -> None:
    if on_paper(lab.plan).method != lab.plan.method:
        text.aside(f"{lab.plan.method.title} is not worked by hand, so this is batch descent.")


def _controls(lab: Lab) -> None:
    widgets.switch("Formulas", "form", FORMS)
    choose_iteration()
    is_first = (lab.settings.iteration, lab.settings.stage) == (1, Beat.START)
    back_and_next(_turn, is_first)


def _scaling(lab: Lab) -> None:
    stages = scaling_stages(tex_for(lab))
    if not stages:
        text.say(
            "The features are used as they are. Choose a scaling in the sidebar to see it worked."
        )
    presenting.in_turn([partial(show_stages, [one], False) for one in stages], "scaled feature")


@view(
    "step_by_step",
    "iteration",
    "One iteration",
    1,
    controls=_controls,
    folds={"scale": Fold("How the features are scaled", _scaling)},
    example=EXAM,
    scope=ON_PAPER,
)
def iteration(lab: Lab) -> None:
    run, hers, beat = run_up_to_the_iteration(lab), tex_for(lab), Beat(lab.settings.stage)
    plan, count = run.plan, lab.settings.iteration
    earlier = run_up_to_the_iteration(lab, -1) if plan.method.coasts and count > 1 else run
    step = work_step(plan, lab.problem, count, run.betas[-1], earlier.betas[-1])
    say_if_replaced(lab)
    sheet = numbers_sheet(hers, step, beat)
    steps = steps_markup(hers, plan, beat, lab.settings.form == "sums")
    chart = chart_markup(hers, step, beat, run.steps, run.costs)
    sheet["markup"] += f'<div class="gd-steps">{steps}</div><div class="gd-moves">{chart}</div>'
    sheet["fillsScreen"] = lab.settings.present
    show_sheet(sheet, "worked", lambda stage: state.change(stage=stage))
    recent = slice(-2 if run.iterations - 1 in run.steps[-2:] else -1, None)
    history = [*zip(run.steps[recent], *run.shown(recent), strict=True)]
    if beat >= Beat.UPDATE:
        history.append((step.iteration, step.next_beta, step.next_cost))
    with presenting.notes():
        text.table(*history_table(hers, lab.symbol, history))
        text.aside(
            f"{labels.method_on_paper(plan, lab.problem)}. Numbers are carried in full, and "
            f"rounded only to be shown."
        )
    with presenting.notes(), st.container(horizontal=True, key="rare_controls"):
        decimals(lab)
        offer_download(
            "Download the worked solution",
            "worked-solution.html",
            lambda: worked_solution(hers, plan, step),
        )
        if lab.settings.data != "typed":
            st.button(
                "Type an exam question", key="exam", on_click=tables.choose, args=[tables.EXAMPLE]
            )


def run_up_to_the_iteration(lab: Lab, further: int = 0) -> Run:
    """The run that ends where the chosen iteration begins, or `further` on."""
    count = lab.settings.iteration - 1 + further
    plan = on_paper(lab.plan).but(max_iter=count)
    share = 0.5 if plan.method.coasts else 1.0  # a velocity takes two runs
    run = lab.remember(
        f"worked {further}", "problem", lambda: run_within_bounds(plan, lab.problem, share), plan
    )
    if note := cut_short_note(run):
        raise DataError(note)
    st.session_state["last iteration"] = last = (
        run.iterations + 1 if run.iterations < count else None
    )
    if last:
        raise DataError(f"This run has blown up, so iteration {last:,} is the last that is shown.")
    if lab.alpha * lab.problem.bowl.curvatures[0] > 1e60:
        raise DataError("With this α the very first step is too large to write down.")
    return run


def _turn(by: int) -> None:
    settings = state.settings()
    count, beat = turned(settings.iteration, Beat(settings.stage), by)
    if last := st.session_state.get("last iteration"):  # there are no steps to walk beyond it
        count, beat = (last, Beat.REPEAT) if by < 0 else (last + 1, Beat.PREDICT)
    state.change(iteration=min(count, MAX_ITERATIONS), stage=int(beat))
