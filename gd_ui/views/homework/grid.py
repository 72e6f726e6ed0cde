"""The one grid of Check my work: typed into, or filled from a paste and then confirmed."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd
import streamlit as st

from gd_core import DataError, Diagnosis
from gd_core.teaching.checking.claims import Claim, Kind, Role, written_as
from gd_core.teaching.checking.findings import Doubt
from gd_ui.session.lab import Lab
from gd_view.wording.checking import role_name

ITERATION = "Iteration"
_NUMBERS = itertools.count()
BLANK_ROWS, ROWS_IN_VIEW, ROW_HEIGHT = 5, 6, 32
COLUMNS_IN_VIEW, COLUMN_WIDTH = 5, 90


@dataclass
class Grid:
    """It belongs to one paste, so nothing that she chose carries over to another."""

    pasted: str
    roles: dict[str, Role]  # by column
    filled: pd.DataFrame  # by the lab
    cells: pd.DataFrame  # as she left them. They are text, since digits say how precise they are
    shown: pd.DataFrame  # what the editor began from
    is_confirmed: bool = False
    number: int = field(default_factory=_NUMBERS.__next__)  # a new one starts the editor afresh

    def __copy__(self) -> "Grid":
        return replace(self, number=next(_NUMBERS))

    @property
    def is_edited(self) -> bool:
        return _texts(self.cells) != _texts(self.filled)

    @property
    def is_hers(self) -> bool:
        return self.is_confirmed or not self.pasted

    def confirm(self) -> None:
        self.is_confirmed = True

    def start_from_first_row(self) -> None:
        """Counts the iterations from her first row."""
        with suppress(DataError):
            first = min((claim.updates for claim in self.claims()), default=0)
            rows = [
                [said and str(int(said) - first), *rest]
                for said, *rest in _texts(self.cells)
                if any(rest)
            ]
            self.cells, self.number = (
                pd.DataFrame(rows, columns=self.cells.columns),
                next(_NUMBERS),
            )
        self.confirm()

    def claims(self) -> list[Claim]:
        """A blank iteration keeps the spacing of the two above it."""
        found, counts = [], list[int]()
        for said, *cells in (row for row in _texts(self.cells) if any(row[1:])):
            if said and not (said.isascii() and said.isdigit() and len(said) < 10):
                raise DataError("An iteration must be a whole number, such as 0, 1 or 100.")
            if not said and (len(counts) < 2 or counts[-1] <= counts[-2]):
                raise DataError(
                    "Fill in the Iteration column: how many updates came before each row."
                )
            counts.append(t := int(said) if said else 2 * counts[-1] - counts[-2])
            own = zip(self.roles.values(), cells, strict=True)
            found += [Claim(t, role, written_as(cell), t) for role, cell in own if cell]
        return found


def grid_of(lab: Lab, pasted: str, found: Diagnosis | None) -> Grid:
    """Draws it. Her edits last until the paste or the question's coefficients change."""
    count, read = lab.problem.n_parameters, found.read if found else []
    usual = [*(Role(Kind.COEFFICIENT, j) for j in range(count)), Role(Kind.COST)]
    roles = {
        role_name(role, lab.problem, lab.symbol): role for role in usual + [c.role for c in read]
    }
    filled = _filled(roles, read, found.doubt if found else None)
    grid: Grid | None = st.session_state.get("grid")
    is_same = (
        grid is not None
        and grid.pasted == pasted
        and list(grid.roles.values())[: count + 1] == usual
    )
    if not (grid and is_same and (grid.is_hers or grid.is_edited or grid.filled.equals(filled))):
        grid = Grid(pasted, roles, filled, filled, filled)
        st.session_state["grid"] = grid
    key = f"grid {grid.number}"
    width = COLUMN_WIDTH if len(grid.roles) > COLUMNS_IN_VIEW else None  # then it scrolls
    if key not in st.session_state:  # the editor forgets its edits once it is out of view
        grid.shown = grid.cells.reset_index(drop=True)
    grid.cells = st.container(key="grid_place").data_editor(
        grid.shown,
        key=key,
        hide_index=True,
        num_rows="add",
        placeholder="",
        row_height=ROW_HEIGHT,
        height=ROW_HEIGHT * (min(len(grid.shown), ROWS_IN_VIEW) + 2) + 6,
        column_config={
            name: st.column_config.TextColumn(role_name(role, lab.problem, lab.symbol), width=width)
            for name, role in grid.roles.items()
        },
    )
    return grid


def _filled(roles: dict[str, Role], read: Sequence[Claim], doubt: Doubt | None) -> pd.DataFrame:
    """An iteration that the lab could only guess is left for her to give."""
    names = {role: name for name, role in roles.items()}
    rows: dict[tuple[int, bool, int], dict[str, str]] = {}
    is_unsure = doubt in (Doubt.COUNT, Doubt.TABLE)
    if doubt is Doubt.START:
        rows[0, True, 0] = {}
    for claim in read:
        place = claim.updates, claim.is_counted or not is_unsure, 0
        while rows.get(place, {}).get(names[claim.role], claim.written.text) != claim.written.text:
            place = *place[:2], place[2] + 1
        rows.setdefault(place, {})[names[claim.role]] = claim.written.text
    guessed = sorted({t for t, is_sure, _ in rows if not is_sure})
    offered = guessed[:2] if 1 < len(guessed) >= guessed[-1] else []
    cells = [
        {ITERATION: str(t) if is_sure or t in offered else ""} | rows[t, is_sure, repeat]
        for t, is_sure, repeat in sorted(rows, key=lambda place: (not place[1], place))
    ]
    blank = [{ITERATION: str(t)} for t in range(BLANK_ROWS)]
    return pd.DataFrame(cells or blank, columns=[ITERATION, *roles], dtype=str).fillna("")


def _texts(cells: pd.DataFrame) -> list[list[str]]:
    return [[str(cell).strip() for cell in row] for row in cells.fillna("").to_numpy().tolist()]
