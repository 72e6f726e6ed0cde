"""The app under Streamlit's AppTest, which runs its Python but no JavaScript."""

import base64
import html
import json
import re

import numpy as np
from streamlit.testing.v1 import AppTest

from tests.driving import ROOT


def open_app(page="descend", **link):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    for name, value in link.items():
        app.query_params[name] = value if isinstance(value, list) else str(value)
    app.run()
    if page != "descend":
        app.switch_page(f"pages/{page}.py").run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def upload(app, name, content):
    app.sidebar.file_uploader[0].set_value((name, content, "text/csv")).run()
    assert not app.exception, app.exception[0].stack_trace


def words(app):
    """All the text that the lab wrote on the page."""
    bodies = [node.proto.body for node in app.get("html") if "<style>" not in node.proto.body]
    return html.unescape(re.sub(r"\s+", " ", re.sub(r"<[^>]+>", " ", " ".join(bodies))))


def shows(app):
    payloads = [
        json.loads(node.proto.json) for node in app.get("bidi_component") if node.proto.json
    ]
    return [payload["show"] for payload in payloads if "show" in payload]


def settings_of(app):
    return app.session_state["settings"]


def unpack(packed):
    values = np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"]).astype(float)
    return values.reshape([int(size) for size in packed.get("shape", "-1").split(",")])
