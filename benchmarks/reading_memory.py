"""The memory that files take to read, on Linux: python -m benchmarks.reading_memory [WORD]

Each file is read in a process of its own that is as large as a default server at rest.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from benchmarks import costly_files
from gd_core import DataError, read_table
from gd_core.data.limits import Limits
from gd_ui.resources import memory, reading_turn
from gd_ui.resources.visit import Upload, Visit
from gd_ui.session import sources
from gd_ui.session.settings import Settings

AT_REST = 230  # MB
ROOT = Path(__file__).parents[1]


def in_a_process(task: str, *arguments: object) -> Any:
    """What one of the functions here returns. It gets its arguments as text."""
    call = f"import sys, benchmarks.reading_memory as m; m.run(m.{task}, *sys.argv[1:])"
    command = [sys.executable, "-c", call, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-3_000:]
    return json.loads(done.stdout)


def run(task: Callable[..., object], *arguments: str) -> None:
    memory.keep_the_allocator_lean()
    st.config.set_option("server.maxUploadSize", 30)
    at_rest = b"." * int(max(AT_REST - _megabytes("VmRSS"), 0) * 2**20)
    print(json.dumps(task(*arguments)))
    del at_rest


def _megabytes(name: str) -> float:
    return int(re.findall(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _peak() -> float:
    """Since the last call. It is what ru_maxrss reports, but can be reset."""
    peak = _megabytes("VmHWM")
    Path("/proc/self/clear_refs").write_text("5")
    return peak


def _outcome(read: Callable[[], Any]) -> str:
    try:
        read()
    except DataError as error:
        return str(error)
    return "read"


def _visitor(content: bytes) -> tuple[Settings, Visit]:
    return Settings(data="upload", digest="0"), Visit({"0": Upload("file", content, "0")})


def alone(path: str) -> dict[str, Any]:
    """One visitor loads the file, and then has it read as written, as for a download."""
    settings, visit = _visitor(Path(path).read_bytes())
    start, before, _ = time.perf_counter(), _megabytes("VmRSS"), _peak()
    found: dict[str, Any] = {"outcome": _outcome(lambda: sources.load(settings, visit))}
    found |= {"seconds": time.perf_counter() - start, "held": _megabytes("VmRSS") - before}
    found["peak"] = _peak()
    found["again"] = _outcome(sources.cells_as_written(settings, visit))
    return found | {"second peak": _peak()}


def together(*paths: str) -> dict[str, Any]:
    """A visitor for each file, all at once. They keep their tables."""
    visitors = [_visitor(Path(path).read_bytes()) for path in paths]
    with ThreadPoolExecutor(len(visitors)) as pool:
        outcomes = list(pool.map(_outcome, [partial(sources.load, *one) for one in visitors]))
    return {"outcomes": outcomes, "peak": _peak()}


def excesses(megabytes: str, *paths: str) -> list[tuple[str, float]]:
    """For each file, its outcome and the most MB by which a step took more than it had reserved."""
    for save in (costly_files.csv, costly_files.parquet, costly_files.xlsx):  # loads the libraries
        read_table(save(costly_files.table("nw$", 900)), keep_written=True)
    allowed, excess, found = 0.0, 0.0, []

    def make_room(more: float) -> None:
        nonlocal allowed, excess
        excess = max(excess, _peak() - allowed)
        allowed = _megabytes("VmRSS") + more

    for path in paths:
        read = partial(read_table, Path(path).read_bytes(), keep_written=True)
        memory.give_back()
        make_room(0)
        excess = 0.0
        outcome = _outcome(partial(read, limits=Limits(int(megabytes), make_room)))
        make_room(0)
        found.append((outcome, excess))
    return found


def main(word: str = "") -> int:
    cells, failures = Limits(30).cells, 0
    full = costly_files.full_tables(cells)
    print("file: seconds, the process's peak, the same read as written, held afterwards, excess")
    with tempfile.TemporaryDirectory() as folder:
        for name, make in (full | costly_files.swelling_files(cells)).items():
            if word not in name:
                continue
            (path := Path(folder) / "file").write_bytes(make())
            one, ((_, excess),) = in_a_process("alone", path), in_a_process("excesses", 30, path)
            sizes = ", ".join(f"{one[key]:.0f}" for key in ("peak", "second peak", "held"))
            print(f"{name}: {one['seconds']:.1f} s, {sizes}, {excess:.0f} MB. {one['again'][:90]}")
            failures += max(one["peak"], one["second peak"]) > memory.LEAST_BUDGET
            failures += excess > reading_turn.SPARE_MEGABYTES
            failures += name in full and one["again"] != "read"
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
