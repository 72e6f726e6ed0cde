"""A run's results in words and tables, the same on the Model page and in the report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import gd_core as gd
from gd_core.analysis.inference import why_no_intervals
from gd_core.analysis.scores import mean_absolute_error, summary_scores
from gd_core.data.synthetic import Synthetic
from gd_core.phrases import counted, listed, quoted, short
from gd_core.problem.summary import Summary
from gd_core.theory.rounding import shown_coefficients
from gd_view.wording import columns, labels
from gd_view.wording.numbers import agreeing, apart, number, told_apart
from gd_view.wording.numbers import exact as exact_text

MOST_TERMS, MOST_BRIEF_TERMS = 8, 12  # in an equation; more fit if their names are short


@dataclass(frozen=True)
class Results:
    equation: str  # empty for a diverged run, which is no model
    sentence: str
    coefficients: list[list[str]]
    scores: list[list[str]]
    small_print: str
    uncertainty: str


def equation(target: object, names: Sequence[str], values: Sequence[str]) -> str:
    """`values` are written out already. One more than `names` means an intercept in front."""
    is_brief = len(names) <= MOST_BRIEF_TERMS and sum(map(len, names)) < 8 * len(names)
    shown = labels.distinct(names if is_brief else names[:MOST_TERMS])
    factors = [""] * (len(values) - len(names)) + [f" × {name}" for name in shown]
    terms = [value + factor for value, factor in zip(values, factors, strict=False)]
    text = terms[0] + "".join(f" − {t[1:]}" if t[0] == "−" else f" + {t}" for t in terms[1:])
    return f"{short(target)} = {text}{' + …' if len(names) > len(shown) else ''}"


def coefficient_texts(run: gd.Run, digits: int = 5) -> tuple[list[str], list[str]]:
    """The run's coefficients in original units, and the exact ones."""
    problem = run.problem
    found, exact = (shown_coefficients(problem, model) for model in (run.model, gd.solve(problem)))
    # Of many optima, a run may rightly end at another than the one that `solve` picks.
    is_same = run.arrival is not None and (
        problem.bowl.is_unique or (not run.betas[0].any() and not run.method.rescales_steps)
    )
    pairs = [
        agreeing(one, other, digits) if is_same else (number(one, digits), number(other, digits))
        for one, other in zip(found, exact, strict=True)
    ]
    return [of_run for of_run, _ in pairs], [of_fit for _, of_fit in pairs]


def results_of(run: gd.Run, symbol: str, truth: Synthetic | None, with_mae: bool) -> Results:
    problem, test = run.problem, run.problem.test_summary
    models = {"Descent": run.model, "Exact": gd.solve(problem)}
    written = equation(problem.design.target, problem.design.names, coefficient_texts(run)[0])
    if run.verdict is gd.Verdict.DIVERGED:
        del models["Descent"]
        written = ""
    return Results(
        written,
        _judgement(run, test),
        _coefficients(run, symbol, truth),
        _scores(problem, models, test, with_mae),
        _small_print(problem),
        _uncertainty(problem),
    )


def _judgement(run: gd.Run, test: Summary | None) -> str:
    problem = run.problem
    if run.verdict is gd.Verdict.DIVERGED:
        return "This run diverged, so it gives no model. The exact fit shows what it missed."
    fit = f"{_quality(problem, test)} {columns.dependence(problem)}".strip()
    if run.verdict is gd.Verdict.CONVERGED:
        return f"The descent is {'all but ' if run.arrival is None else ''}finished. {fit}"
    reached = summary_scores(run.model, problem.summary).r_squared
    despite = "" if math.isnan(reached) else f", whatever its R² of {_r_squared(reached)} suggests"
    return (
        f"The descent is unfinished ({labels.verdict_of(run).lower()}): these are not yet "
        f"the best coefficients{despite}. {fit}"
    )


