import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from gd_ui.resources import shared_results
from gd_ui.resources.gate import Gate
from gd_ui.resources.visit import ServerFull
from gd_ui.session import sources
from gd_ui.session.settings import DEFAULTS
from tests.apps import open_app, words
from tests.driving import ROOT
from tests.every_job import table


def gate_with(free):
    return Gate(lambda megabytes: megabytes <= free, lambda: None)


class Held:
    """A job that runs until it is let go."""

    def __init__(self, gate, kind, megabytes):
        self.is_in, self.may_go, self.is_settled = (threading.Event() for _ in range(3))

        def work():
            with gate.admitted(kind, megabytes, self.is_settled.set):
                self.is_in.set()
                self.is_settled.set()
                self.may_go.wait(20)

        threading.Thread(target=work, daemon=True).start()
        assert self.is_settled.wait(20)


def test_an_upload_does_not_wait_for_a_marking_but_another_marking_does():
    gate = gate_with(300)
    jobs = [Held(gate, kind, 50) for kind in ("marking", "marking", "reading")]
    assert [job.is_in.is_set() for job in jobs] == [True, False, True]
    jobs[0].may_go.set()
    assert jobs[1].is_in.wait(20)


def test_a_large_job_waits_for_memory_and_small_ones_do_not_take_its_turn():
    gate = gate_with(300)
    jobs = [Held(gate, kind, size) for kind, size in (("run", 50), ("reading", 280), ("file", 50))]
    assert [job.is_in.is_set() for job in jobs] == [True, False, False]
    jobs[0].may_go.set()
    assert jobs[1].is_in.wait(20)
    assert not jobs[2].is_in.is_set()
    jobs[1].may_go.set()
    assert jobs[2].is_in.wait(20)


def test_a_job_that_cannot_fit_is_refused_and_leaves_the_gate_open():
    gate = gate_with(300)
    with pytest.raises(ServerFull), gate.admitted("reading", 301):
        pass
    with gate.admitted("reading", 10), pytest.raises(ServerFull), gate.admitted("part", 301):
        pass
    assert Held(gate, "reading", 300).is_in.is_set()


def test_a_job_that_grows_waits_for_what_others_have_reserved_and_keeps_its_new_room():
    gate = gate_with(300)
    other = Held(gate, "run", 200)
    with gate.admitted("reading", 10, other.may_go.set):
        gate.next_step(100)
        assert not other.may_go.is_set()
        gate.next_step(280)
        assert other.may_go.is_set()  # it had to wait
        late = Held(gate, "file", 50)
        assert not late.is_in.is_set()
        gate.next_step(10)
        assert late.is_in.wait(20)
        late.may_go.set()


def test_two_jobs_that_grow_do_not_wait_for_each_other():
    gate, both_in = gate_with(300), threading.Barrier(2)

    def work(kind):
        with gate.admitted(kind, 100):
            both_in.wait(20)
            gate.next_step(250)
            return gate.has_room_beside_the_jobs(300)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(work, "ab", timeout=20)) == [True, True]


def test_a_crowd_of_jobs_never_holds_more_than_there_is():
    gate, rng, held, totals = gate_with(300), np.random.default_rng(0), {}, []

    def work(number, kind, megabytes):
        with suppress(ServerFull), gate.admitted(kind, megabytes):
            held[number] = megabytes
            threading.Event().wait(0.002)
            totals.append(sum(held.copy().values()))
            del held[number]

    sizes = rng.integers(10, 330, 120).tolist()
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(work, range(120), rng.choice(list("abcde"), 120), sizes))
    assert len(totals) == sum(size <= 300 for size in sizes)
    assert max(totals) <= 300


@pytest.mark.parametrize("first_leaves", [False, True])
def test_ten_who_ask_at_once_share_one_computation(first_leaves):
    arrived, built = threading.Barrier(10), []

    def build():
        built.append(1)
        threading.Event().wait(0.2)
        if first_leaves and len(built) == 1:
            raise InterruptedError
        return [42]

    def ask(_):
        arrived.wait()
        with suppress(InterruptedError):
            return shared_results.get(("a lesson", first_leaves), build)

    with ThreadPoolExecutor(10) as pool:
        found = list(pool.map(ask, range(10)))
    assert (len(built), found.count([42])) == (1 + first_leaves, 10 - first_leaves)


def test_a_file_too_large_to_make_says_so_beside_its_button(monkeypatch):
    app = open_app("model", rows=100_000, columns=20, section="downloads")
    assert not any(button.proto.disabled for button in app.get("download_button"))
    monkeypatch.setenv("GD_MEMORY_MB", "100")
    app.run()
    refused = [one.proto.label for one in app.get("download_button") if one.proto.disabled]
    assert "Its data" in refused
    assert "NumPy script" not in refused
    assert "this server allows 50" in words(app)


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
def test_a_wide_category_stays_within_the_default_budget():
    program = """
import os, re
os.environ["GD_MEMORY_MB"] = "600"
from tests.every_job import every_job, peak_megabytes, table
for job, do in every_job(table(100_000, 2, 400, seed=1)):
    if re.search("upload|download|assumptions|^descend$", job):
        print(job, peak_megabytes(do), sep=";")
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    peaks = dict(line.split(";") for line in done.stdout.splitlines())
    files = "training-rows.csv", "predictions.csv", "report.html", "history.csv"
    assert {f"download {name}" for name in files} <= set(peaks), done.stderr
    assert max(map(float, peaks.values())) < 600, peaks


def test_a_table_is_judged_by_the_columns_that_its_categories_make():
    content = table(2_000, 2, 40).to_csv(index=False).encode()
    dataset = sources.read_dataset(content, "wide", sources.reading_of(DEFAULTS))
    assert dataset.cells_of(["x0", "x1^2", "group"]) == 2_000 * 42
