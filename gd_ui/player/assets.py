"""The player's script and styles as text, and where plotly.js lies."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_FOLDER = Path(__file__).parent
_MODULES = ("dom.js", "frames.js", "panel.js", "controls.js", "player.js")


@cache
def script(entry: str) -> str:
    """One module that ends with `entry`. An inline script cannot import its neighbours."""
    text = "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in (*_MODULES, entry))
    return re.sub(r"^import .*;$", "", text, flags=re.MULTILINE)


@cache
def styles() -> str:
    return (_FOLDER / "player.css").read_text(encoding="utf-8")


@cache
def plotly_folder() -> Path:
    """The plotly package ships plotly.js, so the lab needs no copy and no outside host."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("The charts need the plotly package.")
    return Path(spec.origin).parent / "package_data"
