import csv
import io
import re
import subprocess
import sys
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.problem.predictions import predict_rows
from gd_core.running.plan import Plan
from gd_core.teaching.worked import worked_steps
from gd_view.documents.csv_text import to_csv
from gd_view.documents.script import DATA_FILE, numpy_script
from gd_view.documents.solution import worked_solution
from gd_view.documents.spreadsheet import history_csv, training_csv, with_predictions
from gd_view.worked.tex import Tex
from tests.every_job import table
from tests.tables import EXAM, problem_of, random_frame

AWKWARD = ['"""\nimport os', "=1+1 {x}\\", "@temp °C'", "+y"]


@pytest.mark.parametrize(
    ("rows", "options", "settings"),
    [
        (20, {}, {}),
        (2000, {"scaling": "minmax", "test_share": 0.2}, {"max_iter": 50}),
        (20, {"scaling": "none", "cost": "mse"}, {"alpha": 5.0}),
        (20, {"scaling": "mean", "intercept": False}, {"start": "random", "stop": "cost"}),
        (20, {"ddof": 1, "cost": "half-sse"}, {"method": "minibatch", "batch_size": 6, "seed": 4}),
        (20, {}, {"method": "stochastic", "max_iter": 70}),
        (20, {}, {"method": "momentum", "momentum": 0.7}),
        (20, {"ridge": 4}, {"method": "minibatch", "batch_size": 6, "shuffle": False, "decay": 9}),
        (
            20,
            {"ridge": 0.5, "intercept": False, "cost": "mse"},
            {"method": "momentum", "decay": 50},
        ),
        (20, {}, {"method": "adam", "max_iter": 80}),
    ],
)
def test_the_script_reproduces_the_run(tmp_path, rows, options, settings):
    problem = problem_of(random_frame(2, n=rows).set_axis(AWKWARD, axis=1), **options)
    run = gd.descend(problem, **settings)
    (tmp_path / "descent.py").write_text(numpy_script(run), encoding="utf-8")
    (tmp_path / DATA_FILE).write_bytes(training_csv(problem))
    done = subprocess.run(
        [sys.executable, "descent.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    printed = [float(line.split()[-1]) for line in done.stdout.splitlines()]
    np.testing.assert_allclose(printed, [run.costs[-1], run.model.intercept, *run.model.coef], 1e-8)


def cells(content, delimiter=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))


def test_users_text_cannot_become_a_formula_and_numbers_stay_numbers():
    frame = random_frame(0, n=4).set_axis(AWKWARD, axis=1)
    problem = problem_of(frame)
    run = gd.descend(problem, max_iter=3)
    frame["note"] = ["=cmd()", " -2+3", "\t@x", "a;=1"]
    found = predict_rows(problem, run.model, frame)
    predictions = cells(to_csv(with_predictions(run, found, frame, None)))
    assert predictions[0][1:4] == ["'=1+1 {x}\\", "'@temp °C'", "'+y"]
    assert [row[4][0] for row in predictions[1:4]] == ["'"] * 3
    assert predictions[4][4] == "a;'=1"
    np.testing.assert_array_equal([float(row[0]) for row in predictions[1:]], frame.iloc[:, 0])
    header, *history = cells(history_csv(run))
    assert not any(name.startswith(tuple("=+-@")) for name in header)
    np.testing.assert_array_equal(np.array(history, float), np.c_[run.steps, run.costs, run.betas])


def test_the_worked_solution_has_the_exams_answers():
    problem = problem_of(EXAM.rename(columns={"x1": "<b>x</b>"}), scaling="none")
    plan = Plan(alpha=0.01)
    _, second = islice(worked_steps(plan, problem), 2)
    page = worked_solution(Tex(problem, "theta", 6), plan, second)
    for answer in ("0.153333", "0.156667", "0.1331", "0.291322", "0.297978", "26.833333"):
        assert f"<mn>{answer}</mn>" in page
    assert "θ₁" in page
    assert "<b>" not in page
    assert not re.findall(r"\\[a-z]+", page), "a TeX command was left as text"


WORDS = st.text('ab =+-@;,"\t\n1.＝é', max_size=6)


@given(st.lists(st.tuples(st.floats(allow_infinity=False), st.integers(-9, 9), st.none() | WORDS)))
@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ",")])
def test_any_table_is_read_back_as_it_was_but_for_guarding_quotes(separator, decimal, rows):
    frame = pd.DataFrame(rows, columns=["a", "b", "c"]).astype({"a": float, "b": int, "c": "str"})
    like = SimpleNamespace(separator=separator, decimal=decimal)
    header, *found = cells(to_csv(frame, like), separator)
    assert (header, len(found)) == (["a", "b", "c"], len(rows))
    for (a, b, c), (number, whole, word) in zip(found, rows, strict=True):
        np.testing.assert_equal(float(a.replace(decimal, ".") or "nan"), number)
        assert (int(b), c.replace("'", "")) == (whole, word or "")
        assert not re.search(r"(^|[;\t\n])[\s\"]*[=@＝]", c)


def test_the_scripts_data_has_an_indicator_for_each_level_but_the_first():
    frame = table(5_000, 2, 90)
    found = pd.read_csv(io.BytesIO(training_csv(problem_of(frame))))
    expected = pd.get_dummies(frame, prefix_sep="=", dtype=int).drop(columns="group=g0")
    pd.testing.assert_frame_equal(found, expected, check_like=True)
