"""The player's script and styles as text."""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_MODULES = ("dom.js", "plotly_internals.js", "frames.js", "panel.js", "controls.js", "player.js")


@cache
def script(entry: Path = _FOLDER / "standalone.js") -> str:
    """One module that ends with `entry`. An inline script cannot import its neighbours."""
    text = "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in (*_MODULES, entry))
    return re.sub(r"^import .*;$", "", text, flags=re.MULTILINE)


@cache
def styles() -> str:
    return (_FOLDER / "player.css").read_text(encoding="utf-8")
