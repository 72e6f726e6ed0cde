"""Scaling each feature, number by number."""

import numpy as np

from gd_core.phrases import quoted
from gd_core.teaching.worked import first_rows
from gd_core.theory.rounding import zero_if_rounding
from gd_view.wording import labels
from gd_view.worked.tex import Stage, Tex, added


def scaling_stages(tex: Tex) -> list[Stage]:
    """One stage for each of the first features; none without scaling."""
    problem = tex.problem
    if problem.scaling == "none":
        return []
    rows, summary, n = first_rows(problem), problem.summary, problem.n_rows
    is_cut = len(rows) < n
    stages = []
    for j, name in enumerate(problem.design.names[: tex.most_features]):
        x, raw, spread = f"x_{j + 1}", rows[:, j], problem.scaler.spread[j]
        mean, centre = zero_if_rounding(
            np.array([summary.mean[j], problem.scaler.centre[j]]), spread
        )
        formulas = []
        if problem.scaling != "minmax":
            total = added([tex.factor(value) for value in raw], is_cut)
            formulas.append(rf"\text{{mean}} = \frac{{1}}{{{n}}} ( {total} ) = {tex.number(mean)}")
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
            rf" = {tex.column(zero_if_rounding((raw - centre) / spread, 1.0), is_cut)}"
        )
        rule = labels.scaling_formula(problem.scaling, problem.intercept)
        sentence = f"{quoted(name)} becomes {rule}, learnt from all {n:,} training rows."
        if j + 1 == tex.most_features:
            sentence = f"{sentence} {tex.left_out}".rstrip()
        stages.append(Stage(f"Scale feature {j + 1}", sentence, formulas))
    return stages
