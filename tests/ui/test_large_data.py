import subprocess
import sys

import pytest

from gd_core.problem.rows import Rows
from tests.apps import open_app, shows
from tests.driving import ROOT


@pytest.mark.parametrize("page", ["descend", "learning_rate", "scaling", "model"])
def test_changing_the_run_never_reads_the_rows_again(page, monkeypatch):
    app = open_app(page, rows=100_000, columns=6)
    read = []
    take = Rows.take
    monkeypatch.setattr(Rows, "take", lambda rows, *which: read.append(which) or take(rows, *which))
    for change in ({"alpha": 0.3}, {"scaling": "mean"}, {"start": "random"}, {"stop": "cost"}):
        app.session_state["workspace"].change(**change)
        app.run()
    assert shows(app)
    assert not read


def test_a_chart_of_a_sample_says_so():
    (show,) = shows(open_app(rows=100_000))
    assert "A sample: 100 of 100,000 rows" in show["panels"][2]["views"][0]["note"]


def test_the_home_page_imports_no_library_that_it_does_not_use():
    program = "from tests.apps import open_app; import sys; open_app(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "gd_ui.shell.app" in loaded
    heavy = {
        "chardet",
        "clevercsv",
        "python_calamine",
        "dask",
        "segno",
        "latex2mathml",
        "scipy.stats",
    }
    assert not loaded & heavy
