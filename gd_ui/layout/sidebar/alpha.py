"""The learning rate: typed or dragged, over a ruler of what each value does to this data."""

import contextlib
import math
from collections.abc import Callable
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.analysis.cure import round_down
from gd_core.analysis.outlook import outlook, outlooks
from gd_core.running.execute import Allowance
from gd_core.running.verdict import Outcome
from gd_core.theory.stability import CRAWL
from gd_ui import static_files
from gd_ui.layout import presenting, widgets
from gd_ui.resources.heavy_jobs import MOST_SECONDS, UNASKED_SECONDS, progress
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.settings import parse
from gd_view.charts.palette import BLUE, RED
from gd_view.wording import labels
from gd_view.wording.numbers import number

DECADES_BELOW, DECADES_ABOVE = 2.3, 0.5  # of the limit
# Round numbers, about evenly spaced on a log scale.
_DIGITS = (*range(10, 20), *range(20, 34, 2), 35, 37, 40, 43, 46, *range(50, 100, 5))
_ALLOWANCE = Allowance(UNASKED_SECONDS, MOST_SECONDS)
# A place, and what to draw in it.
Control = tuple[contextlib.AbstractContextManager[Any], Callable[[Lab], None]]


class Ruler(NamedTuple):
    stops: list[float]
    outlooks: list[Outcome]
    zones: list[tuple[str, float]]
    best: float | None


def learning_rate(lab: Lab) -> Control:
    """Draws the legend, and leaves a place above it for what shows α itself."""
    entries = "".join(
        f'<span><i class="gd-{zone}"></i>{escape(text)}</span>'
        for zone, text in _legend(lab).items()
    )
    place = st.container()
    if entries:
        st.html(f'<div class="gd-zones">{entries}</div>')
    return place, _box_and_slider


def _box_and_slider(lab: Lab) -> None:
    with st.container(key="alpha_row"):
        widgets.typed(
            "Learning rate α",
            "alpha",
            lab.alpha,
            help=(
                f"Each step is α times the gradient: {lab.symbol} ← {lab.symbol} − α∇J. Type any "
                "value, such as 9.9e-7. Past half the limit, steps cross the bottom but still "
                "close in, and the fastest α lies among those."
            ),
        )
    slider(lab)


def slider(lab: Lab, key: str = "alpha_slider") -> None:
    def released() -> None:
        with contextlib.suppress(ValueError):
            state.change(alpha=parse("alpha", str(st.session_state[key].get("alpha"))))

    ruler = lab.share("ruler", "problem", lambda: _ruler(lab), lab.plan.but(alpha=None))
    stops, seen = list(ruler.stops), list(ruler.outlooks)
    if lab.alpha not in stops:
        # The nearest stop stands for α itself, so the ruler stays put however α was set.
        nearest = int(np.argmin(abs(np.log(stops) - math.log(lab.alpha))))
        stops[nearest] = lab.alpha
        if seen:
            seen[nearest] = lab.remember(
                "outlook", "run", lambda: outlook(lab.plan, lab.problem, _ALLOWANCE)
            )
    data = {
        "alpha": lab.alpha,
        "stops": stops,
        "outlooks": _stretches(seen),
        "zones": ruler.zones,
        "best": ruler.best,
    }
    if presenting.is_held_back():
        data |= {"outlooks": [], "zones": [("unknown", 100)], "best": None}
    static_files.component("alpha_slider")(key=key, data=data, on_alpha_change=released)


def _ruler(lab: Lab) -> Ruler:
    stops, seen = _ladder(lab)
    return Ruler(stops, seen, *_zones(lab, stops))


def _ladder(lab: Lab) -> tuple[list[Any], list[Any]]:
    """The slider's stops, and the verdict that each will get if that can be known."""
    method, problem = lab.plan.method, lab.problem
    pivot = math.log10(
        method.alpha_limit(problem) or 5 * method.suggested_alpha(problem, lab.start)
    )
    powers = range(math.floor(pivot) - 4, math.floor(pivot) + 1)
    stops = [float(f"{digits}e{power}") for power in powers for digits in _DIGITS]
    stops = [stop for stop in stops if -DECADES_BELOW <= math.log10(stop) - pivot <= DECADES_ABOVE]
    if not lab.plan.is_forecastable(problem):
        return stops, []
    with progress("Trying every α…", heavy=problem.n_parameters > 100):
        return stops, outlooks(lab.plan, problem, _ALLOWANCE, stops)


def _stretches(seen: list[Outcome]) -> list[dict[str, Any]]:
    firsts = ((one, next(same)[0]) for one, same in groupby(enumerate(seen), lambda pair: pair[1]))
    return [
        {
            "from": first,
            "tone": labels.tone(outcome),
            "word": labels.verdict(outcome),
            "colour": RED if outcome.verdict is gd.Verdict.DIVERGED else BLUE,
        }
        for outcome, first in firsts
    ]


def _zones(lab: Lab, stops: list[float]) -> tuple[list[tuple[str, float]], float | None]:
    """Each zone's width and the best α's place, in percent of the ruler."""

    def place(alpha: float) -> float:
        return round(float(np.interp(alpha, stops, np.linspace(0, 100, len(stops)))), 2)

    limit, best = lab.plan.alpha_limit(lab.problem), None
    ends = {"smooth": limit, "diverges": math.inf} if limit else {"unknown": math.inf}
    if limit and lab.plan.is_forecastable(lab.problem):
        found = gd.stability(lab.problem)
        early = {"crawls": _crawl(found), "smooth": found.alpha_overshoot}
        ends, best = early | {"overshoots": limit, "diverges": math.inf}, place(found.alpha_best)
    return list(
        zip(ends, np.diff([0, *map(place, ends.values())]).round(2).tolist(), strict=True)
    ), best


def _crawl(found: gd.Stability) -> float:
    return round_down(CRAWL * found.alpha_limit, 1)


def _legend(lab: Lab) -> dict[str, str]:
    limit = lab.plan.alpha_limit(lab.problem)
    if not (limit and lab.plan.is_forecastable(lab.problem)):
        return {"diverges": f"diverges > {number(limit)}"} if limit else {}
    found = gd.stability(lab.problem)
    is_at_the_edge = found.alpha_best > 0.9 * limit
    return {
        "crawls": f"crawls < {number(_crawl(found))}",
        "overshoots": f"zigzags > {number(found.alpha_overshoot)}",
        "best": "fastest: near limit"
        if is_at_the_edge
        else f"fastest ≈ {number(found.alpha_best)}",
        "diverges": f"diverges > {number(limit)}",
    }