def _quality(problem: gd.Problem, test: Summary | None) -> str:
    """How good the exact fit is, and whether that can be expected of new rows."""
    exact, target = gd.solve(problem), quoted(problem.design.target)
    trained = summary_scores(exact, problem.summary)
    best, n, rank = trained.r_squared, problem.n_rows, len(problem.bowl.curvatures)
    if math.isnan(best):
        return f"{target} does not vary, so there is no variance to explain."
    if problem.ridge:
        fit = f"The exact ridge fit has R² = {_r_squared(best)}"
    elif best < 0.5:
        fit = f"Even the best linear model fits {target} badly, with R² = {_r_squared(best)}"
    else:
        fit = f"The best linear model explains {_percent(best)} of the variance in {target}"
    if test is not None:
        tested = summary_scores(exact, test)
        held_out = f"the {counted(test.n, 'row')} held out"
        # Against the training rows' spread, which a handful of test rows cannot make tiny.
        lost = (tested.rmse**2 - trained.rmse**2) / problem.summary.sd()[-1] ** 2
        score = (
            f"RMSE is {number(tested.rmse)}"
            if math.isnan(tested.r_squared)
            else f"R² is {_r_squared(tested.r_squared)}"
        )
        if tested.rmse > 1.25 * trained.rmse and lost > 0.1 and n < 20 * rank:
            return f"{fit} on the training rows, but it overfits: on {held_out}, {score}."
        return f"{fit} on the training rows; on {held_out}, {score}."
    if problem.ridge:
        return (
            f"{fit}. Its penalty, λ = {exact_text(problem.ridge)}, shrinks the slopes on purpose."
        )
    if n <= rank:
        return (
            f"With {counted(problem.n_parameters, 'coefficient')} for {n} rows, any target is "
            "fitted exactly, so R² says nothing of new rows."
        )
    if (1 - best) * (rank - 1) / (n - rank) > 0.05:  # what adjusted R² takes off
        return (
            f"{fit}. With {rank} coefficients for {n:,} rows, part of that is chance: hold rows "
            "out in the sidebar to see how much."
        )
    return f"{fit}."


def _uncertainty(problem: gd.Problem) -> str:
    if reason := why_no_intervals(problem):
        return reason
    if not problem.fit.squared_error:
        return "The fit is perfect, so there is no noise from which to make intervals."
    found = gd.inference(problem)
    unsure = np.flatnonzero((found.low <= 0) & (found.high >= 0)).tolist()
    if not unsure:
        return "No coefficient's 95% interval holds zero."
    names = listed(labels.parameter(problem, j) for j in unsure)
    own = "its 95% interval holds" if len(unsure) == 1 else "their 95% intervals hold"
    return f"{names[0].upper()}{names[1:]} cannot be told from zero: {own} it."


def _small_print(problem: gd.Problem) -> str:
    text = (
        "R² is the share of the variance explained. MSE is the mean squared error, RMSE its root, "
        "and MAE the mean absolute error."
    )
    if problem.intercept:
        return text
    other = _r_squared(summary_scores(gd.solve(problem), problem.summary).uncentred_r_squared)
    return (
        f"{text} This R² is measured about the mean. Without an intercept, R and statsmodels "
        f"measure it about zero, and give {other} for the exact fit."
    )


def _r_squared(value: float) -> str:
    if abs(value) < 1e-9:
        return "0"
    return "1" if value > 1 - 1e-9 else told_apart(value, 1) if value > 0.9999 else number(value, 4)


def _percent(share: float) -> str:
    return "all" if share > 1 - 1e-9 else f"{told_apart(100 * share, 100)}%"


def _coefficients(run: gd.Run, symbol: str, truth: Synthetic | None) -> list[list[str]]:
    problem = run.problem
    found, exact = coefficient_texts(run)
    table: dict[str, list[str]] = {}
    if run.verdict is not gd.Verdict.DIVERGED:
        if problem.scaling != "none":
            table[f"Scaled {symbol}"] = [number(value, 5) for value in run.shown()[0][-1]]
        table["Original units"] = found
    table["Exact"] = exact
    if not why_no_intervals(problem) and problem.fit.squared_error:
        ends = gd.inference(problem)[["low", "high"]].to_numpy().tolist()
        table["95% interval"] = [" to ".join(apart(low, high)) for low, high in ends]
    is_plain = not (problem.design.levels or problem.design.formulas)
    if truth and problem.design.target == truth.frame.columns[-1] and is_plain:
        true = ([truth.intercept] if problem.intercept else []) + list(
            truth.coef[problem.design.names]
        )
        table["True"] = [number(value, 5) for value in true]
    rows = zip(labels.distinct(problem.parameter_names, 40), *table.values(), strict=True)
    return [["Coefficient", *table], *map(list, rows)]


def _scores(
    problem: gd.Problem, models: dict[str, gd.Model], test: Summary | None, with_mae: bool
) -> list[list[str]]:
    table = [["Score", "R²", "MSE", "RMSE", *(["MAE"] if with_mae else [])]]
    parts = [("", problem.summary, problem.rows)]
    if test is not None:
        parts = [(", training rows", *parts[0][1:]), (", test rows", test, problem.test_rows)]
    negligible = 1e-12 * problem.summary.rms[-1]
    for part, summary, rows in parts:
        for title, model in models.items():
            found = summary_scores(model, summary)
            errors = [
                found.rmse,
                *([mean_absolute_error(model, rows)] if with_mae and rows else []),
            ]
            shown = [number(error if error > negligible else 0, 4) for error in errors]
            mse = number(found.mse if found.rmse > negligible else 0, 6)
            table.append([title + part, _r_squared(found.r_squared), mse, *shown])
    return table
