"""Frames a second that the player draws, in headless Chromium: python -m benchmarks.player"""

import statistics

from tests.driving import chromium, serve, wait_for_player

LINKS = {
    "houses, converging": "",
    "houses, diverging": "?alpha=1.35",
    "one feature, with residuals": "?data=single",
    "mini-batches": "?method=minibatch",
    "eleven parabolas, diabetes": "?data=diabetes",
    "twelve parabolas": "?columns=11",
    "twelve parabolas, diverging": "?columns=11&alpha=0.33",
    "twelve parabolas, mini-batches": "?columns=11&method=minibatch",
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
# Moves the thumb at every refresh, and counts the refreshes that showed another α.
DRAG = """async () => {
    const root = document.querySelector('.gd-player');
    const slider = document.querySelector('.gd-alpha input');
    slider.dispatchEvent(new PointerEvent('pointerdown'));
    let shown = 0, last = null, moves = 0;
    const began = performance.now();
    while (performance.now() - began < 2000) {
        slider.value = 20 + Math.abs((moves++ % 120) - 60);
        slider.dispatchEvent(new Event('input'));
        await new Promise(requestAnimationFrame);
        if (root.dataset.trial !== last) shown++;
        last = root.dataset.trial;
    }
    return shown / (performance.now() - began) * 1000;
}"""
DRAGGED = {
    "houses": "",
    "one feature": "?data=single",
    "twelve parabolas": "?columns=11",
    "200 features": "?columns=200&rows=1000",
}


def main() -> None:
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for name, link in LINKS.items():
            page.goto(f"{server.url}/{link}")
            wait_for_player(page)
            rates = [page.evaluate(MEASURE) for _ in range(3)]
            print(f"{name:30} {statistics.median(rates):5.1f} frames a second")
        for name, link in DRAGGED.items():
            page.goto(f"{server.url}/{link}")
            wait_for_player(page)
            print(f"dragging α, {name:18} {page.evaluate(DRAG):5.1f} pictures a second")


if __name__ == "__main__":
    main()
