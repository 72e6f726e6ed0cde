"""A table, with an account of how it was read."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd


@dataclass(frozen=True)
class Reading:
    """The settings that were used, whether given or detected."""

    kind: str  # "text", "workbook" or "parquet"
    separator: str | None = None  # " " means runs of whitespace
    decimal: str | None = None
    header_row: int | None = None  # line or sheet row, from 1; 0 means no header
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None


@dataclass(frozen=True)
class Spelling:
    """How the numbers of one column were written."""

    decimal: str | None = None  # None where neither the file nor an override showed one
    unit: str | None = None


class SheetRow(NamedTuple):
    number: int  # from 1
    kind: str  # "header", "data" or "left out"
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """Columns have unique names and hold float64, int64, text or categories of text."""

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # plain sentences
    reading: Reading | None = None
    written: pd.DataFrame | None = None  # every cell of `frame` as the file has it, if asked for
    spellings: dict[str, Spelling] = field(default_factory=dict)  # of the numeric columns
    excerpt: list[SheetRow] = field(default_factory=list)  # the file's top and bottom, as it is
