"""A visit over a slow network, on plain http as in a hall: python -m benchmarks.first_visit"""

import statistics

import psutil
from playwright.sync_api import Browser, sync_playwright

from tests.driving import PLAIN_SCRIPT, serve
from tests.wire import LESSON, PHONE, Traffic, chromium_in_a_hall, traffic_of

RUNS = 5
NETWORK = {"latency": 20, "downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}
DESK = {"viewport": {"width": 1280, "height": 720}}


def visits(browser: Browser, url: str, device: dict, count: int = 1) -> list[Traffic]:
    """One visitor's, each in a new tab. Her cache is empty at first."""
    found = []
    with browser.new_context(**device) as context:
        for _ in range(count):
            with context.new_page() as page:
                found.append(traffic_of(page, url, **NETWORK))
    return found


def spread(values: list[float], unit: str) -> str:
    return f"{statistics.median(values):.2f} {unit} ({min(values):.2f} to {max(values):.2f})"


def report(name: str, runs: list[Traffic]) -> None:
    size = spread([run.total / 1e6 for run in runs], "MB")
    wait = spread([run.first_frame for run in runs], "s")
    load = psutil.getloadavg()[0]
    print(f"  {name}: {size}, first frame {wait}, load average {load:.1f}", flush=True)


def main() -> None:
    print(f"10 Mbit/s with 20 ms of latency; the median and range of {RUNS} runs")
    with sync_playwright() as playwright, chromium_in_a_hall(playwright.chromium) as browser:
        for host, command in (("streamlit run", None), ("as a plain script", PLAIN_SCRIPT)):
            print(host)
            with serve(command=command) as server:
                report("the server's very first visitor, once", visits(browser, server.url, DESK))
                pairs = [visits(browser, server.url, DESK, 2) for _ in range(RUNS)]
                report("a first visit", [first for first, _ in pairs])
                report("a second visit", [second for _, second in pairs])
                link = f"{server.url}/{LESSON}"
                report(
                    "a lesson on a phone", [visits(browser, link, PHONE)[0] for _ in range(RUNS)]
                )


if __name__ == "__main__":
    main()
