"""A worked solution, typeset as MathML so that it prints with no script or font of its own."""

from collections.abc import Sequence

from gd_core.arrays import Floats
from gd_core.teaching.worked import WorkedStep, work_step
from gd_view.documents.document import document, tag
from gd_view.documents.table import table_html
from gd_view.wording import labels
from gd_view.wording.numbers import exact, subscript
from gd_view.worked.iteration import iteration_stages
from gd_view.worked.normal_equation import normal_equation_stages
from gd_view.worked.scaling import scaling_stages
from gd_view.worked.tex import Stage, Tex

MOST_ITERATIONS = 10


def worked_solution(tex: Tex, alpha: float, start: Floats, last: int, before_last: Floats) -> str:
    """Iterations 1 to `last`; of a long run, the first few and the last."""
    problem = tex.problem
    steps: list[WorkedStep] = []
    for iteration in range(1, min(last, MOST_ITERATIONS) + 1):
        steps.append(work_step(problem, alpha, steps[-1].next_beta if steps else start, iteration))
    if last > MOST_ITERATIONS:
        steps.append(work_step(problem, alpha, before_last, last))
    results = [(0, start, steps[0].cost), *((s.iteration, s.next_beta, s.next_cost) for s in steps)]
    symbol = labels.SYMBOLS[tex.symbol]
    parts = [
        tag(
            "p",
            f"Batch gradient descent with α = {exact(alpha)} and J = {labels.COSTS[problem.cost]}. "
            f"Numbers are shown to {tex.decimals} decimals and carried in full.",
        ),
        table_html(*history_table(tex, symbol, results)),
        _sections(scaling_stages(tex)),
        _sections(iteration_stages(tex, steps[0])[:1]),
    ]
    for step in steps:
        parts += [
            tag("h2", f"Iteration {step.iteration:,}"),
            _sections(iteration_stages(tex, step)[1:]),
        ]
    parts += [tag("h2", "The normal equation"), _sections(normal_equation_stages(tex))]
    return document("Worked solution", "".join(parts))


def history_table(
    tex: Tex, symbol: str, results: Sequence[tuple[int, Floats, float]]
) -> tuple[list[str], list[list[str]]]:
    header = ["Iteration", *(subscript(symbol, tex.index(j)) for j in tex.shown), "J"]
    return header, [
        [f"{t:,}", *(tex.plain(beta[j]) for j in tex.shown), tex.plain(cost)]
        for t, beta, cost in results
    ]


def _sections(stages: Sequence[Stage]) -> str:
    from latex2mathml.converter import convert

    def typeset(formula: str) -> str:
        markup = convert(formula.replace(r"\allowbreak", "").replace("bmatrix", "matrix"))
        return f'<div class="formula">{markup.replace("<math ", "<math displaystyle=true ")}</div>'

    return "".join(
        f"<section>{tag('h3', stage.title)}{tag('p', stage.sentence)}"
        f"{''.join(map(typeset, stage.formulas))}</section>"
        for stage in stages
    )
