"""One iteration, worked in numbers."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from gd_core import DataError, Run
from gd_core.arrays import Floats
from gd_core.cost import gradient
from gd_core.methods import MAX_ITERATIONS
from gd_core.teaching.worked import check_gradient, on_paper, work_step
from gd_ui.layout import presenting, text, widgets
from gd_ui.layout.site_map import Fold, view
from gd_ui.resources.heavy_jobs import run_within_bounds
from gd_ui.session import state, tables
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, STOPPING, ignoring
from gd_ui.session.workspace import Example
from gd_view.documents.solution import history_table, worked_solution
from gd_view.wording import labels
from gd_view.wording.numbers import number
from gd_view.wording.verdicts import cut_short_note
from gd_view.worked.derivation import derivation_stages
from gd_view.worked.iteration import STAGE_NAMES, iteration_stages
from gd_view.worked.scaling import scaling_stages
from gd_view.worked.tex import Stage, Tex

# What an exam usually asks for: a small table, no scaling, zeros and α = 0.01.
EXAM = Example(
    "an exam question", {"data": "typed", "scaling": "none", "alpha": 0.01, "decimals": 6}
)
ON_PAPER = ignoring(STOPPING, MAP, "shuffle")
EVERY_STAGE = len(STAGE_NAMES) + 1


def tex_for(lab: Lab) -> Tex:
    return Tex(lab.problem, lab.settings.symbol, lab.settings.decimals)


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


def _iteration_and_decimals(lab: Lab) -> None:
    widgets.integer("Iteration", "iteration", 1, MAX_ITERATIONS, width=175)
    decimals(lab)


def _scaling(lab: Lab) -> None:
    stages = scaling_stages(tex_for(lab))
    if not stages:
        text.say(
            "The features are used as they are. Choose a scaling in the sidebar to see it worked."
        )
    presenting.in_turn([partial(show_stages, [one], False) for one in stages], "scaled feature")


def _derivation(lab: Lab) -> None:
    beta, tex = _run_up_to_the_iteration(lab, 1).shown()[0][-1], tex_for(lab)
    proof: list[Callable[[], None]] = [
        partial(show_stages, [stage]) for stage in derivation_stages(tex, beta)
    ]
    checks: list[Callable[[], None]] = [partial(_nudged, lab, beta), _code]
    if lab.settings.present:
        presenting.in_turn([*proof, *checks], "derived")
        return
    for column, parts in zip(st.columns(2, gap="large"), (proof, checks), strict=True):
        with column:
            for draw in parts:
                draw()


def _nudged(lab: Lab, beta: Floats) -> None:
    tex, (by_formula, by_nudging, nudges) = tex_for(lab), check_gradient(lab.problem, beta)
    text.heading(f"Check it, after iteration {lab.settings.iteration:,}")
    text.say("Nudge one coefficient by ±h and see how much the cost moves.")
    text.table(
        ["", "h", "Formula", "(J₊ − J₋) / 2h"],
        [
            [
                labels.coefficient(lab.problem, j, lab.symbol),
                number(nudges[j]),
                *(tex.plain(slopes[j]) for slopes in (by_formula, by_nudging)),
            ]
            for j in tex.shown
        ],
    )


def _code() -> None:
    text.heading("The code that is running")
    st.code(inspect.getsource(gradient), wrap_lines=True)


@view(
    "step_by_step",
    "iteration",
    "One iteration",
    1,
    controls=_iteration_and_decimals,
    folds={
        "scale": Fold("How the features are scaled", _scaling),
        "derivation": Fold("Where the gradient's formula comes from", _derivation),
    },
    example=EXAM,
    scope=ON_PAPER,
)
def iteration(lab: Lab) -> None:
    run, tex = _run_up_to_the_iteration(lab), tex_for(lab)
    plan, count = run.plan, lab.settings.iteration
    earlier = _run_up_to_the_iteration(lab, -1) if plan.method.coasts and count > 1 else run
    step = work_step(plan, lab.problem, count, run.betas[-1], earlier.betas[-1])
    stages, stage = iteration_stages(tex, step), lab.settings.stage
    with st.container(horizontal=True, vertical_alignment="center", key="stages"):
        names = dict(enumerate(STAGE_NAMES, 1))
        titles = {number: f"{number}. {name}" for number, name in names.items()}
        titles[EVERY_STAGE] = "All the stages"
        widgets.choice("Stage", "stage", titles, label_visibility="collapsed", width=220)
        is_first = (step.iteration, stage) == (1, 1)
        st.button("Back", key="back", on_click=_turn, args=(-1,), disabled=is_first)
        st.button("Next", key="next", on_click=_turn, args=(1,), type="primary")
    with st.container(key="worked"):
        show_stages(
            stages if stage == EVERY_STAGE else stages[stage - 1 : stage], stage == EVERY_STAGE
        )
    recent = slice(-2 if run.iterations - 1 in run.steps[-2:] else -1, None)
    history = [*zip(run.steps[recent], *run.shown(recent), strict=True)]
    if stage >= len(STAGE_NAMES):
        history.append((step.iteration, step.next_beta, step.next_cost))
    text.table(*history_table(tex, lab.symbol, history))
    with presenting.notes(), st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the worked solution",
            lambda: worked_solution(tex, plan, step),
            "worked-solution.html",
            "text/html",
            on_click="ignore",
        )
        if lab.settings.data != "typed":
            st.button(
                "Type an exam question", key="exam", on_click=tables.choose, args=[tables.EXAMPLE]
            )
        instead = (
            f" {lab.plan.method.title} is not worked by hand."
            if plan.method != lab.plan.method
            else ""
        )
        text.aside(f"{labels.method_on_paper(plan, lab.problem)}.{instead}")


def _run_up_to_the_iteration(lab: Lab, further: int = 0) -> Run:
    """The run that ends where the chosen iteration begins, or `further` on."""
    count = lab.settings.iteration - 1 + further
    plan = on_paper(lab.plan).but(max_iter=count)
    share = 0.5 if plan.method.coasts else 1.0  # a velocity takes two runs
    run = lab.remember(
        f"worked {further}", "problem", lambda: run_within_bounds(plan, lab.problem, share), plan
    )
    if note := cut_short_note(run):
        raise DataError(note)
    if run.iterations < count:
        raise DataError(
            f"This run blows up at iteration {run.iterations:,}: choose an earlier one."
        )
    if lab.alpha * lab.problem.bowl.curvatures[0] > 1e60:
        raise DataError("With this α the very first step is too large to write down.")
    return run


def _turn(by: int) -> None:
    settings, count = state.settings(), len(STAGE_NAMES)
    if settings.stage == EVERY_STAGE:
        state.change(iteration=min(max(settings.iteration + by, 1), MAX_ITERATIONS))
        return
    turns, stage = divmod(max(0, (settings.iteration - 1) * count + settings.stage - 1 + by), count)
    state.change(iteration=min(turns + 1, MAX_ITERATIONS), stage=stage + 1)
