"""The equation with its scores, and the assumptions behind it."""

from contextlib import nullcontext
from dataclasses import replace

import streamlit as st

import gd_core as gd
from gd_core.analysis.bends import best_term
from gd_core.analysis.scores import summary_scores
from gd_core.phrases import quoted
from gd_ui.layout import presenting, text
from gd_ui.layout.banner import show_banner
from gd_ui.layout.captions import caption_of, caption_of_the_run
from gd_ui.layout.offers import offer_centring, offer_ridge
from gd_ui.layout.player import play
from gd_ui.layout.sidebar.data import choose_features
from gd_ui.layout.site_map import Fold, view
from gd_ui.resources.heavy_jobs import progress
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, RUN, ignoring
from gd_ui.views.algorithm.iteration import show_stages, tex_for
from gd_ui.views.model.downloads import downloads
from gd_ui.views.model.lasso import chosen_lasso, lasso_equation
from gd_view.charts.model import assumptions_show, fit_show
from gd_view.picture import Picture
from gd_view.wording import labels
from gd_view.wording.assumptions import CHECKED, Finding, findings
from gd_view.wording.model import results_of
from gd_view.worked.normal_equation import conversion_stages

# MAE alone needs the rows read again for every new run, so on a large table it waits to be asked.
MAE_UNASKED_CELLS = 500_000
MOST_TRIED = 200  # coefficients, of a model for which one more term is looked for


def _fit(lab: Lab) -> Picture:
    problem, run = lab.problem, lab.run
    results = results_of(run, lab.symbol, None, with_mae=False)
    model, name = (
        (run.model, "The descent") if results.equation else (gd.solve(problem), "The exact fit")
    )
    return Picture(
        fit_show(problem, model, lab.sample, name).to_json(),
        f"{results.sentence} {results.uncertainty}",
    )


@view(
    "model",
    "equation",
    "Equation",
    1,
    picture=_fit,
    folds={"downloads": Fold("Downloads", downloads)},
)
def equation(lab: Lab) -> None:
    problem, run = lab.problem, lab.run
    is_small = problem.n_rows * problem.n_parameters <= MAE_UNASKED_CELLS
    with_mae = is_small or bool(st.session_state.get("mae"))
    results = results_of(run, lab.symbol, lab.dataset.truth, with_mae)
    has_arrived = run.verdict is gd.Verdict.CONVERGED
    if not has_arrived:
        show_banner(lab)
    if results.equation:
        with nullcontext() if has_arrived else presenting.notes():
            text.say(results.equation, "equation")
    fit = lab.remember_view(lambda: _fit(lab))
    with presenting.notes():
        if lasso := chosen_lasso(lab):
            text.say(f"Your lasso gives instead: {lasso_equation(problem, lasso)}")
        text.say(fit.sentence)
    play(fit.show, fit.full_caption(caption_of_the_run(lab)), height=360)
    with presenting.notes():
        for table in (results.coefficients, results.scores):
            text.table(table[0], table[1:])
        text.aside(results.small_print)
        if not with_mae:
            st.button("Read every row for the MAE", key="mae")
    if results.equation and (stages := conversion_stages(tex_for(lab), run.shown()[0][-1])):
        with presenting.notes(), st.expander("From scaled coefficients to original units"):
            show_stages(stages, titled=False)


def _checked(lab: Lab) -> tuple[gd.Assumptions, list[Finding]]:
    problem = lab.problem.unpenalised

    def check() -> gd.Assumptions:
        with progress("Reading the residuals…", heavy=problem.n_rows * problem.n_parameters > 3e6):
            return gd.assumptions(problem)

    found = lab.remember("assumptions", "rows", check, problem.intercept)
    return found, findings(found, problem.n_rows, len(problem.bowl.curvatures))


def _residuals(lab: Lab) -> Picture:
    problem, (found, checks) = lab.problem.unpenalised, _checked(lab)
    show = assumptions_show(problem, gd.solve(problem), found, lab.sample)
    return Picture(show.to_json(), " ".join(dict.fromkeys(one.sentence for one in checks)))


@view(
    "model",
    "assumptions",
    "Assumptions",
    2,
    picture=_residuals,
    scope=ignoring(RUN, MAP, "symbol", "cost", "ddof"),
)
def assumptions(lab: Lab) -> None:
    picture = _residuals(lab)
    play(picture.show, picture.full_caption(caption_of(lab, lab.problem.unpenalised)))
    checks = _checked(lab)[1]
    columns = st.columns(len(checks), gap="medium")
    if presenting.is_spare():  # the first and third charts share a panel there, as do the others
        columns = [*columns[::2], *columns[1::2]]
    for column, name, finding in zip(columns, CHECKED, checks, strict=True):
        with column:
            tones: dict[bool | None, labels.Tone] = {True: "good", False: "caution", None: "plain"}
            why = name if presenting.is_spare() else finding.sentence
            text.verdict(tones[finding.holds], finding.title, why)
    with presenting.notes():
        if presenting.is_spare():
            text.say(picture.sentence)
        if checks[0].holds is False:
            _offer_a_term(lab)
        if checks[-1].holds is False:
            offer_centring(lab)
            offer_ridge(lab)
        fit = "the exact fit" + ", without its penalty" * bool(lab.problem.ridge)
        text.aside(f"These are checks of {fit}, so they do not depend on the descent.")


def _add_term(features: list[str]) -> None:
    """The term was chosen for a standardised descent at an α of its own."""
    choose_features(features)
    state.change(alpha=None, max_iter=None, scaling="standard")


def _offer_a_term(lab: Lab) -> None:
    problem, frame = lab.problem.unpenalised, lab.dataset.table.frame

    def find() -> tuple[str, float] | None:
        with progress("Trying terms…", heavy=problem.n_rows * problem.n_parameters > 1e5):
            if problem.n_parameters > MOST_TRIED or not (term := best_term(problem, frame)):
                return None
            bent = replace(lab.spec, features=(*lab.features, term), ridge=0.0).build(frame)
            return term, summary_scores(gd.solve(bent), bent.summary).r_squared

    if found := lab.remember("term", "rows", find, problem.intercept):
        term, after = found
        before = summary_scores(gd.solve(problem), problem.summary).r_squared
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen = [*lab.features, term]
            st.button(
                "Add that term",
                key="bend",
                type="primary",
                on_click=_add_term,
                args=(chosen,),
            )
            text.say(
                f"{quoted(term)} helps most: it lifts R² from {round(before, 3) + 0:g} to "
                f"{after:.3f}."
                + (" Adding it also standardises." if lab.settings.scaling != "standard" else "")
            )
