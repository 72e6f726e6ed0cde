"""The app in Chromium, on a small and a large upload: python -m benchmarks.app"""

import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from playwright.sync_api import Page

from benchmarks.core import table
from tests.driving import Server, chromium, new_show, serve, settle, wait_for_player

SHARES = (0.7, 0.55, 0.9, 0.6, 0.4, 0.65, 0.75)  # of the slider's length
# From the visitor's action to the first paint after the new run is drawn, on the browser's clock.
WATCH = """() => {
    const root = document.querySelector('.gd-player'), before = root.dataset.show;
    let began;
    const note = () => { began = performance.now(); };
    for (const name of ['pointerup', 'keydown']) addEventListener(name, note, true);
    window.took = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("nothing changed")), 30000);
        const watcher = new MutationObserver(() => {
            if (root.dataset.show === before) return;
            watcher.disconnect();
            requestAnimationFrame(() => resolve(performance.now() - began));
        });
        watcher.observe(root, { attributes: true });
    });
}"""


def wait_after(page: Page, action: Callable[[], None]) -> float:
    page.get_by_label("Scrub the timeline").press("End")
    settle(page)
    page.evaluate(WATCH)
    action()
    return page.evaluate("window.took")


def release_slider(page: Page, share: float) -> None:
    box = page.locator(".st-key-alpha_slider").bounding_box()
    # A hand rests a moment before it lets go.
    page.mouse.click(box["x"] + share * box["width"], box["y"] + box["height"] / 2, delay=300)


def choose(page: Page, key: str, option: str) -> None:
    page.locator(f".st-key-{key} input").click()
    page.get_by_role("option", name=option).click()


def changes(page: Page) -> dict[str, int]:
    """The median wait in milliseconds for each kind of change."""
    page.get_by_text("Method, start and stopping").click()
    actions = {
        "α": [lambda s=s: release_slider(page, s) for s in SHARES],
        "scaling": [lambda o=o: choose(page, "scaling", o) for o in ("Mean:", "Standard") * 2],
        "start": [lambda o=o: choose(page, "start_kind", o) for o in ("Random", "All zeros") * 2],
        "stop": [lambda o=o: choose(page, "stop", o) for o in ("|ΔJ|", "At the optimum") * 2],
    }
    return {
        name: round(statistics.median(wait_after(page, action) for action in kind))
        for name, kind in actions.items()
    }


def upload(page: Page, server: Server, path: Path) -> tuple[float, float]:
    """Seconds until the first frame, and the server's peak memory meanwhile."""
    process, sizes, done = psutil.Process(server.pid), [], threading.Event()

    def watch() -> None:
        while not done.wait(0.01):
            sizes.append(process.memory_info().rss / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    began = time.perf_counter()
    try:
        with new_show(page):
            page.locator("input[type=file]").set_input_files(path)
    finally:
        done.set()
    return time.perf_counter() - began, max(sizes)


def main() -> None:
    began = time.perf_counter()
    with serve("--server.maxUploadSize=500") as server:
        print(f"start to a healthy server: {time.perf_counter() - began:.1f} s")
        with chromium() as browser, tempfile.TemporaryDirectory() as folder:
            for rows in (None, 100, 1_000_000):
                page = browser.new_page(viewport={"width": 1280, "height": 1000})
                page.goto(server.url)
                wait_for_player(page)
                if rows is None:
                    print(f"houses, ms from a change to its picture: {changes(page)}")
                else:
                    path = Path(folder) / "table.csv"
                    table(rows, 20).to_csv(path, index=False, float_format="%.6g")
                    settle(page)
                    seconds, peak = upload(page, server, path)
                    size = path.stat().st_size / 1e6
                    print(
                        f"{rows:,} × 20 ({size:.0f} MB): upload {seconds:.1f} s, peak {peak:.0f} MB"
                    )
                    print(f"  ms from a change to its picture: {changes(page)}")
                page.close()


if __name__ == "__main__":
    main()
