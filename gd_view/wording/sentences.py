"""Taking a paragraph apart."""

import re

# A full stop within quotation marks is part of a user's name.
_FIRST = re.compile(r"(?:“[^”]*”|[^“])+?[.?!](?= [^a-z]|$)")


def first_sentence(words: str) -> str:
    return found[0] if (found := _FIRST.match(words)) else words.strip()
