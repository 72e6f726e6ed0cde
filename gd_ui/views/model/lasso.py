"""A lasso that was chosen for this table. It is solved exactly, so it stands beside the descent."""

import gd_core as gd
from gd_core.theory.rounding import shown_coefficients
from gd_ui.session.lab import Lab
from gd_view.wording.model import equation
from gd_view.wording.numbers import number


def chosen_lasso(lab: Lab) -> gd.Model | None:
    if not (penalty := lab.settings.lasso):
        return None
    return lab.remember("lasso", "problem", lambda: gd.lasso(lab.problem, penalty), penalty)


def lasso_equation(problem: gd.Problem, model: gd.Model) -> str:
    """Without the terms that it drops."""
    values, lead = shown_coefficients(problem, model), int(problem.intercept)
    kept = [j for j, slope in enumerate(model.coef) if slope]
    texts = [number(value, 5) for value in (*values[:lead], *values[lead:][kept])]
    names = [problem.design.names[j] for j in kept]
    return equation(problem.design.target, names, texts or ["0"])
