"""A thousand phones in one room, with the server held to one core.

`--nginx` sends the phones through deploy/nginx.conf, and `--phones` sets their number.
"""

import argparse
import asyncio
import json
import random
import re
import secrets
import tempfile
import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.visitors import Visitor
from tests.browser.test_hosting import nginx_before
from tests.driving import Server, serve

JOINING, VOTING, POLL = 20.0, 5.0, 2.0  # in seconds


class Phone:
    """It keeps one connection open and polls, as the page does."""

    def __init__(self, url: str, code: str) -> None:
        self.port = urlsplit(url).port
        self.said = {"code": code, "phone": secrets.token_hex(12)}
        self.turn, self.polls = asyncio.Lock(), []

    async def request(self, line: str, body: str = "") -> bytes:
        head = f"{line} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n"
        async with self.turn:
            self.writer.write((head + body).encode())
            headers = await self.reader.readuntil(b"\r\n\r\n")
            assert headers.startswith(b"HTTP/1.1 200"), headers
            return await self.reader.readexactly(int(re.search(rb"[Ll]ength: (\d+)", headers)[1]))

    async def post(self, **more: object) -> float:
        began = time.perf_counter()
        self.state = json.loads(await self.request("POST /join/room", json.dumps(self.said | more)))
        self.said |= {"round": self.state["round"]}
        return time.perf_counter() - began

    async def join(self, delay: float) -> float:
        await asyncio.sleep(delay)
        began = time.perf_counter()
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        self.page_bytes = len(await self.request(f"GET /join/{self.said['code']}"))
        await self.post()
        self.following = asyncio.create_task(self.follow())
        return time.perf_counter() - began

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(POLL * random.uniform(0.8, 1.2))
            self.polls.append(await self.post())

    async def vote(self, delay: float, choice: int) -> float:
        await asyncio.sleep(delay)
        return await self.post(answer=choice)


def told(name: str, waits: list[float]) -> None:
    median, late, last = np.percentile(waits, [50, 95, 100]) * 1e3
    print(f"{name}: median {median:.0f} ms, 95% {late:.0f} ms, longest {last:.0f} ms")


async def lecture(server: Server, url: str, count: int) -> None:
    process, wall = psutil.Process(server.pid), Visitor(server.url, "present=1&scene=5", "lessons")
    for thread in process.threads():
        psutil.Process(thread.id).cpu_affinity(process.cpu_affinity()[-1:])
    await wall.arrive()
    await wall.press("room_button")
    code = re.search(r"\b\w{3}-\w{3}-\w{3}\b(?=</b>)", wall.text)[0]
    before, phones = process.memory_info().rss, [Phone(url, code) for _ in range(count)]
    told(
        "joining",
        await asyncio.gather(*(p.join(JOINING * k / count) for k, p in enumerate(phones))),
    )
    choices = [random.randrange(3) for _ in phones]
    votes = [p.vote(VOTING * k / count, choices[k]) for k, p in enumerate(phones)]
    changes = [p.vote(VOTING * k / count / 2, 0) for k, p in list(enumerate(phones))[10::10]]
    told("voting", await asyncio.gather(*votes, *changes))
    told("the wall, at Reveal", [await wall.press("next")])
    shown = [int(n.replace(",", "")) for n in re.findall(r"</i>([\d,]+)", wall.text)]
    print(f"votes sent {[Counter(choices)[k] for k in range(3)]}, on the wall {shown}")
    told("the wall, at the run", [await wall.press("next")])
    await asyncio.sleep(2 * POLL)
    told("polling", [wait for phone in phones for wait in phone.polls])
    print(f"phones with their result: {sum(bool(phone.state['result']) for phone in phones)}")
    grown = (process.memory_info().rss - before) / 1e6
    print(f"memory grew by {grown:.0f} MB; a phone's page has {phones[0].page_bytes:,} bytes")


if __name__ == "__main__":
    random.seed(0)
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--nginx", action="store_true")
    options.add_argument("--phones", type=int, default=1_000)
    given = options.parse_args()
    with (
        serve() as started,
        tempfile.TemporaryDirectory() as folder,
        nginx_before(started, "", Path(folder)) if given.nginx else nullcontext(started.url) as url,
    ):
        asyncio.run(lecture(started, url, given.phones))
