"""A class on one server, beside a one-slider page: python -m benchmarks.load [seconds]"""

import asyncio
import random
import sys
import urllib.request

import numpy as np
import psutil

from benchmarks.visitors import Visitor
from gd_ui import static_files
from tests.driving import Server, serve

VISITORS, EVERY = 60, 5.0
GRACE = 10  # seconds for which a closed tab's session is kept, shortened to see the release
HEAVY = "data=round&method=momentum&alpha=1e-9&stop=iterations&max_iter=1000000"
WIDE = "columns=200&rows=1000&correlation=0.9"
LARGE = "data=round&rows=100000&columns=25"


def megabytes(server: Server) -> float:
    return psutil.Process(server.pid).memory_info().rss / 1e6


async def arrived(server: Server, count: int) -> list[Visitor]:
    visitors = [Visitor(server.url) for _ in range(count)]
    for group in (visitors[:1], visitors[1:]):  # the first one warms the server
        await asyncio.gather(*(visitor.arrive() for visitor in group))
    return visitors


async def keep_moving(visitor: Visitor, chance: random.Random, seconds: float) -> list[float]:
    clock, waits = asyncio.get_running_loop().time, []
    began = clock()
    for moment in np.arange(chance.uniform(0, EVERY), seconds, EVERY):
        if clock() > began + seconds:  # the server has fallen behind
            break
        await asyncio.sleep(began + moment - clock())
        waits.append(await visitor.move_slider(chance))
    return waits


async def steady(visitors: list[Visitor], chance: random.Random, seconds: float) -> np.ndarray:
    moving = (keep_moving(visitor, chance, seconds) for visitor in visitors)
    return np.concatenate(await asyncio.gather(*moving))


async def watch_memory(server: Server, seconds: float) -> list[int]:
    samples = []
    for _ in range(6):
        await asyncio.sleep(seconds / 6)
        samples.append(round(megabytes(server)))
    return samples


async def hog(server: Server, seconds: float) -> None:
    """One visitor who asks for a million iterations, again and again."""
    end = asyncio.get_running_loop().time() + seconds
    while asyncio.get_running_loop().time() < end:
        visitor = Visitor(server.url, HEAVY)
        await visitor.arrive()
        await visitor.leave()


async def download_plotly(server: Server) -> float:
    """Seconds until every visitor has plotly.js, which each fetches once."""
    url = f"{server.url}/{static_files.PLOTLY.address}{static_files.PLOTLY.names[0]}"
    request = urllib.request.Request(url, headers={"Accept-Encoding": "gzip"})
    direct, loop = (
        urllib.request.build_opener(urllib.request.ProxyHandler({})),
        asyncio.get_running_loop(),
    )
    began = loop.time()
    await asyncio.gather(
        *(
            asyncio.to_thread(lambda: direct.open(request, timeout=120).read())
            for _ in range(VISITORS)
        )
    )
    return loop.time() - began


async def lecture(server: Server, seconds: float, is_lab: bool) -> float:
    chance = random.Random(0)
    visitors = [Visitor(server.url) for _ in range(VISITORS)]
    await visitors[0].arrive()
    arrivals = await asyncio.gather(*(visitor.arrive() for visitor in visitors[1:]))
    if is_lab:
        print(f"  all download plotly.js at once: last {await download_plotly(server):.1f} s")
    waits, memory = await asyncio.gather(
        steady(visitors, chance, seconds), watch_memory(server, seconds)
    )
    at_once = await asyncio.gather(*(visitor.move_slider(chance) for visitor in visitors))
    print(f"  all arrive at once: median {np.median(arrivals):.2f} s, last {max(arrivals):.2f} s")
    print(
        f"  {len(waits)} changes: median {np.median(waits) * 1e3:.0f} ms, "
        f"95% {np.percentile(waits, 95) * 1e3:.0f} ms, longest {waits.max() * 1e3:.0f} ms"
    )
    print(f"  all move at once: median {np.median(at_once):.2f} s, last {max(at_once):.2f} s")
    print(f"  memory through the run: {memory} MB")
    if is_lab:
        crowded, _ = await asyncio.gather(steady(visitors, chance, 10), hog(server, 10))
        print(f"  beside a million-iteration run: median {np.median(crowded) * 1e3:.0f} ms")
    print(f"  errors: {sum(len(visitor.errors) for visitor in visitors)}")
    await asyncio.gather(*(visitor.leave() for visitor in visitors))
    return np.median(waits)


async def release(server: Server) -> None:
    before = megabytes(server)
    visitors = [Visitor(server.url, f"{LARGE}&seed={seed}") for seed in range(10)]
    for visitor in visitors:
        await visitor.arrive()
    held = megabytes(server)
    await asyncio.gather(*(visitor.leave() for visitor in visitors))
    await asyncio.sleep(GRACE + 3)
    print(
        f"  ten visitors with 2.6 million cells each: {before:.0f} MB before, {held:.0f} MB with "
        f"them, {megabytes(server):.0f} MB after they left"
    )


async def heavy_neighbours(server: Server) -> None:
    await Visitor(server.url).arrive()
    before = peak = megabytes(server)
    visitors = [Visitor(server.url, WIDE) for _ in range(10)]
    arriving = asyncio.gather(*(visitor.arrive() for visitor in visitors))
    while not arriving.done():
        peak = max(peak, megabytes(server))
        await asyncio.sleep(0.02)
    print(f"  ten visitors with 200 features: {before:.0f} MB before, at most {peak:.0f} MB")
    jobs = []
    for link in ("method=stochastic&max_iter=1000000&stop=iterations", "rows=400000&seed=7"):
        jobs.append(asyncio.create_task(Visitor(server.url, link).arrive()))
        await asyncio.sleep(1)
    print(f"  the home page beside two heavy jobs: {await Visitor(server.url).arrive():.2f} s")
    await asyncio.gather(*jobs)


def main(seconds: float = 20) -> None:
    print("One slider")
    with serve(
        command=[sys.executable, "-m", "streamlit", "run", "benchmarks/one_slider.py"]
    ) as least:
        floor = asyncio.run(lecture(least, seconds, is_lab=False))
    print("The lab")
    with serve(f"--server.disconnectedSessionTTL={GRACE}") as server:
        median = asyncio.run(lecture(server, seconds, is_lab=True))
        asyncio.run(release(server))
    with serve() as server:
        asyncio.run(heavy_neighbours(server))
    print(f"The lab's median wait is {median / floor:.1f} times the one-slider page's.")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
