"""The top and the bottom of a file as an HTML table, each row marked with what it is."""

from collections.abc import Sequence
from html import escape

from gd_core.data.table import SheetRow

MOST_COLUMNS, MOST_LETTERS = 12, 24


def sheet_html(excerpt: Sequence[SheetRow]) -> str:
    width = max(len(row.cells) for row in excerpt)
    shown, lines, previous = min(width, MOST_COLUMNS), [], 0
    for number, kind, cells in excerpt:
        if number > previous + 1:
            lines.append(f'<tr><th>⋮</th><td colspan="{shown + 1}"></td></tr>')
        cut = [c if len(c) <= MOST_LETTERS else f"{c[:MOST_LETTERS]}…" for c in cells[:shown]]
        cut += [""] * (shown - len(cut)) + (["…"] if width > shown else [])
        body = "".join(f"<td>{escape(cell)}</td>" for cell in cut)
        lines.append(
            f'<tr class="gd-{kind.split()[0]}"><th>{number:,}</th><th>{kind}</th>{body}</tr>'
        )
        previous = number
    table = f'<table aria-label="The file as it is">{"".join(lines)}</table>'
    return f'<div class="gd-table gd-sheet" tabindex="0">{table}</div>'
