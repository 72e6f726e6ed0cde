"""The equation with its scores, and the assumptions behind it."""

import streamlit as st

import gd_core as gd
from gd_core.problem.summary import Summary, summarise
from gd_ui.layout import text
from gd_ui.layout.banner import show_banner
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session.heavy_jobs import progress
from gd_ui.session.lab import Lab
from gd_ui.views.step_by_step.worked import show_stages, tex_for
from gd_view.charts.model import assumptions_show, fit_show
from gd_view.wording.assumptions import findings
from gd_view.wording.model import results_of
from gd_view.worked.normal_equation import conversion_stages

# MAE alone needs the rows read again for every new run, so on a large table it waits to be asked.
MAE_UNASKED_CELLS = 500_000


def held_out_summary(lab: Lab) -> Summary | None:
    rows = lab.problem.test_rows
    return lab.remember("test", "rows", lambda: summarise(rows.blocks()) if rows else None)


@view("model", "equation", "Equation", 1)
def equation(lab: Lab) -> None:
    problem, run = lab.problem, lab.run
    is_small = problem.n_rows * problem.n_parameters <= MAE_UNASKED_CELLS
    with_mae = is_small or bool(st.session_state.get("mae"))
    results = results_of(run, lab.symbol, lab.dataset.truth, held_out_summary(lab), with_mae)
    if run.verdict is not gd.Verdict.CONVERGED:
        show_banner(lab)
    if results.equation:
        text.say(results.equation, "equation")
    text.say(results.sentence)
    picture, tables = st.columns(2, gap="large")
    with picture:
        model, name = (
            (run.model, "The descent") if results.equation else (gd.solve(problem), "The exact fit")
        )
        play(fit_show(problem, model, lab.sample, name), height=480)
    with tables:
        for table in (results.coefficients, results.scores):
            text.table(table[0], table[1:])
        text.aside(results.small_print)
        if not with_mae:
            st.button("Read every row for the MAE", key="mae")
    if results.equation and (stages := conversion_stages(tex_for(lab), run.shown()[0][-1])):
        with st.expander("From scaled coefficients to original units"):
            show_stages(stages, titled=False)


@view("model", "assumptions", "Assumptions", 2)
def assumptions(lab: Lab) -> None:
    problem = lab.problem

    def check() -> gd.Assumptions:
        with progress("Reading the residuals…", heavy=problem.n_rows * problem.n_parameters > 3e6):
            return gd.assumptions(problem)

    found = lab.remember("assumptions", "rows", check, problem.intercept)
    play(assumptions_show(problem, gd.solve(problem), found, lab.sample))
    checks = findings(found, problem.n_rows, len(problem.bowl.curvatures))
    for column, finding in zip(st.columns(len(checks), gap="medium"), checks, strict=True):
        with column:
            kind = {True: "converged", False: "slow", None: "unknown"}[finding.holds]
            text.verdict(kind, finding.title, finding.sentence)
    text.aside("These are checks of the exact fit, so they do not depend on the descent.")
