"""The pictures of cross-validation: by degree, by penalty, and by the number of rows."""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

import gd_core as gd
from gd_core.analysis.cross_validation import within_one_standard_error
from gd_core.analysis.penalties import Penalty, largest_lasso, models_under
from gd_core.analysis.scores import summary_scores
from gd_core.arrays import Floats
from gd_core.errors import LostDigits
from gd_ui.layout.captions import caption_of
from gd_ui.layout.sidebar import curves
from gd_ui.resources.heavy_jobs import progress
from gd_ui.session.lab import Lab
from gd_ui.views.model.choosing.candidates import RIDGES, folds_of, of_each_degree
from gd_view.charts import cross_validation
from gd_view.charts.early_stopping import moving_fit
from gd_view.charts.figure import axis, padded
from gd_view.charts.show import Dial, Readout, Show
from gd_view.picture import Picture
from gd_view.wording.cross_validation import on_degrees, on_more_rows, on_penalties, on_penalty
from gd_view.wording.numbers import exact, number
from gd_view.wording.sentences import first_and_last, first_sentence

Changes = dict[str, Any]


class Choice(NamedTuple):
    picture: Picture
    stops: dict[str, list[Changes]]  # what each place on each dial sets
    offers: dict[str, Changes]  # by the button's label


class _Sweep(NamedTuple):
    """Models that differ in one thing."""

    models: list[gd.Model]
    training: Floats
    test: Floats  # empty if no rows are held out
    results: list[gd.CrossValidation]
    captions: list[str]


def _sweep(lab: Lab, whole: gd.Problem, model: gd.Problem, penalties: list[Penalty]) -> _Sweep:
    """`model` has some of the terms of `whole`, whose folds serve all."""
    fits = models_under(model, penalties)
    training, test = (
        np.array([summary_scores(fit, rows).mse for fit in fits] if rows else [])
        for rows in (model.summary, model.test_summary)
    )
    captions = [f"{_caption(lab, model, one)} {_small_print(lab, model)}" for one in penalties]
    return _Sweep(fits, training, test, folds_of(lab, whole).errors(model, penalties), captions)


def _joined(sweeps: list[_Sweep]) -> _Sweep:
    models, training, test, results, captions = (
        [*chain(*parts)] for parts in zip(*sweeps, strict=True)
    )
    return _Sweep(models, np.array(training), np.array(test), results, captions)


def _slopes(problem: gd.Problem, sweep: _Sweep) -> Floats:
    """Scaled, as a row for each model."""
    return np.array([model.coef.to_numpy() for model in sweep.models]) * problem.scaler.spread


def _readout(frames: _Sweep) -> list[Readout]:
    values = {
        "training MSE": frames.training,
        "cross-validated": np.array([r.mse for r in frames.results]),
    }
    if len(frames.test):
        values["test"] = frames.test
    return [Readout(name, [number(v, 5) for v in each.tolist()]) for name, each in values.items()]


def _small_print(lab: Lab, problem: gd.Problem) -> str:
    count = min(lab.settings.folds, problem.n_rows)
    folds = "leaving out one row at a time" if count == problem.n_rows else f"over {count} folds"
    return f"Exact fits, cross-validated on {problem.n_rows:,} training rows, {folds}."


def by_degree(lab: Lab) -> Choice:
    (whole, models), degree = of_each_degree(lab), curves.degree(lab)
    penalty = Penalty(lab.settings.ridge, lab.settings.lasso)
    ridges = np.array(sorted({0.0, *RIDGES, penalty.ridge}))
    with progress("Trying every degree…", heavy=whole.n_parameters * lab.settings.folds > 400):
        sweeps = [_sweep(lab, whole, model, [penalty]) for model in models[:degree]]
        with suppress(LostDigits):  # the dial ends below a degree that cannot be fitted
            for model in models[degree:]:
                sweeps.append(_sweep(lab, whole, model, [penalty]))
        models, of_degree = models[: len(sweeps)], _joined(sweeps)
        penalties = [penalty._replace(ridge=ridge) for ridge in ridges.tolist()]
        of_ridge = _sweep(lab, whole, models[degree - 1], penalties)
    degrees, frames = np.arange(1.0, len(models) + 1), _joined([of_degree, of_ridge])
    across = axis("degree", padded(degrees, 0.04), dtick=1 + (len(models) > 9), tick0=1)
    charts = [
        cross_validation.errors_chart(
            "By degree", across, degrees, of_degree.training, of_degree.results
        ),
        cross_validation.errors_chart(
            "By λ",
            cross_validation.log_axis("ridge λ", ridges[1:]),
            ridges[1:],
            of_ridge.training[1:],
            of_ridge.results[1:],
        ),
    ]
    cross_validation.mark_the_choice(charts[0], degrees, of_degree.results, 0)
    cross_validation.mark_the_choice(charts[1], ridges[1:], of_ridge.results[1:], -1)
    cross_validation.with_cursor(charts[0], np.append(degrees, 0 * ridges + degree))
    cursor = np.append(0 * degrees + penalty.ridge, ridges)
    cross_validation.with_cursor(charts[1], np.where(cursor > 0, cursor, np.nan))
    dials = [
        Dial("degree", "Degree", 0, [str(k + 1) for k in range(len(models))], degree - 1),
        Dial(
            "ridge",
            "Ridge λ",
            len(models),
            list(map(exact, ridges)),
            int(ridges.searchsorted(penalty.ridge)),
        ),
    ]
    folds = cross_validation.folds_chart(len(of_degree.results[0].fold_mse))
    show = Show(
        [[moving_fit(whole, frames.models, degree - 1)], [*charts, folds]],
        _readout(frames),
        holds=[70] * len(frames.models),
        rest_at=degree - 1,
        dials=dials,
        captions=frames.captions,
    )
    stops: dict[str, list[Changes]] = {
        "degree": [{"features": curves.features_of_degree(lab, k + 1)} for k in range(len(models))],
        "ridge": [{"ridge": ridge} for ridge in ridges.tolist()],
    }
    return Choice(_picture(lab, show, on_degrees(of_degree.results, degree)), stops, {})


