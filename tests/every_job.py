"""Every view and download on an uploaded table, for a benchmark and a test of memory."""

import re
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import streamlit as st

from gd_ui.session.sources import UPLOAD_SLOT
from tests.apps import every_view, open_app, upload, words


def table(rows, numbers, levels=0, seed=0):
    """Overlapping features in unequal units, a slight bend, and perhaps a category."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, numbers)) + 0.7 * rng.standard_normal((rows, 1))
    y = x @ rng.standard_normal(numbers) + 0.2 * x[:, 0] ** 2 + rng.standard_normal(rows)
    frame = pd.DataFrame((x + 5) * 10 ** rng.uniform(0, 2, numbers)).add_prefix("x")
    if levels:
        group = rng.integers(levels, size=rows)
        frame["group"] = [f"g{level}" for level in group]
        y += rng.standard_normal(levels)[group]
    return frame.assign(y=y).round(3)


def every_job(frame):
    """Each job's name, and what does it. A view starts from the table alone, with no results."""
    app = open_app()
    content = frame.to_csv(index=False).encode()
    yield "upload", lambda: upload(app, "table.csv", content)
    visit, link = app.session_state["visit"], dict(app.query_params)
    link |= {"target": "y", "features": list(frame.columns[:-1])}
    link.pop("alpha", None)
    kept = [f"1:alpha={k}e-5&max_iter=1000000&stop=iterations&decay=1e9" for k in range(1, 9)]
    for page, more in [*every_view(), ("model", {"tab": "compare", "kept": kept})]:
        offered = {}

        def show(page=page, more=more, offered=offered):
            visit.forget_results(but=UPLOAD_SLOT)
            with patch.object(st, "download_button", _noting(offered)):
                return words(open_app(page, visit, **link | more))

        yield " ".join([page, *(k if k == "kept" else f"{k}={v}" for k, v in more.items())]), show
        yield from ((f"download {name}", make) for name, make in offered.items())


def peak_megabytes(do):
    """The most memory that the whole process holds meanwhile. It needs Linux."""
    Path("/proc/self/clear_refs").write_text("5")
    do()
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _noting(offered):
    def button(label, make, name, *more, disabled=False, **options):
        if not disabled:
            offered[name] = make

    return button
