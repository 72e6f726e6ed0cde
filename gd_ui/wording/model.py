"""A run's results in words and tables, the same on the Model page and in the report."""

import math
from dataclasses import dataclass

import pandas as pd

import gd_core as gd
from gd_core.data.synthetic import Synthetic
from gd_core.diagnostics import Assumptions, mean_absolute_error, scores
from gd_core.summary import Summary
from gd_ui.wording import columns, labels
from gd_ui.wording.numbers import number, told_apart

MOST_TERMS = 8
HIGH_VIF = 10
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Results:
    equation: str  # empty for a diverged run, which is no model
    sentence: str
    coefficients: list[list[str]]
    scores: list[list[str]]


def equation(target: object, intercept: float | None, coef: "pd.Series[float]") -> str:
    terms = [] if intercept is None else [(intercept, "")]
    terms += [(slope, f" × {labels.short(name)}") for name, slope in coef.iloc[:MOST_TERMS].items()]
    text = "".join(f" {'−' if v < 0 else '+'} {number(abs(v), 5)}{name}" for v, name in terms)
    first_sign = "−" if terms[0][0] < 0 else ""
    return f"{labels.short(target)} = {first_sign}{text[3:]}{' + …' * (len(coef) > MOST_TERMS)}"


def results_of(
    run: gd.Run, symbol: str, truth: Synthetic | None, test: Summary | None, with_mae: bool
) -> Results:
    problem = run.problem
    models = {"Descent": run.model, "Exact": gd.solve(problem)}
    written = equation(
        problem.design.target, run.model.intercept if problem.intercept else None, run.model.coef
    )
    if run.verdict is gd.Verdict.DIVERGED:
        del models["Descent"]
        written = ""
    return Results(
        written,
        _judgement(run),
        _coefficients(run, models, symbol, truth),
        _scores(problem, models, test, with_mae),
    )


def _judgement(run: gd.Run) -> str:
    problem = run.problem
    if run.verdict is gd.Verdict.DIVERGED:
        return "This run diverged, so it gives no model. The exact fit shows what it missed."
    best = scores(gd.solve(problem), problem.summary).r_squared
    target = labels.quoted(problem.design.target)
    if best < 0.5:
        fit = f"Even the best linear model fits {target} badly, with R² = {_r_squared(best)}."
    else:
        fit = f"The best linear model explains {_percent(best)} of the variance in {target}."
    if run.verdict is gd.Verdict.CONVERGED:
        return f"The descent is finished. {fit} {columns.dependence(problem)}".strip()
    reached = _r_squared(scores(run.model, problem.summary).r_squared)
    return (
        f"The descent is unfinished ({labels.VERDICTS[run.verdict].lower()}): these are not yet "
        f"the best coefficients, whatever its R² of {reached} suggests. {fit}"
    )


def _r_squared(value: float) -> str:
    return "1" if value > 1 - 1e-9 else told_apart(value, 1) if value > 0.9999 else number(value, 4)


def _percent(share: float) -> str:
    return "all" if share > 1 - 1e-9 else f"{told_apart(100 * share, 100)}%"


def _coefficients(
    run: gd.Run, models: dict[str, gd.Model], symbol: str, truth: Synthetic | None
) -> list[list[str]]:
    problem = run.problem
    table: dict[str, list[float]] = {}
    if "Descent" in models and problem.scaling != "none":
        table[f"Scaled {symbol}"] = list(run.betas[-1])
    for title, model in models.items():
        heading = "Original units" if title == "Descent" else title
        table[heading] = [model.intercept] * problem.intercept + list(model.coef)
    if truth and problem.design.target == truth.frame.columns[-1]:
        table["True"] = [truth.intercept] * problem.intercept + list(
            truth.coef[problem.design.names]
        )
    return [["Coefficient", *table]] + [
        [labels.short(name), *(number(values[j], 5) for values in table.values())]
        for j, name in enumerate(problem.parameter_names)
    ]


def _scores(
    problem: gd.Problem, models: dict[str, gd.Model], test: Summary | None, with_mae: bool
) -> list[list[str]]:
    table = [["Score", "R²", "RMSE", *["MAE"] * with_mae]]
    parts = [("", problem.summary, problem.rows)]
    if test is not None:
        parts = [(", training rows", *parts[0][1:]), (", test rows", test, problem.test_rows)]
    speck = 1e-12 * problem.summary.rms[-1]
    for part, summary, rows in parts:
        for title, model in models.items():
            found = scores(model, summary)
            errors = [
                found.rmse,
                *([mean_absolute_error(model, rows)] if with_mae and rows else []),
            ]
            shown = [number(error if error > speck else 0, 4) for error in errors]
            table.append([title + part, _r_squared(found.r_squared), *shown])
    return table


def assumption_sentences(found: Assumptions, rows: int) -> list[tuple[bool, str]]:
    """For independence, constant variance and normality: whether it seems to hold, and why."""
    worst, name = float(found.vif.max()), labels.quoted(found.vif.idxmax())
    if worst > HIGH_VIF:
        overlap = (
            False,
            f"The others nearly fix {name} (VIF {number(worst)}), so its coefficient is shaky.",
        )
        if math.isinf(worst):
            overlap = (
                False,
                f"The other features fix {name} exactly, so its coefficient means nothing.",
            )
    else:
        overlap = (
            True,
            f"No feature repeats the others: the largest VIF is {number(worst)}, under {HIGH_VIF}.",
        )
    if math.isnan(found.breusch_pagan_p):
        perfect = True, "The fit is perfect, so there are no errors to test."
        return [overlap, perfect, perfect]
    few = f" {rows} rows are too few to be sure." * (rows < 20)
    is_even, is_normal = (p >= SIGNIFICANCE for p in (found.breusch_pagan_p, found.jarque_bera_p))
    spread = (
        "Nothing shows that the errors' spread changes"
        if is_even
        else "The errors' spread changes with the features"
    )
    shape = "The errors look normal" if is_normal else "The errors are not normal"
    is_centred = abs(found.mean_residual) <= 2 * found.residual_sd / math.sqrt(rows)
    return [
        overlap,
        (is_even, f"{spread} (Breusch–Pagan {_p(found.breusch_pagan_p)}).{few}"),
        (
            is_normal and is_centred,
            f"{shape} (Jarque–Bera {_p(found.jarque_bera_p)}), and their mean is "
            f"{number(found.mean_residual)}.{few}",
        ),
    ]


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {told_apart(value, SIGNIFICANCE)}"