def by_penalty(lab: Lab) -> Choice:
    problem, now = lab.problem, Penalty(lab.settings.ridge, lab.settings.lasso)
    steepest = problem.steepest / problem.weight
    grids = {
        "ridge": _grid(30 * steepest, 8, now.ridge),
        "lasso": _grid(largest_lasso(problem), 4, now.lasso),
    }
    with progress("Trying every λ…", heavy=problem.n_parameters * lab.settings.folds > 400):
        sweeps = {
            name: _sweep(lab, problem, problem, [Penalty(**{name: v}) for v in grid.tolist()])
            for name, grid in grids.items()
        }
        frames = _joined([*sweeps.values(), _sweep(lab, problem, problem, [now])])
    paths, errors, dials, offers, told, first = [], [], [], {}, [], 0
    top = _slopes(problem, sweeps["lasso"])[1]
    for name, grid in grids.items():
        title, along, (_, training, _, results, _) = name.title(), grid[1:], sweeps[name]
        cursor = np.full(len(frames.models), np.nan)
        cursor[first + 1 : first + len(grid)], cursor[-1] = along, getattr(now, name) or np.nan
        path = cross_validation.paths_chart(
            title, problem, along, _slopes(problem, sweeps[name])[1:], top
        )
        paths.append([cross_validation.with_cursor(path, cursor)])
        chart = cross_validation.errors_chart(
            f"{title}'s MSE",
            cross_validation.log_axis(f"{name} λ", along),
            along,
            training[1:],
            results[1:],
        )
        errors.append(
            cross_validation.with_cursor(
                cross_validation.mark_the_choice(chart, along, results[1:], -1), cursor
            )
        )
        at = int(grid.searchsorted(getattr(now, name)))
        dials.append(Dial(name, f"{title} λ", first, list(map(exact, grid)), at))
        best = float(along[within_one_standard_error(results[1:])[0]])
        offers[f"Use {name}'s lowest, λ = {exact(best)}"] = Penalty(**{name: best})._asdict()
        told.append(on_penalty(title, along, results[1:]))
        first += len(grid)
    of_lasso = sweeps["lasso"]
    slopes = of_lasso.models[1 + within_one_standard_error(of_lasso.results[1:])[0]].coef
    gains = on_penalties(frames.results[0], frames.results, int((slopes == 0).sum()), len(slopes))
    lowest = (number(min(one.mse for one in sweeps[name].results[1:]), 4) for name in grids)
    gist = "The lowest MSE is {} with ridge and {} with lasso. ".format(*lowest) + first_sentence(
        gains
    )
    kept = [str(np.count_nonzero(model.coef)) for model in frames.models]
    show = Show(
        [*paths, errors],
        [*_readout(frames), Readout("slopes left", kept)],
        selected={2: int(not now.ridge)},
        holds=[70] * len(kept),
        rest_at=len(kept) - 1,
        dials=dials,
        captions=frames.captions,
    )
    stops = {
        name: [Penalty(**{name: v})._asdict() for v in grid.tolist()]
        for name, grid in grids.items()
    }
    sentence = f"By cross-validated MSE: {' '.join(told)} {gains}"
    return Choice(_picture(lab, show, sentence, gist=gist), stops, offers)


def _grid(largest: float, decades: int, own: float) -> Floats:
    """0, and round numbers that end past `largest`."""
    power = math.ceil(math.log10(largest or 1))
    values = (float(f"{d}e{k}") for k in range(power - decades, power) for d in (2, 5, 10))
    return np.array(sorted({0.0, own, *values}))


def by_rows(lab: Lab) -> Choice:
    problem, penalty = lab.problem, Penalty(lab.settings.ridge, lab.settings.lasso)
    rows, training, results = folds_of(lab, problem, 10).learning_curve(problem, penalty)
    across = axis("rows learnt from", padded(rows, 0.04))
    show = Show([[cross_validation.errors_chart("By rows", across, rows, training, results)]])
    note = f"Exact fits on one, two and more of {len(rows) + 1} folds, scored on another."
    sentence = on_more_rows(rows, training, results)
    return Choice(_picture(lab, show, sentence, note), {}, {})


def _picture(lab: Lab, show: Show, sentence: str, note: str = "", gist: str = "") -> Picture:
    note = note or _small_print(lab, lab.problem)
    caption = _caption(lab, lab.problem, Penalty(lab.settings.ridge, lab.settings.lasso))
    return Picture(
        show.to_json(),
        sentence,
        small_print=note,
        caption=f"{caption} {note}",
        gist=gist or first_and_last(sentence),
    )


def _caption(lab: Lab, model: gd.Problem, penalty: Penalty) -> str:
    lasso = f" Lasso λ = {exact(penalty.lasso)}." if penalty.lasso else ""
    return caption_of(lab, replace(model, ridge=penalty.ridge)) + lasso
