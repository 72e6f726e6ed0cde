"""The player inside an HTML file that needs nothing else."""

import base64
import gzip
import json
from functools import cache
from html import escape

from gd_view.charts.packing import Json
from gd_view.player import assets, plotly_internals


def figure_page(show: Json, caption: str = "", theme: str | None = "light") -> str:
    """`theme` is "light" or "dark"; None follows the page that frames the figure."""
    files = {name: assets.read(name) for name in assets.NAMES if name != assets.TEMPLATE}
    content = {"show": show, "caption": caption, "theme": theme, "files": files}
    # Escaped, so that no column name can close the script element.
    text = json.dumps(content | {"plotly": _packed_plotly()}).replace("<", "\\u003c")
    return assets.read(assets.TEMPLATE).replace("CONTENT", text)


def figure_frame(show: Json, caption: str = "", theme: str | None = "light") -> str:
    """For another page, with which it then shares no keys, styles or scripts."""
    page, look = escape(figure_page(show, caption, theme)), "width: 100%; height: 600px; border: 0"
    return f'<iframe title="Gradient descent" style="{look}" srcdoc="{page}"></iframe>'


@cache
def _packed_plotly() -> str:
    """Two fifths of its size, which matters in a notebook with several figures."""
    code = plotly_internals.script_file().read_bytes()
    return base64.b64encode(gzip.compress(code, compresslevel=6, mtime=0)).decode()
