"""What the training table says about a file of new cases: its separator, header and columns."""

from collections.abc import Iterable, Sequence

import pandas as pd

from gd_core.data.reader.layout import JUDGED_COLUMNS, Layout, find_layout
from gd_core.data.reader.names import name_key, unique_names
from gd_core.data.reader.separators import CANDIDATES, Dialect
from gd_core.data.reader.spelling import is_number, is_quantity
from gd_core.data.table import Reading, Spelling, Table
from gd_core.errors import DataError
from gd_core.phrases import columns_named, counted


class Training:
    def __init__(self, table: Table, columns: Sequence[str]) -> None:
        frame = table.frame
        self.reading = table.reading or Reading("text")
        self.names, self.used = list(frame.columns), list(columns)
        self.numbers = {
            name: table.spellings.get(name, Spelling())
            for name in columns
            if pd.api.types.is_numeric_dtype(frame[name])
        }
        self.categories = tuple(name for name in columns if name not in self.numbers)
        self._levels = _plain(v for name in self.categories for v in frame[name].dropna().unique())
        self._all, self._used = _plain(self.names), _plain(columns)

    def is_named_in(self, cells: Iterable[str]) -> bool:
        return self._used <= _plain(cells)

    def separator(self, lines: list[str]) -> str:
        """The one that shows the training names, or else rows of the right width and kind."""

        def fit(mark: str) -> tuple[int, int, float]:
            try:
                rows = [row for row, _ in Dialect(mark).split(lines) if any(row)]
            except DataError:
                return -1, 0, 0
            header = max(rows, key=self._names_in, default=[])
            named = self._names_in(header)
            widths = [len(header)] if named else [len(self.used), len(self.names)]
            cells = [cell.strip() for row in rows[-20:] for cell in row[:JUDGED_COLUMNS] if cell]
            known = sum(map(self._is_value, cells)) / max(1, len(cells))
            return named, sum(any(_spans(row, w) for w in widths) for row in rows), known

        return max([self.reading.separator or ",", *CANDIDATES], key=fit)

    def layout(self, head: list[list[str]]) -> Layout:
        if self._names_in(header := max(head, key=self._names_in)):
            return find_layout(head, head.index(header) + 1)
        layout = find_layout(head, None)
        is_header = layout.names and not any(map(self._is_value, layout.names))
        return layout if is_header else find_layout(head, 0)

    def match(self, layout: Layout, is_filled: list[bool]) -> dict[int, str]:
        """The training name of each column that has one, by its place."""
        if not layout.names:
            for names in (self.names, self.used):
                if _spans(is_filled, len(names)):
                    layout.notes.append(f"Matched by position to {columns_named(names)}.")
                    return dict(enumerate(names))
            raise DataError(
                f"The file has no header and {counted(len(is_filled), 'column')}, but the model "
                f"needs {columns_named(self.used)}. Put the names in the first row."
            )
        found = unique_names(layout.names, [])
        matched = {place: name for place, name in enumerate(found) if name in self.used}
        free = {name_key(name): p for p, name in reversed([*enumerate(found)]) if p not in matched}
        for name in self.used:
            if name not in found and name_key(name) in free:
                matched[free.pop(name_key(name))] = name
        if absent := [name for name in self.used if name not in matched.values()]:
            needs, has = columns_named(absent), columns_named(found)
            raise DataError(f"The model needs {needs}, but the file has {has}.")
        return matched

    def _names_in(self, row: list[str]) -> int:
        """A name such as 2020 could be a value, so it counts only in a complete header."""
        names = _plain(row) & self._all
        is_header = self._used <= names or not all(map(is_number, names))
        return len(names) + len(names & self._used) if is_header else 0

    def _is_value(self, cell: str) -> bool:
        return is_quantity(cell) or name_key(cell) in self._levels


def _spans(row: Sequence[object], width: int) -> bool:
    return len(row) >= width and not any(row[width:])


def _plain(names: Iterable[object]) -> set[str]:
    return set(map(name_key, names))
