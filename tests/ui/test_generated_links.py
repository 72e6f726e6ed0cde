"""Seeded links and lessons with extreme values, under caps on memory and work."""

import base64
import os
import random
import tracemalloc
import zlib
from dataclasses import replace
from urllib.parse import parse_qs, urlencode

import psutil
import pytest
import tomli_w

from gd_core import DataError
from gd_core.methods import METHODS, Method
from gd_core.running import execute
from gd_ui.lessons.lesson_file import CHARTS, built_in, lesson_text, read_lesson, unpacked
from gd_ui.resources import shared_results
from gd_ui.resources.heavy_jobs import MOST_SECONDS
from gd_ui.session.settings import SOURCES
from tests.apps import every_view, open_app, words

LINKS = int(os.environ.get("GD_LINKS", 60))
SLOWER = 100  # the lab is told that steps cost this many times more, so that the test is quick
TINY = [5e-324, 1e-320, 1e-300]
VALUES = {
    "data": SOURCES[:-1],
    "rows": [3, 4, 50, 20_000],
    "columns": [1, 3, 40],
    "noise": [0, 2, *TINY],
    "ratio": [1, 1e6],
    "offset": [0, 100, *TINY],
    "correlation": [0, 0.9999, *TINY],
    "outliers": [0.2, *TINY],
    "variance": [1],
    "curvature": [1, *TINY],
    "table": ["x y\n1 2", "x y\n1 1\n1 1", "x y\n1e69 1\n-1e69 2\n0 1e69", "x y\n0 0\n1e-69 1e-69"],
    "features": [["x", "x^100"], ["x1^9", "log(x2)"], ["size", "(size-2000)^2"], [""]],
    "test_share": [0.01, 0.5, 0.9, *TINY],
    "scaling": ["none", "minmax", "mean"],
    "intercept": [0],
    "cost": ["mse", "half-sse"],
    "ridge": [1e-30, 1, 1e4, 1e70, *TINY],
    "alpha": [1e-200, 1e-9, 0.5, 1, 2, 50, 1e150],
    "decay": [1e-6, 3, 1e12],
    "method": list(METHODS),
    "batch_size": [1, 7, 1_000_000],
    "momentum": [0, 0.999, *TINY],
    "start": ["random", "1e70,1e70,-1e70", "5e-324,0,0", "1,2"],
    "stop": ["parameters", "each-parameter", "cost", "iterations"],
    "tol": [1e-100, 1e100],
    "max_iter": [0, 1, 1_000_000],
    "iteration": [2, 1_000_000],
    "alphas": ["1e-200,1e150", "1,1,1,2,3,4,5,6"],
    "axes": ["directions", "0,1", "500,2"],
    "stage": [7, 8],
    "decimals": [0, 10],
}
ONCE_WRONG = [
    "step_by_step?iteration=1000000&method=stochastic&decay=3&ridge=1",
    "step_by_step?iteration=1000000&method=momentum&decay=3&data=houses",
    "overfitting?ridge=1e-320&data=collinear",
]


@pytest.fixture
def seconds_of_work(monkeypatch):
    """What each loop costs by the lab's own price list. Memory may grow by 600 MB at most."""
    resource = pytest.importorskip("resource")
    iterations_in, loop, spent = Method.iterations_in, execute.run_the_loop, []
    monkeypatch.setattr(Method, "iterations_in", lambda *given: iterations_in(*given) // SLOWER + 1)

    def counted(plan, problem, *more):
        run = loop(plan, problem, *more)
        spent.append(run.iterations / run.method.iterations_in(problem, 1))
        return run

    monkeypatch.setattr(execute, "run_the_loop", counted)
    before = resource.getrlimit(resource.RLIMIT_DATA)
    cap = psutil.Process().memory_info().data + 600 * 2**20
    resource.setrlimit(resource.RLIMIT_DATA, (cap, before[1]))
    yield spent
    resource.setrlimit(resource.RLIMIT_DATA, before)
    shared_results.forget()  # its runs were cut short


def generated(chance):
    page, view = chance.choice(list(every_view()))
    names = chance.sample(sorted(VALUES), chance.randint(1, 8))
    return page, urlencode(view | {name: chance.choice(VALUES[name]) for name in names}, doseq=True)


def pack(text):
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


@pytest.mark.parametrize(
    "link", [*ONCE_WRONG, *("?".join(generated(random.Random(seed))) for seed in range(LINKS))]
)
def test_a_link_opens_within_its_bounds(link, seconds_of_work):
    page, query = link.split("?")
    text = words(open_app(page, **parse_qs(query, keep_blank_values=True)))
    assert not {"nan", "inf"} & set(text.lower().split())
    assert sum(seconds_of_work) < 1.45 * MOST_SECONDS  # a run, and the trials for its cure


@pytest.mark.parametrize("seed", range(LINKS // 3))
def test_a_lesson_opens_within_its_bounds(seed, seconds_of_work):
    chance = random.Random(seed)
    page, link = generated(chance)
    runs = [{"link": generated(chance)[1].partition("&")[2]} for _ in range(chance.randint(1, 4))]
    scene = {"question": "?", "choices": ["a", "b"], "answer": "a", "link": link, "runs": runs}
    scene |= {"picture": chance.sample(CHARTS, 2)} if chance.random() < 0.6 else {}
    scene |= {"page": page, "reveal": "{a_needed} {a_test_if_stopped} {a_slope} {a_cost_ratio}"}
    text = tomli_w.dumps({"version": 1, "scene": [scene]})
    assert words(open_app("lessons", lesson=pack(text), reveal=chance.randint(0, 1)))
    assert sum(seconds_of_work) < 2 * MOST_SECONDS


@pytest.mark.parametrize(
    "text",
    [
        "a" + ".a" * 29_000 + " = 1",
        "[a" + ".a" * 29_000 + "]",
        '""' + ".''" * 19_000 + " = 1",
        "x = {a" + " . a" * 14_000 + " = 1}",
        '# """\n' + "x = '\"'\na" + ".a" * 29_000 + " = 1",
        'x = """a\\""""\na' + ".a" * 29_000 + " = 1",
        "x = " + "[" * 50_000,
        'x = "' + '\\"' * 29_000,
    ],
    ids=range(8),
)
def test_a_lesson_is_bounded_before_it_is_parsed(text):
    tracemalloc.start()
    with pytest.raises(DataError, match="not a lesson"):
        unpacked(pack(text))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20


def test_dots_in_a_lessons_words_and_tables_are_not_counted():
    table = "x y\n" + "".join(f"{n}.5 {n % 7}.25\n" for n in range(1500))
    scenes = (replace(built_in()[0], table=table),) * 40
    assert read_lesson(lesson_text(scenes).encode()) == scenes


def test_a_damaged_lesson_is_refused_or_read():
    chance, whole, refused = random.Random(0), lesson_text(built_in()[:3]), 0
    for _ in range(300):
        at, piece = (
            chance.randrange(len(whole)),
            chance.choice([*"[]{}\"'=.,#\n", "1e999", "[[scene]]"]),
        )
        try:
            read_lesson((whole[:at] + piece + whole[at + chance.randrange(3) :]).encode())
        except DataError:
            refused += 1
    assert 50 < refused < 300
