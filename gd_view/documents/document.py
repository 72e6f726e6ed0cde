"""The frame of a self-contained HTML file."""

from html import escape
from pathlib import Path

_STYLES = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
# The file needs nothing from anywhere, and the browser is told to hold it to that.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval' "
    "data:; img-src data: blob:"
)


def document(title: str, body: str, styles: str = "") -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLES}{styles}</style></head>"
        f"<body><main><h1>{escape(title)}</h1>{body}</main></body></html>"
    )


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"
