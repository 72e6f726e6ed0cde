"""Give every column a name of its own."""

import unicodedata

from gd_core.phrases import columns_named, listed, quoted


def name_key(name: object) -> str:
    """Names are the same whatever their case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def unique_names(spelt: list[str], notes: list[str]) -> list[str]:
    """Names keep their spelling, since callers look columns up by it."""
    if all(name != name.strip() for name in spelt if name):  # padding, not spelling
        spelt = [name.strip() for name in spelt]
    spelt = [" ".join(name.split()) if "\n" in name or "\r" in name else name for name in spelt]
    taken = {name.strip() for name in spelt}
    copies: dict[str, int] = {}
    names, blank, repeated = list(spelt), list[str](), list[str]()
    for place, stem in enumerate(map(str.strip, spelt)):
        if not stem or stem in copies:
            name = base = stem or f"column {place + 1}"
            while name in taken:
                copies[base] = copies.get(base, 1) + 1
                name = f"{base} ({copies[base]})"
            (repeated if stem else blank).append(name)
            taken.add(name)
            names[place] = name
        copies.setdefault(stem, 1)
    if blank:
        notes.append(f"Blank names were filled in as {listed([quoted(name) for name in blank])}.")
    if repeated:
        notes.append(f"Repeated names were numbered, giving {columns_named(repeated)}.")
    return names
