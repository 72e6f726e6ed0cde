"""The learning rate: typed or dragged, over a ruler of what each value does to this data."""

import math
from html import escape

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.analysis.cure import round_down
from gd_core.methods import METHODS
from gd_ui.layout import widgets
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_view.wording.numbers import exact, number

STOPS = 60
DECADES_BELOW, DECADES_ABOVE = 2.3, 0.5  # of the limit
CRAWL = 0.02  # of the limit: below it even the steepest direction takes hundreds of steps


def learning_rate(lab: Lab) -> None:
    method, problem = lab.plan.how, lab.problem
    with st.container(key="alpha_row"):
        widgets.typed(
            "Learning rate α",
            "alpha",
            lab.alpha,
            help=(
                f"Each step is α times the slope: {lab.symbol} ← {lab.symbol} − α∇J. Type any "
                "value, such as 9.9e-7."
            ),
        )
    slider(lab)
    if method.is_batch(problem):
        st.html(_batch_ruler(gd.stability(problem)))
    elif limit := method.alpha_limit(problem):
        legend = {"diverges": f"> {number(limit)}"}
        st.html(_ruler(limit, {"smooth": limit, "diverges": math.inf}, legend))


def slider(lab: Lab, key: str = "alpha_slider") -> None:
    method = lab.plan.how
    pivot = method.alpha_limit(lab.problem) or 5 * method.suggested_alpha(lab.problem, lab.start)
    ladder = pivot * np.logspace(-DECADES_BELOW, DECADES_ABOVE, STOPS)
    options = [float(f"{value:.2g}") for value in ladder]
    # The nearest stop stands for α itself, so the ruler stays put however α was set.
    options[int(np.argmin(abs(np.log(options) - math.log(lab.alpha))))] = lab.alpha
    st.select_slider(
        "Learning rate α, on a log scale",
        options,
        format_func=exact,
        label_visibility="collapsed",
        **widgets.bound("alpha", lab.alpha, key=key),
    )


def keep_alpha_for(lab: Lab, method: str) -> None:
    """Where α is a distance, as Adam's is, no α carries over to or from the method."""
    is_comparable = not any(METHODS[name].rescales_steps for name in (method, lab.settings.method))
    state.change(method=method, alpha=lab.settings.alpha if is_comparable else None)


def _batch_ruler(found: gd.Stability) -> str:
    limit, crawl = found.alpha_limit, round_down(CRAWL * found.alpha_limit, 1)
    zones = {
        "crawls": crawl,
        "smooth": found.alpha_overshoot,
        "overshoots": limit,
        "diverges": math.inf,
    }
    best = number(found.alpha_best)
    legend = {
        "crawls": f"< {number(crawl)}",
        "best": f"≈ {best}" if best != number(limit) else "at the edge",
        "overshoots": f"> {number(found.alpha_overshoot)}",
        "diverges": f"> {number(limit)}",
    }
    return _ruler(limit, zones, legend, found.alpha_best)


def _ruler(
    limit: float, zone_ends: dict[str, float], legend: dict[str, str], best: float | None = None
) -> str:
    def place(alpha: float) -> float:
        share = (math.log10(alpha / limit) + DECADES_BELOW) / (DECADES_BELOW + DECADES_ABOVE)
        return 100 * min(share, 1)

    widths = np.diff([0, *map(place, zone_ends.values())])
    bar = "".join(
        f'<i class="gd-{zone}" style="width:{width:.2f}%"></i>'
        for zone, width in zip(zone_ends, widths, strict=True)
    )
    if best:
        bar += f'<i class="gd-best" style="left:{place(best):.2f}%"></i>'
    entries = "".join(
        f'<span><i class="gd-{zone}"></i>{zone} {escape(text)}</span>'
        for zone, text in legend.items()
    )
    return f'<div class="gd-ruler">{bar}</div><div class="gd-zones">{entries}</div>'
