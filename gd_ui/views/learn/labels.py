"""A user's words as a widget's label, which Streamlit reads as Markdown."""

import re


def literal(words: str) -> str:
    """As a span of code, which lessons.css sets as plain text.

    Escapes would not do: emoji, arrows, icons and addresses are found after they are undone.
    """
    # Even in code, Streamlit rewrites “:material/”, so that is split over two spans.
    pieces = re.split(r"(?<=:material)(?=/)", " ".join(words.split()) or "\N{NO-BREAK SPACE}")
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    spans = (f"{fence} {piece} {fence}" for piece in pieces)
    return "".join(f"*{span}*" if place % 2 else span for place, span in enumerate(spans))
