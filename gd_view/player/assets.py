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
    return _gif_encoder() + re.sub(r"^import .*;$", "", text, flags=re.MULTILINE)


def _gif_encoder() -> str:
    """gifenc 1.0.3 as published, with its licence, since copies of it are given away in figures."""
    licence, code = (
        (_FOLDER / "gifenc" / name).read_text(encoding="utf-8") for name in ("LICENSE", "gifenc.js")
    )
    return f"/* gifenc\n{licence}*/\nconst gifenc = {{}};\n((exports) => {{\n{code}}})(gifenc);\n"


@cache
def styles() -> str:
    return (_FOLDER / "player.css").read_text(encoding="utf-8")
