"""Record the README's picture from the real app: make picture"""

import io
from urllib.parse import urlencode

from PIL import Image
from playwright.sync_api import Page

from tests.driving import ROOT, chromium, new_show, serve, settle

SIZE = (960, 540)
FEATURES = ["age", "sex", "bmi", "bp", "s1", "s3", "s5", "s6"]
LINK = {"data": "diabetes", "features": FEATURES, "present": 1}
Frame = tuple[Image.Image, int]  # a picture, and its time on screen in milliseconds


def film(page: Page, frames: list[int], hold: int) -> list[Frame]:
    """Scrubbed rather than played, so that the film is the same on a slow machine."""
    settle(page)
    scrubber = page.get_by_label("Scrub the timeline")
    last = int(scrubber.get_attribute("max") or 0)
    pictures = []
    for frame in [*(frame for frame in frames if frame < last), last]:
        scrubber.fill(str(frame))
        scrubber.blur()
        page.wait_for_selector(f".gd-player[data-frame='{frame}']")
        pictures.append(shot_of(page))
    return [(picture, 2000 if picture is pictures[-1] else hold) for picture in pictures]


def drag_alpha(page: Page, shares: list[float]) -> list[Frame]:
    """Along the slider, with the button still down at the end."""
    box = page.get_by_role("slider", name="Learning rate α").bounding_box()
    frames = []
    for share in shares:
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        if not frames:
            page.mouse.down()
        page.wait_for_timeout(250)
        frames.append((shot_of(page), 170))
    return frames


def shot_of(page: Page) -> Image.Image:
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    return picture.resize(SIZE, Image.Resampling.LANCZOS)


def main() -> None:
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.goto(f"{server.url}/?{urlencode(LINK, doseq=True)}")
        frames = film(page, [*range(14), *range(14, 130, 8)], 110)
        frames += drag_alpha(page, [0.49 + 0.022 * step for step in range(17)])
        with new_show(page):
            page.mouse.up()
        red = len(frames) + 6
        frames += film(page, [*range(10), 14, 20, 30, 42], 330)
        with new_show(page):
            page.locator(".st-key-cure button").click()
        frames += film(page, [*range(8), 12], 260)
    # One palette for all frames lets each store only what changed.
    strip = Image.new("RGB", (SIZE[0], 2 * SIZE[1]))
    strip.paste(frames[20][0], (0, 0))
    strip.paste(frames[red][0], (0, SIZE[1]))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot, _ in frames)
    holds = [hold for _, hold in frames]
    first.save(
        ROOT / "docs" / "descent.gif", save_all=True, append_images=rest, duration=holds, loop=0
    )


if __name__ == "__main__":
    main()
