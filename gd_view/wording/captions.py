"""What a figure says of its data and settings, once it has left the lab."""

from gd_core import Problem, Run
from gd_view.wording import labels
from gd_view.wording.numbers import counted, exact, number, vector


def of_data(problem: Problem, with_scaling: bool = True) -> str:
    design = problem.design
    features = labels.listed(map(labels.quoted, design.features), 10)
    held_out = f", with {problem.test_summary.n:,} held out" if problem.test_summary else ""
    formula = labels.scaling_formula(problem.scaling, problem.intercept)
    scaled = "unscaled" if problem.scaling == "none" else f"scaled as {formula}"
    settings = [
        f"J = {labels.COSTS[problem.cost]}",
        *[f"features {scaled}"] * with_scaling,
        *["σ over n − 1"] * (problem.ddof == 1),
        *["no intercept"] * (not problem.intercept),
        *[f"ridge λ = {exact(problem.ridge)}"] * bool(problem.ridge),
    ]
    rows = counted(problem.n_rows, "row")
    target = labels.quoted(design.target)
    return f"{target} from {features}, on {rows}{held_out}; {', '.join(settings)}."


def of_run(run: Run) -> str:
    method, plan = run.method, run.plan
    decay = f" / (1 + t/{exact(plan.decay)})" if plan.decay else ""
    momentum = f", μ = {exact(plan.momentum)}" * ("momentum" in method.options)
    start = vector(run.betas[0]) if run.betas[0].any() else "zeros"
    verdict = labels.verdict_of(run).lower()
    return f"{method.label}, α = {number(run.alpha, 9)}{decay}{momentum}, from {start}: {verdict}."
