"""This checkout beside an earlier commit, in one run: python -m benchmarks.beside [commit]"""

import asyncio
import compileall
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser

from benchmarks.app import SHARES, release_slider, wait_after
from benchmarks.load import arrived, megabytes, steady
from benchmarks.visitors import Visitor
from tests.driving import ROOT, Server, chromium, serve, wait_for_player

EARLIER = "50194ef"
CLASS, HALL, SECONDS = 60, 300, 20
ROUNDS = 3  # in a browser; the two take turns, so that a busy moment falls on both
PLOTLY_BYTES = """performance.getEntriesByType('resource')
    .find((entry) => entry.name.endsWith('plotly.min.js')).transferSize"""

Figures = dict[str, float]


@contextmanager
def unpacked(commit: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        compileall.compile_dir(folder, quiet=1)
        yield Path(folder)


def cpu_seconds(server: Server) -> float:
    return sum(psutil.Process(server.pid).cpu_times()[:2])


def in_a_browser(browser: Browser, checkout: Path) -> Figures:
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        page = context.new_page()
        started = time.perf_counter()
        with serve(cwd=checkout) as server:
            healthy = time.perf_counter()
            page.goto(server.url)
            wait_for_player(page)
            drawn = time.perf_counter()
            waits = [wait_after(page, lambda s=s: release_slider(page, s)) for s in SHARES]
            page.close()
            page, returned = context.new_page(), time.perf_counter()
            page.goto(server.url)
            wait_for_player(page)
            return {
                "release of α to the picture, ms": np.median(waits),
                "a cold server's first frame, s": drawn - healthy,
                "  counted from the start of the process, s": drawn - started,
                "a second visit's first frame, s": time.perf_counter() - returned,
                "plotly.js on a second visit, kB": page.evaluate(PLOTLY_BYTES) / 1e3,
            }


async def one_release(server: Server) -> Figures:
    """Over every stop of the slider, for a first visitor and then for a second."""
    figures = {}
    for whose in ("a new α", "an α that another visitor had"):
        (visitor,) = await arrived(server, 1)
        stops = visitor.stops()
        cpu, received = cpu_seconds(server), visitor.socket.received
        for stop in random.Random(0).sample(stops, len(stops)):
            await visitor.release_at(stop)
        figures[f"server CPU for {whose}, ms"] = 1e3 * (cpu_seconds(server) - cpu) / len(stops)
        await leave([visitor])
    return figures | {"to the browser, kB": (visitor.socket.received - received) / len(stops) / 1e3}


async def crowd(server: Server) -> Figures:
    chance, visitors = random.Random(0), await arrived(server, CLASS)

    async def at_once() -> float:
        moves = (visitor.move_slider(chance) for visitor in visitors[:CLASS])
        return np.median(await asyncio.gather(*moves))

    figures = {f"{CLASS} move at once on a fresh server, median, s": await at_once()}
    for size in (CLASS, HALL):
        visitors += await arrived(server, size - len(visitors))
        waits = await steady(visitors, chance, SECONDS)
        figures[f"{size} move every 5 s, median, s"] = np.median(waits)
        figures[f"  95th percentile of {size}, s"] = np.percentile(waits, 95)
        figures[f"  memory with {size}, MB"] = megabytes(server)
    figures[f"{CLASS} move at once after that, median, s"] = await at_once()
    await leave(visitors)
    return figures


async def leave(visitors: list[Visitor]) -> None:
    if errors := [error for visitor in visitors for error in visitor.errors]:
        raise RuntimeError(errors[0])
    await asyncio.gather(*(visitor.leave() for visitor in visitors))


def over_websockets(checkout: Path) -> Figures:
    figures = {}
    for measure in (one_release, crowd):  # a fresh server each, which has no result to share yet
        with serve(cwd=checkout) as server:
            figures |= asyncio.run(measure(server))
    return figures


def report(before: Figures, now: Figures) -> None:
    for name in now:
        print(f"{name:50}{before[name]:10.4g}{now[name]:10.4g}")
    print(f"(load average {os.getloadavg()[0]:.1f})", flush=True)


def main(commit: str = EARLIER) -> None:
    print(f"{'':50}{commit:>10}{'now':>10}")
    with unpacked(commit) as earlier:
        report(over_websockets(earlier), over_websockets(ROOT))
        with chromium() as browser:
            rounds = [[in_a_browser(browser, c) for c in (earlier, ROOT)] for _ in range(ROUNDS)]
        medians = [
            {name: np.median([figures[name] for figures in side]) for name in side[0]}
            for side in zip(*rounds, strict=True)
        ]
        report(*medians)


if __name__ == "__main__":
    main(*sys.argv[1:])
