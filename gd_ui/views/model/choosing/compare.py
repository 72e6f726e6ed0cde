"""The kept models in one table, with their curves over the rows."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import compress
from statistics import mode

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.analysis.penalties import Penalty, models_under
from gd_core.phrases import counted, listed, quoted
from gd_core.problem.selection import are_complete, every_row, shared_rows
from gd_core.running.run import Ending
from gd_ui.layout import presenting, text
from gd_ui.layout.captions import source_of
from gd_ui.layout.download import offer_download
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.resources.heavy_jobs import progress, run_within_bounds
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, ignoring
from gd_ui.session.settings import Settings
from gd_ui.views.model.choosing import kept
from gd_ui.views.model.choosing.candidates import folds_of
from gd_ui.views.model.choosing.choose import CURVE, VALIDATING, how_it_is_scored
from gd_view.charts.cross_validation import ranking_chart
from gd_view.charts.curve import curve_input, model_curves
from gd_view.charts.palette import PENS
from gd_view.charts.show import Show
from gd_view.documents.csv_text import to_csv
from gd_view.documents.record import record
from gd_view.picture import Picture
from gd_view.wording.comparison import (
    Compared,
    at_a_glance,
    coefficients,
    comparison,
    differences,
    in_a_key,
    on_comparison,
    on_like_rows,
    ranked,
)
from gd_view.wording.numbers import exact, number

_DESCENDING_SECONDS = 1.6  # for all the kept descents together


@view(
    "model",
    "compare",
    "Compare",
    8,
    symbols=("λ (ridge)",),
    controls=how_it_is_scored,
    example=CURVE,
    scope=ignoring(MAP, "symbol", always=VALIDATING),
)
def compare(lab: Lab) -> None:
    texts = lab.settings.kept
    named = {f"Model {place}": one for place, one in enumerate(texts, 1)}
    if (now := kept.written(lab)) not in texts:
        named["The present model"] = now
    models, faults, picture = lab.remember_view(lambda: _compared(lab, named), now)
    with st.container():
        for fault in faults:
            text.notice(fault)
    if picture:
        if picture.show["panels"]:
            play(picture.show, picture.caption, height=380)
        presenting.say(picture.sentence, picture.gist)
    place = (
        presenting.notes() if texts else nullcontext()
    )  # at first, keeping is all there is to do
    with place, st.container(horizontal=True, vertical_alignment="center"):
        kept.keep_button(lab)
        if not lab.settings.lasso:
            with suppress(gd.DataError):  # there is no descent to keep
                kept.keep_button(lab, by_descent=True)
        if texts:
            _remove_one(texts)
        if picture:
            _offer_downloads(lab, models, picture, faults)
    if not picture:
        return
    with presenting.notes():
        text.table(picture.table[0], picture.table[1:])
        header, *rows = coefficients(models)
        text.table(header, rows)
        text.aside(
            f"{picture.caption} CV is cross-validation. Each table has its own split and models, "
            "and the link holds only this one's, so download a record before you reload."
        )


def _remove_one(texts: tuple[str, ...]) -> None:
    with st.popover("Remove"):
        for place in range(min(len(texts), 2 * kept.MOST_KEPT)):
            rest = {"kept": texts[:place] + texts[place + 1 :]}
            st.button(f"Model {place + 1}", f"remove_{place}", on_click=state.change, kwargs=rest)


def _offer_downloads(lab: Lab, models: list[Compared], picture: Picture, faults: list[str]) -> None:
    like, stem = lab.dataset.table.reading, f"models-{lab.settings.data}"
    offer_download("Download the record", f"{stem}.html", lambda: record(models, picture, faults))
    offer_download("CSV", f"{stem}.csv", lambda: to_csv(comparison(models), like))


def _compared(lab: Lab, named: dict[str, str]) -> tuple[list[Compared], list[str], Picture | None]:
    models, faults = [], []
    if beyond := list(named)[kept.MOST_KEPT :]:
        named = dict(list(named.items())[: kept.MOST_KEPT])
        faults.append(
            f"Up to {kept.MOST_KEPT} models are compared, which leaves out "
            f"{listed(map(str.lower, beyond))}."
        )
    seconds = _DESCENDING_SECONDS / max(sum("alpha=" in one for one in named.values()), 1)
    # A visit of its own, which shares the table and leaves the visitor's results in place.
    visit = replace(lab.visit, results=dict(lab.visit.results))
    with progress("Fitting each model…", heavy=lab.problem.n_rows * len(named) > 200_000):
        tables, note = _on_shared_rows(Lab(lab.settings, visit), named)
        for name, written in named.items():
            try:
                own = Lab(kept.settings_of(written, tables.get(name, lab.settings)), visit)
                models.append(_fitted(name, own, seconds))
            except gd.DataError as error:
                faults.append(f"{name} cannot be shown. {error}")
    if cut := [one.name.lower() for one in models if one.is_cut_short]:
        faults.append(
            f"The kept descents share a few seconds here, which cuts short {listed(cut)}. "
            "The table has the steps that were taken."
        )
    return models, faults, _picture(lab, models, note) if models else None


def _on_shared_rows(lab: Lab, named: dict[str, str]) -> tuple[dict[str, Settings], str]:
    """For the models that can be ranked: her settings, less the rows that any of them lacks."""
    frame, left_out, usable = lab.dataset.table.frame, lab.settings.left_out, {}
    for name, written in named.items():
        with suppress(gd.DataError):  # it is named when it is fitted
            own = Lab(kept.settings_of(written, lab.settings), lab.visit)
            usable[name] = own.target, are_complete(every_row(frame, own.target, own.features))
    targets = [target for target, _ in usable.values()]
    alike = {n: rows for n, (target, rows) in usable.items() if target == mode(targets)}
    if not alike:
        return {}, ""
    shared, takes_part = shared_rows(list(alike.values()))
    if shared.sum() == max(rows.sum() for rows in alike.values()):
        return {}, ""
    numbers = np.setdiff1d(np.arange(1, len(frame) + len(left_out) + 1), left_out)
    table = replace(lab.settings, left_out=(*left_out, *numbers[~shared].tolist()))
    note = f"Those ranked use only the {shared.sum():,} rows that none of them lacks."
    return dict.fromkeys(compress(alike, takes_part), table), note


def _fitted(name: str, lab: Lab, seconds: float) -> Compared:
    """A descent that would take longer than `seconds` is cut short."""
    problem, penalty = lab.problem, Penalty(lab.settings.ridge, lab.settings.lasso)
    (validated,) = folds_of(lab, problem).errors(problem, [penalty])
    if lab.settings.alpha is None:
        method = "exact" if penalty.lasso else "normal equation"
        return Compared(
            name, problem, models_under(problem, [penalty])[0], penalty, method, validated
        )
    run = run_within_bounds(lab.plan, problem, most_seconds=seconds)
    if run.verdict is gd.Verdict.DIVERGED:
        raise gd.DataError(f"Its descent diverges at α = {exact(run.alpha)}.")
    method = f"{run.method.label}, α = {exact(run.alpha)}, {counted(run.iterations, 'step')}"
    is_exact = run.arrival is not None and not penalty.lasso
    unlassoed = penalty._replace(lasso=0.0)
    scored, is_cut = validated if is_exact else None, run.ending is Ending.CUT_SHORT
    return Compared(name, problem, run.model, unlassoed, method, scored, is_cut)


def _picture(lab: Lab, models: list[Compared], note: str) -> Picture:
    alike = on_like_rows(models)
    first, pens, panels = alike[0].problem, dict(zip(models, PENS, strict=False)), []
    if curve_input(first) is not None and len({curve_input(one.problem) for one in alike}) == 1:
        panels.append(
            [model_curves([(in_a_key(m, alike), m.problem, m.model, pens[m]) for m in alike])]
        )
    if rivals := ranked(models):
        named = [(one.name, result, pens[one]) for one, result in rivals]
        panels.append([ranking_chart(named, [differences(one, alike) for one, _ in rivals])])
    settings, held = lab.settings, first.test_summary.n if first.test_summary else 0
    caption = (
        f"{source_of(lab)}: predicting {quoted(first.design.target)}, from {first.n_rows:,} "
        f"training rows, with {held:,} ({number(100 * settings.test_share)}%) held out. "
        f"{min(settings.folds, first.n_rows)} folds, seed {settings.seed}, split "
        f"{'as scikit-learn' if settings.split == 'sklearn' else 'by the lab'}."
    )
    if len(alike) < len(models):
        caption += f" That describes {alike[0].name.lower()}, and those ranked with it."
    table = at_a_glance(models)
    sentence = f"{on_comparison(models)} {note}".strip()
    return Picture(Show(panels).to_json(), sentence, table, caption=caption, gist=sentence)
