"""A table as HTML, with every cell escaped."""

from collections.abc import Iterable, Sequence
from html import escape

_LONG = 32  # characters; a longer cell wraps, or it would push the others off the screen


def _look(text: str, is_number: bool) -> str:
    return " class=gd-long" if len(text) > _LONG else " class=gd-number" * is_number


def table_html(header: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """The first `words` columns are words, and the rest numbers, set flush right."""

    def cells(tag: str, texts: Sequence[str]) -> str:
        return "".join(
            f"<{tag}{_look(text, i >= words)}>{escape(text)}</{tag}>"
            for i, text in enumerate(texts)
        )

    body = "".join(f"<tr>{cells('td', row)}</tr>" for row in rows)
    return (
        '<div class="gd-table" tabindex="0"><table>'
        f"<thead><tr>{cells('th', header)}</tr></thead><tbody>{body}</tbody></table></div>"
    )
