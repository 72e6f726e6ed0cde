"""What the lab knows of the plotly package beyond its documentation. See also the .js beside it."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def script_file() -> Path:
    """The plotly package ships plotly.js, so the lab needs no copy and no outside host."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("The charts need the plotly package.")
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
