"""The app under Streamlit's AppTest, which runs its Python but no JavaScript."""

import base64
import html
import json
import re
import zlib
from contextlib import contextmanager

import numpy as np
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

import gd_ui.views  # noqa: F401
from gd_ui.layout import widgets
from gd_ui.layout.site_map import views
from tests.driving import ROOT

INLINE = r"</?(span|i|b|sub|sup|wbr)\b[^>]*>"
SWITCHES = {
    "iteration": [{"stage": 2, "iteration": 2}, {"stage": 7, "form": "sums"}],
    "derivation": [{"line": 8}],
    "scaling": [{"all_scalings": 1}, {"all_scalings": 1, "same_alpha": 1}],
    "normal-equation": [{"copied_column": 1}],
}
# The lab uses no packaged component, and searching for them would be most of each test's time.
BidiComponentManager.discover_and_register_components = lambda *args, **options: None


def _opened(draw):
    """AppTest cannot click a fold or a menu, so those that hold settings are open."""

    @contextmanager
    def opened(title, key, *more):
        with draw(title, key, *more) as is_open:
            yield is_open or not key.startswith("view_")

    return opened


widgets.fold, widgets.menu = _opened(widgets.fold), _opened(widgets.menu)


def open_app(page="descend", visit=None, **link):
    """With another app's `visit`, it is the same visitor, who keeps her tables and results."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    if visit:
        app.session_state["visit"] = visit
    for name, value in link.items():
        app.query_params[name] = value if isinstance(value, list) else str(value)
    if page != "descend":
        app.switch_page(f"pages/{page}.py")
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def upload(app, name, content):
    app.sidebar.file_uploader[0].set_value((name, content, "text/csv")).run()
    assert not app.exception, app.exception[0].stack_trace


def words(app):
    """All the text that the lab wrote on the page."""
    bodies = [node.proto.body for node in app.get("html")]
    bodies = [body for body in bodies if "<style>" not in body and ">Meaning<" not in body]
    bodies += [re.sub(INLINE, "", sheet["markup"]) for sheet in sheets(app)]
    return html.unescape(re.sub(r"\s+", " ", re.sub(r"<[^>]+>", " ", " ".join(bodies))))


def sheets(app):
    """What was sent to each component that shows an iteration's numbers."""
    sent = [node.proto.json for node in app.get("bidi_component")]
    return [json.loads(data) for data in sent if '"opening"' in data]


def sum_of(app, cell):
    """What pointing at that number shows."""
    markup = re.sub(INLINE, "", sheets(app)[0]["sums"][cell]["markup"])
    return html.unescape(re.sub(r"<[^>]+>", " ", markup))


def shows(app):
    packed = [node.proto.bytes for node in app.get("bidi_component") if node.proto.bytes]
    return [json.loads(zlib.decompress(data.partition(b"\n")[2])) for data in packed]


def settings_of(app):
    return app.session_state["workspace"].settings


def unpack(packed):
    values = np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"]).astype(float)
    return values.reshape([int(size) for size in packed.get("shape", "-1").split(",")])


def table_of(app):
    """Each row's cells, by the row's first cell."""
    markup = "".join(n.proto.body for n in app.get("html") if ">Meaning<" not in n.proto.body)
    rows = [
        [html.unescape(re.sub("<.*?>", "", cell)) for cell in re.findall("<t[hd].*?</t[hd]>", row)]
        for row in re.findall("<tr>(.*?)</tr>", markup)
    ]
    return {row[0]: row[1:] for row in rows}


def value(cell):
    return float(cell.replace(",", "").replace("−", "-"))


def go_back(app, link):
    """The browser's Back button: a rerun with an earlier address."""
    app.query_params.clear()
    app.query_params.update(link)
    app.run()


def every_view():
    """A link to each view, each of its folds and each of its switches."""
    for page, offered in views().items():
        for name, view in offered.items() if page != "lessons" else ():
            named = {"tab": name} if name else {}
            for more in [{}, *({"section": fold} for fold in view.folds), *SWITCHES.get(name, [])]:
                yield page, named | more
