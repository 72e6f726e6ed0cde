"""The player inside an HTML file that needs nothing else."""

import base64
import gzip
import json
from functools import cache

from gd_view.charts.packing import Json
from gd_view.documents.document import document
from gd_view.player import assets, plotly_internals

_ALONE = """
h1 { display: none; }
html { background: #fff; }
body { margin: 0.6rem auto; max-width: 75rem; }
#caption { color: #5b6573; font-size: 14px; }
"""


def player_markup(show: Json | None, caption: str = "") -> str:
    """With no show, it is a template: the app's player puts its own in place of the null."""
    # Escaped, so that no column name can close the script element.
    content = json.dumps(show and show | {"caption": caption}).replace("<", "\\u003c")
    return (
        f'<div id="player"></div><p id="caption"></p>'
        f'<script type="application/json" id="show">{content}</script>'
        f'<script type="text/plain" id="plotly">{_packed_plotly()}</script>'
        f'<script type="module">{assets.script()}</script>'
    )


def figure_page(show: Json | None, caption: str = "") -> str:
    return document("Gradient descent", player_markup(show, caption), assets.styles() + _ALONE)


@cache
def _packed_plotly() -> str:
    """Two fifths of its size, which matters in a notebook with several figures."""
    code = plotly_internals.script_file().read_bytes()
    return base64.b64encode(gzip.compress(code, compresslevel=6, mtime=0)).decode()
