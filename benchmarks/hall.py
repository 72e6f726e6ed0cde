"""Two hundred visitors on the ordinary pages, and thirty who paste wrong work at once."""

import asyncio
import random
import sys
import time

import numpy as np
import psutil

import gd_ui.views  # noqa: F401 (lessons name the views)
from benchmarks.visitors import Visitor
from gd_ui.lessons.lesson_file import built_in, packed
from tests.driving import Server, serve

VISITORS, ARRIVING, EVERY, ACTIONS = 200, 20.0, 5.0, 5  # the middle two in seconds


async def turn(visitor: Visitor, chance: random.Random) -> float:
    return await visitor.press("next")


async def answer(visitor: Visitor, chance: random.Random) -> float:
    if chance.random() < 0.25:
        return await visitor.press("another")
    box = [key for key in visitor.widgets if key.endswith("1 step_cost")][-1]
    return await visitor.type(box, f"{chance.uniform(1, 40):.4f}")


async def crowd(server: Server, path: str, query: str, act) -> None:
    async def attend(chance: random.Random, delay: float) -> list[float]:
        await asyncio.sleep(delay)
        visitor = Visitor(server.url, query, path)
        waits = [await visitor.arrive()]
        for _ in range(ACTIONS):
            await asyncio.sleep(chance.uniform(0.5, 1.5) * EVERY)
            waits.append(await act(visitor, chance))
        assert not visitor.errors, visitor.errors
        await visitor.leave()
        return waits

    await Visitor(server.url, query, path).arrive()
    used = psutil.Process(server.pid).cpu_times
    before = sum(used()[:2])
    visits = (attend(random.Random(k), ARRIVING * k / VISITORS) for k in range(VISITORS))
    waits = np.concatenate(await asyncio.gather(*visits))
    cpu = (sum(used()[:2]) - before) / len(waits)
    median, late = np.percentile(waits, [50, 95]) * 1e3
    print(f"median {median:.0f} ms, 95% {late:.0f} ms, {cpu * 1e3:.0f} ms of CPU each")


async def wrong_pastes(server: Server) -> None:
    visitors = [Visitor(server.url, "tab=check", "homework") for _ in range(30)]
    chance = random.Random(0)
    for visitor in visitors:
        await visitor.arrive()
    began = time.perf_counter()
    pastes = (" ".join(f"{chance.random():.3f}" for _ in range(3)) for _ in visitors)
    waits = await asyncio.gather(*map(Visitor.type, visitors, ["pasted"] * 30, pastes))
    print(f"median {np.median(waits):.1f} s, the last {time.perf_counter() - began:.1f} s")


def main(*only: str) -> None:
    crowds = {
        "lessons": ("lessons", "", turn),
        "link": ("lessons", f"lesson={packed(built_in()[2:7])}", turn),
        "practice": ("homework", "tab=practice", answer),
    }
    for name in only or [*crowds, "pastes"]:
        print(f"{name}: ", end="", flush=True)
        with serve() as server:
            asyncio.run(crowd(server, *crowds[name]) if name in crowds else wrong_pastes(server))


if __name__ == "__main__":
    main(*sys.argv[1:])
