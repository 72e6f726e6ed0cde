"""Taking a paragraph apart."""

import re

# A full stop within quotation marks is part of a user's name.
_FIRST = re.compile(r"(?:“[^”]*”|[^“])+?[.?!](?= [^a-z]|$)")


def first_sentence(words: str) -> str:
    return found[0] if (found := _FIRST.match(words)) else words.strip()


def first_and_last(words: str) -> str:
    """The first sentence and the last."""
    first = last = first_sentence(rest := words.strip())
    while rest := rest[len(last) :].strip():
        last = first_sentence(rest)
    return first if last is first else f"{first} {last}"
