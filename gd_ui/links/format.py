"""Settings written as a link's parameters, and read back. docs/links.md describes each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gd_core.methods import every_option
from gd_core.phrases import short
from gd_core.problem.design import MAX_COLUMNS
from gd_ui.session.settings import (
    FIELDS,
    MAX_TYPED,
    PASTED,
    Settings,
    as_text,
    digest_of,
    parse,
    with_option,
)

Link = dict[str, list[str]]
LINK_NAMES = frozenset(FIELDS).union(every_option()) - {"options"}
_ALWAYS_IN_LINKS = ("data", "seed", "scaling")


def from_link(parameters: Mapping[str, Sequence[str]]) -> tuple[Settings, list[str]]:
    """The settings in a link, and a notice for each value that could not be used."""
    values: dict[str, Any] = {}
    notices = []
    for name, texts in parameters.items():
        if name not in LINK_NAMES:
            continue  # mail and chat programs add parameters of their own
        try:
            if name not in FIELDS:
                values["options"] = with_option(Settings(**values), name, parse(name, texts[-1]))
            elif not FIELDS[name].metadata["repeats"]:
                values[name] = parse(name, texts[-1])
            elif len(texts) > MAX_COLUMNS:
                raise ValueError(f"at most {MAX_COLUMNS} names")
            else:
                values[name] = tuple(dict.fromkeys(parse(name, text) for text in texts if text))
        except ValueError as expected:
            notices.append(ignored(name, texts[-1], str(expected)))
    return Settings(**values), notices


def ignored(name: str, value: object, expected: str) -> str:
    return f"The link's {name}={short(value)} was ignored: it must be {expected}."


def as_it_travels(settings: Settings) -> Settings:
    """A typed table that is too long for a link is asked for like a file."""
    if settings.data != "typed" or len(settings.table) <= MAX_TYPED:
        return settings
    return replace(settings, data="upload", file=PASTED, digest=digest_of(settings.table.encode()))


def to_link(settings: Settings) -> Link:
    link, settings = Link(), as_it_travels(settings)
    for name, entry in FIELDS.items():
        value = getattr(settings, name)
        if name == "options":
            link |= {option: [as_text(chosen)] for option, chosen in value}
        elif (
            settings.data == "typed"
            if name == "table"
            else value != entry.default or name in _ALWAYS_IN_LINKS
        ):
            link[name] = (list(value) or [""]) if entry.metadata["repeats"] else [as_text(value)]
    return link
