"""Where the gradient's formula comes from."""

from gd_core.arrays import Floats
from gd_core.teaching.worked import cross_products
from gd_core.theory.rounding import shown_costs
from gd_view.worked.tex import Stage, Tex


def derivation_stages(tex: Tex, at: Floats) -> list[Stage]:
    b, half, whole = tex.beta, tex.cost_factor("n"), tex.gradient_factor("n")
    gram, moments, squares = cross_products(tex.problem)
    terms = [tex.number(value) for value in (float(at @ gram @ at), squares)]
    cost = float(shown_costs(tex.problem, tex.problem.unpenalised.costs(at[None]))[0])
    ridge = Stage(
        "Add the penalty",
        "That was the errors' part. Ridge adds a sum of squared slopes, and so its own gradient.",
        [
            rf"J = {half} (e^\top e + \lambda {b}^\top {tex.slopes_only} {b}) \qquad"
            rf" \nabla J = {whole} [ X^\top (X{b} - y) + \lambda {tex.slopes_only} {b} ]"
        ],
    )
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
        *([ridge] if tex.problem.ridge else []),
    ]
