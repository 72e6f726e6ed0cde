"""The algorithm on one screen: its code, its numbers and its sums, held to a plain loop."""

import html
import re
from itertools import cycle, islice

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from gd_core.data.reader.typed_text import with_fractions_worked_out
from gd_core.methods import make_method
from gd_core.running.plan import Plan
from gd_core.teaching.worked import worked_steps
from gd_view.documents.script import numpy_script
from gd_view.documents.solution import worked_solution
from gd_view.worked.chain_rule import count_of_reasons, reasons
from gd_view.worked.loop import loop_lines
from gd_view.worked.notation import Notation
from gd_view.worked.numbers import numbers_sheet
from gd_view.worked.steps import Beat, steps_markup
from tests.apps import open_app, settings_of, sheets, sum_of, upload, value, words
from tests.tables import EXAM, problem_of

QUESTION = {"data": "typed", "scaling": "none", "alpha": 0.01}
FACTORS = {"half-mse": (1, True), "mse": (2, True), "half-sse": (1, False), "sse": (2, False)}


def text_of(markup):
    return html.unescape(re.sub("<[^>]+>", "", markup))


def cells_of(sheet):
    found = re.findall(r'data-cell="(.*?)"[^>]*>(.*?)<', sheet["markup"])
    return {cell: value(text) for cell, text in found}


def worked_out(markup):
    """The value of a sum as it is printed."""
    markup = re.sub(
        r'gd-fraction"><span>(.*?)</span><span.*?</span><span>(.*?)</span>', r">((\1)/(\2))", markup
    )
    sides = re.split("[=≈←]", text_of(markup).translate(str.maketrans("−×", "-*")))
    code = [re.sub(r"([\d)]) \(", r"\1*(", side.replace("²", "**2")) for side in sides]
    return [eval(side.strip()) for side in code if not re.search(r"[^\W\de]|e[\di]|^e", side)]


def random_case(seed):
    draw = np.random.default_rng(seed)
    rows, features = int(draw.integers(3, 8)), int(draw.integers(1, 9))
    table = draw.integers(-9, 10, (rows, features + 1)) + np.arange(rows)[:, None] / 8
    frame = pd.DataFrame(table, columns=[*(f"f{j}" for j in range(features)), "y"])
    options = {"cost": list(FACTORS)[seed % 4], "intercept": bool(draw.integers(3))}
    problem = problem_of(frame, scaling="none", ridge=float(draw.choice([0, 1.5])), **options)
    name = str(draw.choice(["batch", "stochastic", "minibatch", "momentum"]))
    start = tuple(draw.integers(-2, 3, problem.n_parameters) * float(draw.integers(2)))
    method = make_method(name, batch_size=2, momentum=0.5)
    plan = Plan(method, False, 0.001, [None, 3.0][draw.integers(2)], start, "iterations")
    X = np.c_[np.ones((rows, int(problem.intercept))), table[:, :-1]]
    size = {"stochastic": 1, "minibatch": 2}.get(name, rows)
    batches = [list(range(rows))[first : first + size] for first in range(0, rows, size)]
    return problem, plan, X, table[:, -1], batches, 0.5 * (name == "momentum")


def plain_iterations(problem, plan, X, y, batches, mu, count):
    """The last one's numbers, by the names of their cells."""
    beta, columns = list(plan.start), range(X.shape[1])
    velocity, (twice, is_mean) = [0.0] * len(beta), FACTORS[problem.cost]
    for t, rows in enumerate(islice(cycle(batches), count)):
        factor = twice / (len(rows) if is_mean else 1)
        ridge = [problem.ridge * len(rows) / len(y) * (j >= problem.intercept) for j in columns]
        found = {"beta": beta}
        found["prediction"] = [sum(X[i, j] * beta[j] for j in columns) for i in rows]
        errors = found["error"] = [p - y[i] for p, i in zip(found["prediction"], rows, strict=True)]
        found["sum"] = [
            sum(X[i, j] * e for i, e in zip(rows, errors, strict=True)) for j in columns
        ]
        found["gradient"] = [factor * (found["sum"][j] + ridge[j] * beta[j]) for j in columns]
        squares = sum(e * e for e in errors) + sum(ridge[j] * beta[j] ** 2 for j in columns)
        velocity = [mu * velocity[j] + found["gradient"][j] for j in columns]
        alpha = plan.alpha / (1 + t / plan.decay) if plan.decay else plan.alpha
        beta = found["next"] = [beta[j] - alpha * velocity[j] for j in columns]
    cells = {f"{kind}-{k}": one for kind, values in found.items() for k, one in enumerate(values)}
    return cells | {"cost": factor * squares / 2}


def test_the_loop_of_the_lecture():
    assert [line.indented for line in loop_lines(problem_of(EXAM), Plan())] == [
        "beta = np.zeros(X.shape[1])",
        "for t in range(iterations):",
        "    y_hat = X @ beta",
        "    errors = y_hat - y",
        "    gradient = X.T @ errors / n",
        "    beta = beta - alpha * gradient",
    ]


