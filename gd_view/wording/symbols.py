"""What each symbol means, and which ones each page uses."""

from collections.abc import Iterable

MEANINGS = {
    "y": "the target, which we predict",
    "X": "the features, one row per example",
    "Xᵀ": "X with rows and columns swapped",
    "ŷ": "the predictions",
    "e": "the errors, ŷ − y",
    "β": "the coefficients",
    "Δβ": "how far the coefficients moved in a step",
    "ε": "noise",
    "n": "the number of rows",
    "p": "the number of coefficients",
    "J": "the cost: how wrong the predictions are",
    "J*": "the lowest cost possible",
    "ΔJ": "how much the cost changed in a step",
    "∇J": "the gradient: how steeply the cost rises",
    "α": "the learning rate: each step is α times the gradient",
    "c": "the curvature: how sharply the bowl curves in one direction",
    "SSE": "the sum of the squared errors",
    "MSE": "the mean of the squared errors",
    "λ": "how sharply the bowl curves in one direction",
    "λ (ridge)": "the size of the penalty on large slopes",
    "λ (lasso)": "the size of the penalty on every slope",
    "Σ": "add up over all the coefficients but the intercept",
    "‖Δβ‖": "the length of a step",
    "τ": "the decay: α has halved after τ iterations",
    "κ": "steepest curvature over flattest: 1 is a round bowl",
    "σ": "the standard deviation: how spread out a column is",
    "μ": "momentum: the share of the last step that carries on",
    "r": "correlation, from −1 to 1",
    "gap": "the furthest that a coefficient is from its optimum, in standard deviations",
    "R²": "the share of the target's variance that is explained",
    "VIF": "how much overlap with other features inflates a coefficient's variance",
    "p-value": "how often chance alone would look this bad; under 0.05 is a warning",
}

ON_PAGE = {
    "descend": ("β", "J", "J*", "α", "σ"),
    "data": ("σ", "r"),
    "step_by_step": ("X", "Xᵀ", "y", "β", "ŷ", "e", "n", "J", "∇J", "α", "σ"),
    "homework": ("y", "ŷ", "e", "β", "n", "SSE", "J", "∇J", "α"),
    "lecturers": ("y", "ŷ", "β", "J", "α"),
    "model": ("MSE", "β", "R²", "VIF", "p-value"),
    "lessons": ("y", "X", "β", "J", "J*", "∇J", "α", "λ (ridge)", "MSE", "σ"),
}


def explained(symbols: Iterable[str], beta: str = "β") -> list[list[str]]:
    return [[symbol.replace("β", beta), MEANINGS[symbol]] for symbol in symbols]
