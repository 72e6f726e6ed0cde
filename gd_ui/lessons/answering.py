"""What a scene's run must be for a class to answer it with an α or a line."""

from gd_core import DataError
from gd_core.phrases import counted, listed
from gd_ui.session.lab import Lab


def require_answerable(ask: str, lab: Lab) -> None:
    """Raises DataError, which says what is in the way."""
    problem = lab.problem
    if ask == "alpha":
        needs, method = "Picking an α needs batch descent with no decay", lab.plan.method
        hindrances = {
            f"the method {method.name}": not method.is_batch(problem),
            "decay": lab.plan.decay is not None,
        }
    else:
        needs = "A line needs exactly one feature, an intercept and no ridge"
        terms = len(problem.design.terms)
        hindrances = {
            counted(terms, "feature"): terms != 1,
            "a constant feature": terms == 1 and bool(problem.summary.is_constant[0]),
            "no intercept": not problem.intercept,
            "ridge": bool(problem.ridge),
        }
    if found := [name for name, holds in hindrances.items() if holds]:
        raise DataError(f"{needs}, but this has {listed(found)}.")