@pytest.mark.parametrize("seed", range(40))
def test_numbers_sums_and_code_agree_with_a_plain_loop(seed, capsys):
    problem, plan, *rest = random_case(seed)
    symbol, count = ["beta", "theta", "wb"][seed % 3], 1 + seed % 5
    expected, hers = plain_iterations(problem, plan, *rest, count), Notation(problem, symbol, 9)
    *_, step = islice(worked_steps(plan, problem), count)
    sheet = numbers_sheet(hers, step, Beat.REPEAT)
    shown = cells_of(sheet)
    assert {cell: shown[cell] for cell in expected} == pytest.approx(expected, abs=1e-7)
    for cell, number in shown.items():
        sides = worked_out(sheet["sums"][cell]["markup"].partition("</p>")[2])
        assert len(sides) >= 1 + (not cell.startswith(("x-", "y-", "beta-"))), cell
        assert sides == pytest.approx([number] * len(sides), rel=1e-5, abs=1e-5), cell
        assert set(sheet["sums"][cell]["parts"]) <= set(shown)

    script = numpy_script(gd.Run(problem, plan, np.array([0, count]), *_ends(step)), symbol)
    on_screen = re.findall("<code>(.*?)</code>", steps_markup(hers, plan, Beat.START, False))
    loop = "".join(f"    {text_of(line)}\n" for line in on_screen)
    assert script.index(loop) < script.index("data = ")
    exec(script, names := {})
    beta = names[{"wb": "w"}.get(symbol, symbol)]
    np.testing.assert_allclose(beta, [expected[f"next-{j}"] for j in range(len(beta))], atol=1e-12)


def _ends(step):
    return np.array([step.cost, step.next_cost]), np.array([step.beta, step.next_beta]), "exhausted"


