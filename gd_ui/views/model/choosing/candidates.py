"""The models among which the page chooses. They share one reading of the rows."""

import math
from dataclasses import replace

import numpy as np

import gd_core as gd
from gd_core.analysis.cross_validation import Folds
from gd_core.problem.design import LARGEST
from gd_ui.layout.sidebar import curves
from gd_ui.resources.heavy_jobs import progress
from gd_ui.session.lab import Lab

MOST_TERMS = 60  # that higher degrees may bring a model to
MOST_VALIDATED, MOST_FOLD_TERMS = 120, 6_000  # a model's terms, and those times its folds
RIDGES = [float(f"{digit}e{power}") for power in range(-6, 5) for digit in (1, 3)]


def highest_degree(lab: Lab) -> int:
    """As far as there are rows to settle the powers, and doubles to hold them."""
    problem, now = lab.problem, curves.degree(lab)
    plain = curves.features_of_degree(lab, 1)
    powered = len(curves.features_of_degree(lab, 2)) - len(plain)
    if not powered:
        return 1
    room = min(problem.n_rows - 1, MOST_TERMS) - len(plain)
    largest = lab.remember("largest", "rows", lambda: _largest(lab, plain))
    by_size = int(math.log(LARGEST) / math.log(max(largest, 2)))
    return max(min(1 + room // powered, by_size, curves.HIGHEST_DEGREE), now, 2)


def _largest(lab: Lab, features: tuple[str, ...]) -> float:
    columns = (
        lab.dataset.table.frame[name].astype(float).abs()
        for name in features
        if name in lab.dataset.numeric
    )
    return max((float(column[np.isfinite(column)].max()) for column in columns), default=1.0)


def of_each_degree(lab: Lab) -> tuple[gd.Problem, list[gd.Problem]]:
    """The model with every term, and those of degree 1, 2, … The visitor's stands for its own."""
    each = [curves.features_of_degree(lab, k + 1) for k in range(highest_degree(lab))]
    each[curves.degree(lab) - 1] = lab.features
    every = tuple(dict.fromkeys(name for features in each[::-1] for name in features))
    size = lab.problem.n_parameters
    _require_validatable(
        size, min(lab.settings.folds, lab.problem.n_rows), len(every) - len(lab.features)
    )
    widest, frame = replace(lab.spec, features=every), lab.dataset.table.frame

    def summarise() -> gd.Problem:
        with progress("Summarising the rows…", heavy=lab.dataset.cells_of(every) > 3e6):
            return widest.of_rows.build(frame)

    key = lab.dataset.key, widest.of_rows
    whole = widest.applied_to(lab.visit.remember("powers", key, summarise))
    return whole, [whole.without(*set(whole.design.chosen).difference(own)) for own in each]


def folds_of(lab: Lab, problem: gd.Problem, most: int | None = None) -> Folds:
    """With fewer rows than folds, each row is a fold."""
    count, terms = (
        min(most or lab.settings.folds, lab.settings.folds, problem.n_rows),
        problem.n_parameters,
    )
    if problem.n_rows < 3:
        raise gd.DataError("Cross-validation needs at least three training rows.")
    _require_validatable(terms, count)

    def summarise() -> Folds:
        with progress("Summarising the folds…", heavy=problem.n_rows * terms > 3e6):
            return Folds.of(problem, count, lab.settings.seed)

    key = problem.design.terms, count, lab.settings.seed
    return lab.remember("folds", "rows", summarise, *key)


def _require_validatable(own: int, folds: int, added: int = 0) -> None:
    """`added` counts the powers that the page would add to her `own` coefficients."""
    most = min(MOST_VALIDATED, MOST_FOLD_TERMS // folds + 1)
    if own + added > most:
        grown = f", and {own + added} with the higher powers" if own <= most else ""
        by_folds = most < MOST_VALIDATED
        raise gd.DataError(
            f"Your model has {own} coefficients{grown}. This page cross-validates up to {most}"
            f"{f' over {folds} folds' * by_folds}. Choose fewer features{' or folds' * by_folds}, "
            "or use gd_core.cross_validate."
        )
