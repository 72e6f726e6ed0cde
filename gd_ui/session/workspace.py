"""Who owns each setting. A page's `Settings` are put together from three owners.

The visitor owns the conventions, the method and the stopping rule. Each table owns how it is read,
modelled and descended. Each view owns its stage and its racers, and perhaps an example.
"""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from gd_core.data.synthetic import PRESETS
from gd_core.methods import METHODS
from gd_ui.session.settings import (
    DEFAULTS,
    DIALS,
    TABLE,
    VIEW,
    VISITOR,
    Settings,
    differences,
    owned_by,
)

Values = dict[str, Any]
_OF_TABLE, _OF_VISITOR = owned_by(TABLE), owned_by(VISITOR)
_OF_VIEW = owned_by(VIEW) - {"tab", "example", "with_table"}
# A link that names one of these brings its own table, and so does not open on an example.
_CHOICES = {"table", "seed", "target", "features", "scaling", "alpha", "start", *DIALS}
_CHOICES |= {"left_out"}
# With another of these a row's number means another row, so none stays left out.
_MAKE_THE_ROWS = {"table", "sheet", "separator", "header_row", "first_row", "last_row", *DIALS}
_MAKE_THE_ROWS |= {"decimal", "missing"}  # which decide what is taken for a summary


@dataclass(frozen=True, eq=False)
class Example:
    """A table that a view opens on, until the visitor has chosen one."""

    title: str
    values: Mapping[str, Any]

    def __deepcopy__(self, _: object) -> "Example":
        return self  # it is known by its identity


@dataclass
class OwnTable:
    """One from a lesson or an example may also hold its own method or convention."""

    values: Values
    title: str = ""
    columns: tuple[str, ...] = ()  # of a file, by which a newer copy of it is known
    suggested: Values = field(default_factory=dict)  # a file's target and features
    alphas: dict[str, float | None] = field(default_factory=dict)  # with the methods not in use

    def change_method(self, old: str, new: str, is_on_show: bool) -> None:
        """α belongs with a table and a method. The one on show is tried with a new method."""
        self.alphas[old] = alpha = self.values.get("alpha")
        is_alike = METHODS[old].rescales_steps == METHODS[new].rescales_steps
        self.values["alpha"] = self.alphas.get(new) or (alpha if is_on_show and is_alike else None)


@dataclass
class Workspace:
    # From a page and its tab, the name and the example of the view that it shows.
    view_at: Callable[[str, str | None], tuple[str, Example | None]]
    page: str
    visitor: Values = field(default_factory=dict)
    tables: dict[str, OwnTable] = field(default_factory=lambda: {DEFAULTS.data: OwnTable({})})
    current: str = DEFAULTS.data
    tabs: dict[str, str | None] = field(default_factory=dict)  # by page
    views: dict[tuple[str, str], Values] = field(default_factory=dict)
    examples: dict[Example, Values] = field(default_factory=dict)  # as they were changed
    wanted: dict[Example, bool] = field(default_factory=dict)  # where the visitor has chosen

    def __copy__(self) -> "Workspace":
        return deepcopy(self)

    @property
    def settings(self) -> Settings:
        shown: Values = {"tab": self._tab or None, "example": self.example is not None}
        if not self.example:
            shown["with_table"] = tuple(sorted(_OF_VISITOR.intersection(self.table)))
        return Settings(**self.visitor | self._view | shown | self.table)

    @property
    def offered_example(self) -> Example | None:
        return self.view_at(self.page, self.tabs.get(self.page))[1]

    @property
    def example(self) -> Example | None:
        """The view's example, if it is on show."""
        dials = (self.tables[self.current].values.get(name) for name in DIALS)
        has_no_table = self.current == DEFAULTS.data and all(dial is None for dial in dials)
        offered = self.offered_example
        return offered if offered and self.wanted.get(offered, has_no_table) else None

    @property
    def table(self) -> Values:
        """Of the table on show."""
        if example := self.example:
            return self.examples.setdefault(example, dict(example.values))
        return self.tables[self.current].values

    @property
    def _tab(self) -> str:
        return self.view_at(self.page, self.tabs.get(self.page))[0]

    @property
    def _view(self) -> Values:
        return self.views.setdefault((self.page, self._tab), {})

    def change(self, **changes: Any) -> None:
        if "tab" in changes:
            self.tabs[self.page] = changes.pop("tab")
        table, now = self.table, Settings(**self.table)
        rows = _MAKE_THE_ROWS | ({"seed"} if now.data in PRESETS else set())
        if now.left_out and any(changes[n] != getattr(now, n) for n in rows.intersection(changes)):
            changes.setdefault("left_out", ())
        if changes.get("method", old := self.settings.method) != old:
            for one in self.tables.values():
                if one.values is table or "method" not in (*one.values, *table):
                    one.change_method(old, changes["method"], one.values is table)
        for name, value in changes.items():
            is_tables = name in _OF_TABLE or name in table
            (table if is_tables else self._view if name in _OF_VIEW else self.visitor)[name] = value

    def choose(self, key: str) -> None:
        """Shows one of `tables`, here and on every other page."""
        self.current = key
        self.wanted = {example: False for example in [self.offered_example] if example}

    def show_example(self, is_wanted: bool = True) -> None:
        if example := self.offered_example:
            self.wanted[example] = is_wanted

    def add(self, kind: str, table: OwnTable) -> None:
        """Makes it another table in the list, and shows it."""
        keys = (kind if number == 1 else f"{kind} {number}" for number in count(1))
        self.tables[key := next(key for key in keys if key not in self.tables)] = table
        self.choose(key)

    def open(self, page: str, link: Settings, names_data: bool) -> None:
        """A link from elsewhere. With no data or run named, it opens on the view's example."""
        self.page, self.tabs[page] = page, link.tab
        named, example = differences(link), self.offered_example
        if example and not (link.example or names_data or _CHOICES.intersection(named)):
            self.restore(
                page, Settings(**{**example.values, **named, "example": True}), self.current
            )
        elif example and link.example:
            self.restore(page, link, self.current)
        else:
            if (key := self._key_of(link)) is None:
                self.add(link.data, OwnTable({}))
            self.restore(page, link, key or self.current)

    def restore(self, page: str, settings: Settings, key: str) -> None:
        """Makes these the page's settings, with the table `key` as the chosen one."""
        self.page, self.tabs[page] = page, settings.tab
        self.tables.setdefault(key, OwnTable({}))
        if key != self.current:
            self.choose(key)
        self.show_example(settings.example)
        for name in _OF_VISITOR.intersection(settings.with_table):
            self.table[name] = getattr(settings, name)
        self.change(
            **{name: getattr(settings, name) for name in _OF_TABLE | _OF_VISITOR | _OF_VIEW}
        )

    def _key_of(self, link: Settings) -> str | None:
        if link.data not in ("typed", "upload"):
            return link.data
        same = "table" if link.data == "typed" else "digest"
        for key, table in self.tables.items():
            own = Settings(**table.values)
            if (own.data, getattr(own, same)) == (link.data, getattr(link, same)):
                return key
        return None
