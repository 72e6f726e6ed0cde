"""The normal equation in numbers, and the way back to original units."""

from dataclasses import replace

import numpy as np

from gd_core import Model
from gd_core.arrays import Floats
from gd_core.teaching.worked import cross_products, first_rows, shown_rows
from gd_core.theory.rounding import shown_coefficients, shown_optimum, zero_if_rounding
from gd_view.wording import columns
from gd_view.wording.numbers import exact
from gd_view.worked.tex import Stage, Tex

MOST_ACROSS = 4  # features; a wider XᵀX, or a longer list of conversions, runs off the screen


def normal_equation_stages(tex: Tex) -> list[Stage]:
    whole, tex = tex, replace(tex, most_features=MOST_ACROSS)
    problem, beta, more = tex.problem, tex.beta, tex.has_more_columns
    gram, moments, _ = cross_products(problem)
    rows = first_rows(problem)
    X, is_cut = shown_rows(problem, rows), len(rows) < problem.n_rows
    left = tex.matrix(gram[: tex.most, : tex.most], more, more)
    j = tex.shown[-1]
    k = tex.index(j)
    scaled = "" if problem.scaling == "none" else " X is scaled, as in the descent."
    scaled += f" {tex.left_out}".rstrip()
    solved = columns.dependence(problem) or "At the optimum the gradient is zero, which means:"
    system, added = r"X^\top X", left
    if problem.ridge:
        system = rf"(X^\top X + \lambda {tex.slopes_only})"
        ridged = gram + problem.ridge * np.diag(problem.is_slope)
        added = tex.matrix(ridged[: tex.most, : tex.most], more, more)
        solved = (
            f"At the optimum the gradient is zero. Ridge adds λ = {exact(problem.ridge)} to each "
            "slope's place on the diagonal:"
        )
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
            solved + (" The shortest solution is shown." if not problem.bowl.is_unique else ""),
            [
                rf"{system} {beta} = X^\top y \quad \Rightarrow \quad {added} {beta}"
                rf" = {tex.coefficients(moments)} \quad \Rightarrow \quad"
                rf" {beta} = {whole.coefficients(shown_optimum(problem))}"
            ],
        ),
    ]
    return stages + conversion_stages(tex, shown_optimum(problem))


def conversion_stages(tex: Tex, beta: Floats) -> list[Stage]:
    """From scaled coefficients to original units; none without scaling."""
    tex = replace(tex, most_features=MOST_ACROSS + 1)
    problem, lead = tex.problem, int(tex.problem.intercept)
    if problem.scaling == "none":
        return []
    model, scaler = Model.from_beta(problem, beta), problem.scaler
    original = shown_coefficients(problem, model)
    slopes, centres = original[lead : tex.most], zero_if_rounding(scaler.centre, scaler.spread)
    b = "a" if tex.symbol == "wb" else "b"  # there b is the scaled intercept
    formulas = [
        rf"{b}_{j + 1} = \frac{{{tex.entry(j + lead)}}}{{s_{j + 1}}}"
        rf" = \frac{{{tex.number(beta[j + lead])}}}{{{tex.number(scaler.spread[j])}}}"
        rf" = {tex.number(slope)}"
        for j, slope in enumerate(slopes)
    ]
    if problem.intercept:
        shifts = tex.products(slopes, centres, tex.has_more_columns)
        formulas.append(
            rf"{b}_0 = {tex.entry(0)} - \sum {b}_j c_j = {tex.number(beta[0])} - ({shifts})"
            rf" = {tex.number(original[0])}"
        )
    sentence = f"Each feature was scaled as (x − c) / s. Undoing that gives {b}, in original units."
    return [Stage("Back to original units", f"{sentence} {tex.left_out}".rstrip(), formulas)]
