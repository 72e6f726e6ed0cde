"""A worked solution, typeset as MathML so that it prints with no script or font of its own."""

import re
from collections.abc import Sequence
from itertools import islice

from gd_core.arrays import Floats
from gd_core.running.plan import Plan
from gd_core.teaching.worked import WorkedStep, worked_steps
from gd_view.documents.document import document, table, tag
from gd_view.wording import labels
from gd_view.worked.iteration import iteration_stages
from gd_view.worked.normal_equation import normal_equation_stages
from gd_view.worked.scaling import scaling_stages
from gd_view.worked.tex import Stage, Tex

MOST_ITERATIONS = 10


def worked_solution(tex: Tex, plan: Plan, last: WorkedStep) -> str:
    """The iterations up to `last`; of a long run, the first few and the last."""
    problem = tex.problem
    steps = [*islice(worked_steps(plan, problem), min(last.iteration - 1, MOST_ITERATIONS)), last]
    start = steps[0].beta
    results = [(0, start, steps[0].cost), *((s.iteration, s.next_beta, s.next_cost) for s in steps)]
    symbol = labels.SYMBOLS[tex.symbol]
    parts = [
        tag(
            "p",
            f"{labels.method_on_paper(plan, problem)} and J = {labels.COSTS[problem.cost]}. "
            f"Numbers are shown to {tex.decimals} decimals and carried in full.",
        ),
        table(*history_table(tex, symbol, results)),
        _sections(scaling_stages(tex)),
    ]
    has_own_rows = plan.method.samples_rows(problem)
    if not has_own_rows:
        parts.append(_sections(iteration_stages(tex, steps[0])[:1]))
    for step in steps:
        parts += [
            tag("h2", f"Iteration {step.iteration:,}"),
            _sections(iteration_stages(tex, step)[not has_own_rows :]),
        ]
    parts += [tag("h2", "The normal equation"), _sections(normal_equation_stages(tex))]
    return document("Worked solution", "".join(parts))


def history_table(
    tex: Tex, symbol: str, results: Sequence[tuple[int, Floats, float]]
) -> tuple[list[str], list[list[str]]]:
    more = ["⋯"] if tex.has_more_columns else []
    header = [
        "Iteration",
        *(labels.coefficient_symbol(tex.problem, j, symbol) for j in tex.shown),
        *more,
        "J",
    ]
    return header, [
        [f"{t:,}", *(tex.plain(beta[j]) for j in tex.shown), *more, tex.plain(cost)]
        for t, beta, cost in results
    ]


def _sections(stages: Sequence[Stage]) -> str:
    from latex2mathml.converter import convert

    def typeset(formula: str) -> str:
        pieces = _pieces(formula.replace(r"\allowbreak", "").replace("bmatrix", "matrix"))
        markup = " ".join(convert(piece) for piece in pieces)
        return f'<div class="formula">{markup.replace("<math ", "<math displaystyle=true ")}</div>'

    return "".join(
        f"<section>{tag('h3', stage.title)}{tag('p', stage.sentence)}"
        f"{''.join(map(typeset, stage.formulas))}</section>"
        for stage in stages
    )


def _pieces(formula: str) -> list[str]:
    """Cut before each +, = and wide gap that is inside no braces and no matrix."""
    pieces, depth = [""], 0
    for token in re.split(r"(\\begin|\\end|[{}]| [+=] | \\qquad )", formula):
        depth += {"{": 1, r"\begin": 1, "}": -1, r"\end": -1}.get(token, 0)
        if depth == 0 and token in (" + ", " = ", r" \qquad "):
            pieces.append("{}")
        pieces[-1] += token
    return pieces
