"""The files that make the player."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
TEMPLATE, PALETTE, STANDALONE = "figure.html", "palette.css", "standalone.js"
_PATTERNS = "*.js", "*.css", "*.html", "gifenc/*"
NAMES = tuple(
    sorted(
        file.relative_to(FOLDER).as_posix()
        for pattern in _PATTERNS
        for file in FOLDER.glob(pattern)
        if file.name != "types.js"
    )
)


@cache
def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")
