"""What a figure says of its data and settings, once it has left the lab."""

from gd_core import Problem, Run
from gd_core.phrases import counted, listed, quoted, short
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number


def of_data(problem: Problem, with_scaling: bool = True) -> str:
    design = problem.design
    features = listed(map(quoted, design.features), 10)
    held_out = f", with {problem.test_summary.n:,} held out" if problem.test_summary else ""
    formula = labels.scaling_formula(problem.scaling, problem.intercept)
    scaled = "unscaled" if problem.scaling == "none" else f"scaled as {formula}"
    settings = [
        f"J = {labels.COSTS[problem.cost]}",
        *([f"features {scaled}"] if with_scaling else []),
        *(["σ over n − 1"] if problem.ddof == 1 else []),
        *(["no intercept"] if not problem.intercept else []),
        *([f"ridge λ = {exact(problem.ridge)}"] if problem.ridge else []),
    ]
    rows = counted(problem.n_rows, "row")
    target = quoted(design.target)
    return f"{target} from {features}, on {rows}{held_out}; {', '.join(settings)}."


def of_run(run: Run) -> str:
    method, plan = run.method, run.plan
    decay = f" / (1 + t/{exact(plan.decay)})" if plan.decay else ""
    options = labels.options_of(method)
    start = labels.start(run.problem, run.betas[0])
    verdict = labels.verdict_of(run).lower()
    return f"{method.label}, α = {number(run.alpha, 9)}{decay}{options}, from {start}: {verdict}."


def what_is_shown(problem: Problem, has_many_dots: bool) -> str:
    """For someone who has just arrived."""
    inputs = listed((short(name) for name in problem.design.inputs), 3)
    dots = (
        "Each dot is one coefficient. It steps downhill in search of its star"
        if has_many_dots
        else "The dot is a guess at the formula. It steps in search of the best one, the star"
    )
    target = short(problem.design.target)
    return f"Predicting {target} from {inputs}. {dots}, and α sets its stride."
