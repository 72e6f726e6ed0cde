"""Frames a second that the player draws, in headless Chromium: python -m benchmarks.player"""

import statistics

from tests.driving import chromium, serve, wait_for_player

ROUNDS = 7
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
# Likewise for a parabola's dot.
DRAG_A_DOT = """async () => {
    const root = document.querySelector('.gd-player');
    const chart = root.querySelector('.gd-chart');
    const { left, top } = chart.getBoundingClientRect();
    const at = (x) => ({ clientX: left + x, clientY: top + 60 });
    chart.dispatchEvent(new PointerEvent('pointerdown', at(40)));
    let shown = 0, last = null, moves = 0;
    const began = performance.now();
    while (performance.now() - began < 2000) {
        dispatchEvent(new PointerEvent('pointermove', at(20 + Math.abs((moves++ % 160) - 80))));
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


def opened(browser, url):
    """A page that has played once, so that its scripts are compiled."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(url)
    wait_for_player(page)
    page.evaluate(MEASURE)
    return page


def main() -> None:
    with serve() as server, chromium() as browser:
        playing = {name: opened(browser, f"{server.url}/{link}") for name, link in LINKS.items()}
        # In turns, and compared within each round, since the machine's speed drifts.
        rounds = [[tab.evaluate(MEASURE) for tab in playing.values()] for _ in range(ROUNDS)]
        for i, name in enumerate(playing):
            rate = statistics.median(one[i] for one in rounds)
            share = statistics.median(one[i] / one[0] for one in rounds)
            print(f"{name:32} {rate:5.1f} frames a second, {share:.2f} of the houses'")
        drags = [(f"dragging α, {name}", link, DRAG) for name, link in DRAGGED.items()]
        for name, link, script in [
            *drags,
            ("dragging one of twelve dots", "?columns=11", DRAG_A_DOT),
        ]:
            page = opened(browser, f"{server.url}/{link}")
            rate = statistics.median(page.evaluate(script) for _ in range(ROUNDS))
            print(f"{name:32} {rate:5.1f} pictures a second")


if __name__ == "__main__":
    main()
