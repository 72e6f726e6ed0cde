"""Putting words on the page. All of it is escaped, and none of it is read as Markdown."""

from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from gd_view.documents.table import table_html
from gd_view.wording.labels import Tone


def say(text: str, kind: str = "say") -> None:
    """A paragraph: "say" for the page's sentence, "aside" for small print, "equation", "notice"."""
    role = ' role="alert"' if kind == "notice" else ""
    st.html(f'<p class="gd-{kind}"{role}>{escape(text)}</p>')


def aside(text: str) -> None:
    say(text, "aside")


def notice(text: str) -> None:
    say(text, "notice")


def heading(text: str) -> None:
    st.html(f'<h2 class="gd-heading">{escape(text)}</h2>')


def verdict(tone: Tone, headline: str, text: str, folded: str = "") -> None:
    more = f"<details><summary>More</summary>{escape(folded)}</details>" if folded else ""
    st.html(
        f'<div class="gd-verdict gd-is-{tone}">'
        f"<strong>{escape(headline)}</strong> <span>{escape(text)}</span> {more}</div>"
    )


def table(header: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> None:
    st.html(table_html(header, rows, words).replace("<th></th>", "<td></td>"))
