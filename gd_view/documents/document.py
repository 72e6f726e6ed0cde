"""The frame of a self-contained HTML file."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from gd_view.documents.table import table_html

_STYLES = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
# The file needs nothing from anywhere, and the browser is told to hold it to that.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval' "
    "data:; img-src data: blob:"
)
_EXPONENT = re.compile(r"[-−]?\d[\d.]*e-\d+")  # a line may otherwise break at its hyphen
_PAPER, _GAP, _WORDS = 80, 2, 13  # in digits: A4's width, between columns, and the least for words
# A run of letters too long for a narrow column, as in a name with underscores.
_LONG_RUN = re.compile(rf"(?:&[#\w]+;|[^\s&]){{{_WORDS + 1},}}")
_NUMBER = re.compile(r"[-−+(]?[\d,.]+(?:e[-+]?\d+)?[%),.;]*")


def document(title: str, body: str, styles: str = "") -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLES}{styles}</style></head>"
        f"<body><main><h1>{escape(title)}</h1>{body}</main></body></html>"
    )


def tag(name: str, text: str) -> str:
    return f"<{name}>{_whole_numbers(escape(text))}</{name}>"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """As `table_html`, but in several parts if it is wider than the paper. Each has the words."""
    lines = [header, *rows]
    widths = [_GAP + max(map(_width, column)) for column in zip(*lines, strict=True)]
    room, parts = _PAPER - sum(widths[:words]), [[*range(words)]]
    for column in range(words, len(header)):
        if parts[-1][words:] and sum(widths[j] for j in [*parts[-1][words:], column]) > room:
            parts.append([*range(words)])
        parts[-1].append(column)
    # A row that is blank in one part is left to the others.
    tables = (
        [
            [line[j] for j in part]
            for line in lines
            if any(line[j] for j in part[words:]) or not any(line[words:])
        ]
        for part in parts
    )
    markup = "".join(table_html(one[0], one[1:], words) for one in tables)
    return re.sub("(?<=>)[^<]+", lambda cell: _whole_numbers(_breakable(cell[0])), markup)


def _width(cell: str) -> int:
    """The least that it can be read in."""
    numbers = (len(word) for word in cell.split() if _NUMBER.fullmatch(word))
    return max([min(len(cell), _WORDS), *numbers])


def _breakable(escaped: str) -> str:
    def broken(run: re.Match[str]) -> str:
        if _NUMBER.fullmatch(run[0]):
            return run[0]
        pieces = re.findall(rf"(?:&[#\w]+;|[^_]){{1,{_WORDS - 1}}}_?|_", run[0])
        return "<wbr>".join(pieces)

    return _LONG_RUN.sub(broken, escaped)


def _whole_numbers(escaped: str) -> str:
    return _EXPONENT.sub(r"<span class=whole>\g<0></span>", escaped)
