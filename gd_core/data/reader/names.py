"""Give every column a name of its own."""

from gd_core.data.reader.phrases import columns_named, listed, quoted


def invented_names(is_numeric: list[bool]) -> list[str]:
    names = [f"x{place}" for place in range(1, len(is_numeric) + 1)]
    return [*names[:-1], "y"] if is_numeric[-1] else names


def unique_names(spelt: list[str], notes: list[str]) -> list[str]:
    """Names keep their spelling, since callers look columns up by it."""
    if all(name != name.strip() for name in spelt if name):  # padding, not spelling
        spelt = [name.strip() for name in spelt]
    spelt = [" ".join(name.split()) if "\n" in name or "\r" in name else name for name in spelt]
    taken = {name.strip() for name in spelt}
    copies: dict[str, int] = {}
    names: list[str] = []
    blank: list[str] = []
    repeated: list[str] = []
    for place, name in enumerate(spelt, 1):
        stem = name.strip()
        if stem and stem not in copies:
            copies[stem] = 1
            names.append(name)
            continue
        name = stem = stem or f"column {place}"
        while name in taken:
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} ({copies[stem]})"
        (repeated if spelt[place - 1].strip() else blank).append(name)
        taken.add(name)
        names.append(name)
    if blank:
        notes.append(f"Blank names were filled in as {listed([quoted(name) for name in blank])}.")
    if repeated:
        notes.append(f"Repeated names were numbered, giving {columns_named(repeated)}.")
    return names
