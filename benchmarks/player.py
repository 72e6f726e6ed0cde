"""Frames a second that the player draws, in headless Chromium: python -m benchmarks.player"""

import statistics

from tests.driving import chromium, serve, wait_for_player

LINKS = {
    "houses, converging": "",
    "houses, diverging": "?alpha=1.35",
    "one feature, with residuals": "?data=single",
    "mini-batches": "?method=minibatch",
}
# Counts the screen refreshes that showed a new frame, while the player has no reason to wait.
MEASURE = """async () => {
    const root = document.querySelector('.gd-player');
    const player = root.parentElement.gd.player;
    player.show.holds.fill(0);
    let shown = 0, last = null;
    const began = performance.now();
    player.play(0);
    while (player.isPlaying) {
        await new Promise(requestAnimationFrame);
        if (root.dataset.frame !== last) shown++;
        last = root.dataset.frame;
    }
    return shown / (performance.now() - began) * 1000;
}"""


def main() -> None:
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for name, link in LINKS.items():
            page.goto(f"{server.url}/{link}")
            wait_for_player(page)
            rates = [page.evaluate(MEASURE) for _ in range(3)]
            print(f"{name:30} {statistics.median(rates):5.1f} frames a second")


if __name__ == "__main__":
    main()
