"""Check a student's own iterations, and name every known mistake that reproduces them."""

import re
from typing import Any

import numpy as np
import pandas as pd

from gd_core.errors import DataError
from gd_core.methods import Method, make_method
from gd_core.problem.problem import Problem, require_problem
from gd_core.running.plan import Plan
from gd_core.teaching.checking.blocks import parts_of
from gd_core.teaching.checking.findings import Diagnosis
from gd_core.teaching.checking.gradient_function import GradientFunction, check_function
from gd_core.teaching.checking.inquiry import Inquiry
from gd_core.teaching.checking.matching import Hint, Reader
from gd_core.teaching.checking.printout import readings
from gd_core.teaching.checking.recipes import Recipe
from gd_core.theory.closed_form import check_alpha
from gd_core.theory.start import Start, starting_point


def diagnose(
    problem: Problem,
    alpha: float,
    betas: Any = None,
    costs: Any = None,
    start: Start = None,
    method: str | Method = "batch",
    *,
    decay: float | None = None,
    gradient: GradientFunction | None = None,
    **options: float,
) -> Diagnosis:
    """`betas` (in the scaled space) or `costs`: numbers, or the text that was printed.

    Everything in either is checked, whichever it was given as. Nothing in it is ever run as code.
    Stochastic and mini-batch steps take the rows in the table's order.

    `gradient` checks a function f(X, y, beta) of your own instead.
    """
    require_problem(problem, "diagnose")
    given: dict[Hint, Any] = {"betas": betas, "costs": costs}
    texts = {hint: _as_text(one) for hint, one in given.items() if one is not None}
    if bool(texts) == (gradient is not None):
        raise DataError("Give betas or costs, or else gradient.")
    plan = Plan(make_method(method, **options), alpha=alpha, decay=decay)
    plan = plan.but(start=starting_point(problem, start))
    if gradient is not None:
        return check_function(plan, problem, gradient)
    if len(texts) == 2:
        return check(plan, problem, f"coefficients:\n{texts['betas']}\ncosts:\n{texts['costs']}")
    ((hint, text),) = texts.items()
    return check(plan, problem, text, hint)


def check(
    plan: Plan, problem: Problem, text: str, hint: Hint = None, iteration: int | None = None
) -> Diagnosis:
    """With `iteration`, every number must be from that very one."""
    check_alpha(plan.alpha_on(problem))
    names = {
        re.sub(r"[\W_]+", " ", name.lower()).strip(): place
        for place, name in enumerate(problem.parameter_names)
        if len(name) > 1 and name.lower() not in ("cost", "loss", "error", "weight", "weights")
    }
    # Some courses call the intercept alpha, so it is passed over only if it is the learning rate.
    text = re.sub(
        r"(?i)(?:\balpha|α) ?[=:]? ?(\d*\.?\d+(?:e-?\d+)?)",
        lambda found: "" if float(found[1]) == plan.alpha else found[0],
        text,
    )
    ways = [parts_of(rows, problem.n_parameters) for rows in readings(text, names)]
    if not ways:
        raise DataError("There are no numbers in that.")
    right = Recipe(plan.but(shuffle=False, stop="iterations"), problem)
    with np.errstate(all="ignore"):
        return Inquiry(ways, right, Reader(hint, iteration)).diagnosis()


def _as_text(given: Any) -> str:
    if isinstance(given, str):
        return given
    try:
        if isinstance(given, pd.DataFrame):
            return given.to_csv(
                sep=" ", index=False, header=given.columns.inferred_type == "string", na_rep="nan"
            )
        rows = [np.ravel(row) for row in (given if np.ndim(given) else [given])]
        # The shortest text that gives a float is the precision that it was typed to.
        lines = [
            " ".join(str(v).removesuffix(".0") for v in row if float(v) is not None) for row in rows
        ]
    except (TypeError, ValueError):
        raise DataError("Give a list of numbers, or the text that was printed.") from None
    return (" " if np.ndim(given) == 1 else "\n").join(lines)
