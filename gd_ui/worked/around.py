"""The arithmetic around the loop: scaling, the normal equation, and the gradient's derivation."""

import numpy as np

from gd_core import Model
from gd_core.arrays import Floats
from gd_core.specks import shown_coefficients, shown_costs, shown_optimum, without_specks
from gd_core.teaching.worked import cross_products, first_rows, shown_rows
from gd_ui.wording import columns, labels
from gd_ui.worked.tex import MOST_COLUMNS, Stage, Tex, added


def scaling_stages(tex: Tex) -> list[Stage]:
    """One stage for each of the first features; none without scaling."""
    problem = tex.problem
    if problem.scaling == "none":
        return []
    rows, summary, n = first_rows(problem), problem.summary, problem.n_rows
    is_cut = len(rows) < n
    stages = []
    for j, name in enumerate(problem.design.names[:MOST_COLUMNS]):
        x, raw, spread = f"x_{j + 1}", rows[:, j], problem.scaler.spread[j]
        mean, centre = without_specks(np.array([summary.mean[j], problem.scaler.centre[j]]), spread)
        formulas = []
        if problem.scaling != "minmax":
            total = added([tex.factor(value) for value in raw], is_cut)
            formulas.append(rf"\text{{mean}} = \frac{{{total}}}{{{n}}} = {tex.number(mean)}")
        if problem.scaling == "standard":
            squares = [f"({tex.number(value)} - {tex.factor(mean)})^2" for value in raw[:3]]
            divisor = f"{n} - 1" if problem.ddof else n
            inner = rf"\frac{{{added(squares, n > 3)}}}{{{divisor}}}"
            formulas.append(rf"\sigma = \sqrt{{{inner}}} = {tex.number(spread)}")
        else:
            ends = f"{tex.number(summary.maximum[j])} - {tex.factor(summary.minimum[j])}"
            formulas.append(rf"\text{{range}} = \max - \min = {ends} = {tex.number(spread)}")
        shifted = f"{x} - {tex.factor(centre)}" if problem.intercept else x
        formulas.append(
            rf"{x} = {tex.column(raw, is_cut)} \qquad \frac{{{shifted}}}{{{tex.number(spread)}}}"
            rf" = {tex.column(without_specks((raw - centre) / spread, 1.0), is_cut)}"
        )
        rule = labels.scaling_formula(problem.scaling, problem.intercept)
        sentence = f"{labels.quoted(name)} becomes {rule}, learnt from all {n:,} training rows."
        stages.append(Stage(f"Scale feature {j + 1}", sentence, formulas))
    return stages


def normal_equation_stages(tex: Tex) -> list[Stage]:
    problem, beta, more = tex.problem, tex.beta, tex.has_more_columns
    gram, moments, _ = cross_products(problem)
    rows = first_rows(problem)
    X, is_cut = shown_rows(problem, rows), len(rows) < problem.n_rows
    left = tex.matrix(gram[:MOST_COLUMNS, :MOST_COLUMNS], more, more)
    j = tex.shown[-1]
    k = tex.index(j)
    scaled = "" if problem.scaling == "none" else " X is scaled, as in the descent."
    solved = columns.dependence(problem) or "At the optimum the gradient is zero, which means:"
    stages = [
        Stage(
            "Multiply out",
            f"Each entry is one column times another, added over all rows.{scaled}",
            [
                rf"X^\top X = {left} \qquad X^\top y = {tex.coefficients(moments)}",
                rf"x_{k}^\top x_{k} = {tex.products(X[:, j], X[:, j], is_cut)}"
                rf" = {tex.number(gram[j, j])}",
                rf"x_{k}^\top y = {tex.products(X[:, j], rows[:, -1], is_cut)}"
                rf" = {tex.number(moments[j])}",
            ],
        ),
        Stage(
            "Solve",
            solved + " The shortest solution is shown." * (not problem.bowl.is_unique),
            [
                rf"X^\top X {beta} = X^\top y \quad \Rightarrow \quad {left} {beta}"
                rf" = {tex.coefficients(moments)} \quad \Rightarrow \quad"
                rf" {beta} = {tex.coefficients(shown_optimum(problem))}"
            ],
        ),
    ]
    return stages + conversion_stages(tex, shown_optimum(problem))


def conversion_stages(tex: Tex, beta: Floats) -> list[Stage]:
    """From scaled coefficients to original units; none without scaling."""
    problem, lead = tex.problem, int(tex.problem.intercept)
    if problem.scaling == "none":
        return []
    model, scaler = Model.from_beta(problem, beta), problem.scaler
    original = shown_coefficients(problem, model)
    slopes, centres = original[lead:][:MOST_COLUMNS], without_specks(scaler.centre, scaler.spread)
    formulas = [
        rf"b_{j + 1} = \frac{{{tex.beta}_{j + 1}}}{{s_{j + 1}}}"
        rf" = \frac{{{tex.number(beta[j + lead])}}}{{{tex.number(scaler.spread[j])}}}"
        rf" = {tex.number(slope)}"
        for j, slope in enumerate(slopes)
    ]
    if problem.intercept:
        shifts = tex.products(slopes, centres, len(model.coef) > MOST_COLUMNS)
        formulas.append(
            rf"b_0 = {tex.beta}_0 - \sum b_j c_j = {tex.number(beta[0])} - ({shifts})"
            rf" = {tex.number(original[0])}"
        )
    sentence = "Each feature was scaled as (x − c) / s. Undoing that gives b, in original units."
    return [Stage("Back to original units", sentence, formulas)]


def derivation_stages(tex: Tex, at: Floats) -> list[Stage]:
    b, half, whole = tex.beta, tex.cost_factor("n"), tex.gradient_factor("n")
    gram, moments, squares = cross_products(tex.problem)
    terms = [tex.number(value) for value in (float(at @ gram @ at), squares)]
    cost = float(shown_costs(tex.problem, tex.problem.costs(at[None]))[0])
    return [
        Stage(
            "Write the cost with the errors",
            "",
            [rf"e = X{b} - y \qquad J = {half} e^\top e = {half} (X{b} - y)^\top (X{b} - y)"],
        ),
        Stage(
            "Expand it",
            "The two middle terms are the same number, so they add.",
            [
                rf"J = {half} ({b}^\top X^\top X {b} - 2 y^\top X {b} + y^\top y)",
                rf"J = {tex.cost_factor(str(tex.problem.n_rows))} ({terms[0]} - 2 \cdot"
                rf" {tex.factor(float(moments @ at))} + {terms[1]}) = {tex.number(cost)}",
            ],
        ),
        Stage(
            "Differentiate each term",
            "",
            [
                rf"\nabla ({b}^\top X^\top X {b}) = 2 X^\top X {b}",
                rf"\nabla (2 y^\top X {b}) = 2 X^\top y \qquad \nabla (y^\top y) = 0",
            ],
        ),
        Stage(
            "Factor",
            "",
            [rf"\nabla J = {half} (2 X^\top X {b} - 2 X^\top y) = {whole} X^\top (X{b} - y)"],
        ),
    ]
