"""The player's script and styles as text."""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_ENTRY = _FOLDER / "standalone.js"


@cache
def script(*entries: Path) -> str:
    """One module that ends with `entries`. An inline script cannot import its neighbours."""
    modules = [file for file in sorted(_FOLDER.glob("*.js")) if file != _ENTRY]
    modules += entries or [_ENTRY]
    text = "\n".join(file.read_text(encoding="utf-8") for file in modules)
    return re.sub(r"^import .*;$", "", text, flags=re.MULTILINE)


@cache
def styles() -> str:
    return (_FOLDER / "player.css").read_text(encoding="utf-8")