@pytest.mark.parametrize("seed", range(12))
def test_the_chain_rule_arrives_at_the_gradient(seed):
    problem, plan, X, y, *_ = random_case(seed)
    expected = plain_iterations(problem, plan, X, y, [range(len(y))], 0, 1)
    lines = reasons(Notation(problem, "beta", 9), np.array(plan.start))
    assert len(lines) == count_of_reasons(bool(problem.ridge))
    slope = expected[f"gradient-{int(problem.intercept)}"]
    for line in lines[-3:-1]:
        assert value(text_of(line.numbers).split()[-1]) == pytest.approx(slope, abs=1e-6)
    for line in (lines[0], lines[2], lines[3], lines[-2]):
        first, last = worked_out(line.numbers)
        assert first == pytest.approx(last, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize(
    ("link", "formulas"),
    [
        ({}, ["ŷ = Xβ", "J = 1 over 2n eTe", "∇J = 1 over n XTe", "β ← β − α ∇J"]),
        ({"cost": "sse"}, ["J = eTe", "∇J = 2 XTe"]),
        ({"cost": "half-sse", "ridge": 2}, ["∇J = XTe + λ Dβ", "X.T @ errors + penalty"]),
        ({"method": "minibatch", "batch_size": 2}, ["∇J = 1 over m XTe", "/ len(rows)"]),
        ({"method": "momentum", "decay": 2}, ["v ← μv + ∇J", "α = α0 / (1 + t/τ)", "β − α v"]),
        ({"form": "sums", "intercept": 0}, ["ŷi = β1xi1 + β2xi2", "∂J/∂βj = 1 over n Σi xijei"]),
        ({"form": "sums", "symbol": "wb"}, ["ŷi = b + w1xi1", "∂J/∂b = 1 over n Σi ei", "X @ w"]),
        ({"method": "adam", "present": 1}, ["Adam is not worked by hand", "β ← β − α ∇J"]),
    ],
)
def test_the_formulas_follow_her_settings(link, formulas):
    shown = words(open_app("step_by_step", **QUESTION, **link))
    assert [formula for formula in formulas if formula not in shown] == []


def test_each_stage_adds_its_numbers_and_no_later_ones():
    app, seen = open_app("step_by_step"), set()
    for new in ("x y beta", "prediction", "error", "cost", "sum", "gradient", "next", ""):
        seen |= set(new.split())
        assert {cell.split("-")[0] for cell in sheets(app)[0]["sums"] if cell} == seen
        assert {cell.split("-")[0] for cell in cells_of(sheets(app)[0])} == seen
        app.button(key="next").click().run()
    assert (settings_of(app).iteration, settings_of(app).stage) == (2, 2)
    app.button(key="back").click().run()
    assert (settings_of(app).iteration, settings_of(app).stage) == (1, 8)


@pytest.mark.parametrize("link", [{"section": "derivation"}, {"view": "derivation"}])
def test_the_clicker_reveals_the_derivation_that_a_released_link_opens(link):
    app = open_app("step_by_step", **link, present=1)
    assert settings_of(app).tab == "derivation"
    assert "chain rule" not in words(app)
    for _ in range(3):
        app.button(key="next").click().run()
    assert "chain rule" in words(app)
    assert "ignored" not in words(app)


@pytest.mark.parametrize("features", [5, 8, 9])
def test_eight_features_are_shown_and_any_more_are_marked(features):
    app = open_app("step_by_step", data="houses", columns=features, stage=8)
    cells = cells_of(sheets(app)[0])
    assert sum(cell.startswith("next-") for cell in cells) == 1 + min(features, 8)
    assert ("1 more" in words(app), "β₈ ⋯ J" in words(app)) == (features > 8,) * 2
    table = np.random.default_rng(0).normal(size=(12, features + 1))
    problem = problem_of(pd.DataFrame(table).add_prefix("c"))
    page = worked_solution(
        Notation(problem, "beta", 4), Plan(), next(worked_steps(Plan(), problem))
    )
    assert f"is “c{min(features, 8) - 1}”" in text_of(page).replace("\u2068", "").replace(
        "\u2069", ""
    )
    assert ("Not written out" in page.partition("The normal equation")[0]) == (features > 8)


@pytest.mark.parametrize("tab", ["iteration", "derivation"])
def test_a_columns_name_stays_text(tab):
    table = '<img src=x>,"a""><u>",<s>y\n1,2,6\n2,1,5\n3,3,10'
    app = open_app("step_by_step", **QUESTION, table=table, tab=tab, stage=8)
    markup = str(sheets(app)) + "".join(node.proto.body for node in app.get("html"))
    assert "&lt;img" in markup
    assert not re.search("<img|<u>|<s>", markup)


@pytest.mark.parametrize(
    ("table", "xs"),
    [
        ("x y\n1/2 1\n-3/4 2\n9/8 1/3", [0.5, -0.75, 1.125]),
        ("x,y\n1/2,1\n−3/4,2\n4/2,1/3", [0.5, -0.75, 2]),
        ("x;y\n9/8;1,5\n2,5;2\n1/4;3", [1.125, 2.5, 0.25]),
        ("x = [1/2, 3/2, 2]\ny = [1, 2, 4]", [0.5, 1.5, 2]),
    ],
)
def test_a_typed_table_takes_fractions(table, xs):
    cells = cells_of(sheets(open_app("step_by_step", **QUESTION, table=table))[0])
    assert [cells[f"x-{i}-1"] for i in range(3)] == xs


@pytest.mark.parametrize("cell", ["1/2/2020", "01/02", "3/2024", "7 / 10", "1/0", "1.5/2", "a1/2"])
def test_what_only_looks_like_a_fraction_is_left_alone(cell):
    assert with_fractions_worked_out(f"x\t{cell}\n") == f"x\t{cell}\n"


def test_in_an_upload_a_mark_out_of_ten_is_still_a_mark():
    app = open_app("step_by_step")
    upload(app, "marks.csv", b"mark,y\n7/10,1\n3/10,2\n9/10,4\n5/10,3\n")
    assert "(7 − 6)" in sum_of(app, "x-0-1")


@pytest.mark.parametrize("tab", ["iteration", "derivation"])
@pytest.mark.parametrize(
    "link",
    [
        {"alpha": 50, "iteration": 4},
        {"alpha": 1e-200, "iteration": 300, "decimals": 0},
        {"start": "1e70,1e70,-1e70", "decimals": 10},
        {"table": "x y\n0 0\n0 0", "intercept": 0},
        {"table": "x y\n1e55 1e55\n2e55 1", "alpha": 1e-120},
        {"table": "x y\n1 -2\n2 -4", "ridge": 1e30, "alpha": 1e-31, "method": "stochastic"},
    ],
    ids=str,
)
def test_extreme_numbers_are_still_written_down(link, tab):
    app = open_app("step_by_step", **QUESTION | link, tab=tab, stage=8)
    assert not re.search(r"\b(nan|inf)\b", words(app) + str(sheets(app)))


def test_past_a_blow_up_one_press_of_back_returns_to_the_last_iteration():
    app = open_app("step_by_step", data="typed", scaling="none", alpha=10, stage=8, iteration=9)
    for _ in range(3):
        app.button(key="next").click().run()
    assert "iteration 9 is the last" in words(app)
    assert sheets(app.button(key="back").click().run())
    assert (settings_of(app).iteration, settings_of(app).stage) == (9, 8)


def test_the_check_without_calculus_comes_out_on_a_calculator():
    line = re.findall(
        "<li.*?</li>",
        "".join(n.proto.body for n in open_app("step_by_step", tab="derivation").get("html")),
        re.S,
    )[-2]
    shown = re.sub("<.*?>", " ", line.rpartition("<p")[2]).replace("−", "-")
    above, below, width, slope = map(float, re.findall(r"-?\d+\.\d+", shown))
    assert (above - below) / width == pytest.approx(slope, abs=1e-6)
