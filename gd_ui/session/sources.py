"""The table that the settings point at: synthetic, a sample, typed or uploaded."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
import streamlit as st

from gd_core import DataError, read_table
from gd_core.data.limits import Limits
from gd_core.data.reader.typed_text import with_fractions_worked_out
from gd_core.data.roles import Role, column_roles, question_columns, suggest_columns
from gd_core.data.samples import SAMPLES, load_sample
from gd_core.data.synthetic import PRESETS, Dials, Synthetic, synthesise
from gd_core.data.table import Table
from gd_core.phrases import quoted
from gd_ui.resources.heavy_jobs import progress
from gd_ui.resources.reading_turn import ReadingTurn
from gd_ui.resources.visit import Upload, Visit
from gd_ui.session.settings import PASTED, Settings, dials_of

_BYTES_TO_JUDGE_A_ROW = 30  # in suggesting the columns
_MOST_CELLS_MADE_LEVELS = 200_000
READING = (
    "separator",
    "decimal",
    "header_row",
    "first_row",
    "last_row",
    "sheet",
    "encoding",
    "missing",
    "numbers",
    "categories",
)
TYPED_SLOT = "dataset"
UPLOAD_SLOT = "uploaded table"  # its own, so that a look at a sample does not cost a second reading


@dataclass(frozen=True, eq=False)
class Dataset:
    key: Hashable  # changes whenever any cell does
    table: Table
    target: str  # preselected, like the features
    features: tuple[str, ...]
    usable: tuple[str, ...]  # all columns that hold anything
    numeric: tuple[str, ...]
    truth: Synthetic | None = None

    def cells_of(self, features: Sequence[str]) -> int:
        """In a model of these features, where each level of a category makes a column."""
        frame = self.table.frame
        categories = set(frame.columns).difference(self.numeric)
        return len(frame) * sum(frame[n].nunique() if n in categories else 1 for n in features)


# Synthetic tables are nobody's own, so a class that opens one link shares one, while it is in use.
_made: "WeakValueDictionary[Hashable, Dataset]" = WeakValueDictionary()


def limits() -> Limits:
    return Limits(st.get_option("server.maxUploadSize"))


def is_bundled(settings: Settings) -> bool:
    return settings.data in PRESETS or settings.data in SAMPLES


def load(settings: Settings, visit: Visit) -> Dataset:
    """The table follows from the settings alone, so one link is one table."""
    whole = load_whole(settings, visit)
    if not settings.left_out:
        return whole

    def shorten() -> Dataset:
        table = replace(whole.table, frame=_without(whole.table.frame, settings.left_out))
        return replace(whole, key=key, table=table)

    return visit.remember("shortened table", key := (whole.key, settings.left_out), shorten)


def row_numbers(count: int, left_out: Sequence[int]) -> list[int]:
    """Of the first rows that remain, as the whole table numbers them."""
    return [row for row in range(1, count + len(left_out) + 1) if row not in left_out][:count]


def _without(frame: pd.DataFrame, left_out: Sequence[int]) -> pd.DataFrame:
    return frame[~np.isin(np.arange(1, len(frame) + 1), left_out)].reset_index(drop=True)


def load_whole(settings: Settings, visit: Visit) -> Dataset:
    """With the rows that were left out by hand."""
    if is_bundled(settings):
        dials = dials_of(settings) if settings.data in PRESETS else None
        key = settings.data, dials, dials and settings.seed, settings.categories
        return visit.remember("dataset", key, lambda: _bundled(key, settings))
    slot, identity, content = _own_table(settings, visit)
    reading = reading_of(settings)
    read = partial(read_dataset, content, identity, reading, slot == TYPED_SLOT)
    return visit.remember(slot, (identity, *reading.values()), read)


def try_loading(settings: Settings, visit: Visit) -> Dataset:
    """Like `load`, but a refusal leaves the table that was loaded in place."""
    slot, identity, content = _own_table(settings, visit)
    dataset = read_dataset(content, identity, reading_of(settings), slot == TYPED_SLOT)
    visit.results[slot] = dataset.key, dataset
    return dataset


def read_upload(settings: Settings, upload: Upload) -> Dataset:
    return read_dataset(upload.content, upload.digest, reading_of(settings))


def cells_as_written(settings: Settings, visit: Visit) -> Callable[[], pd.DataFrame | None]:
    """A function that reads the visitor's table again as text. It needs no session."""
    if settings.data not in ("typed", "upload"):
        return lambda: None
    content, options = _own_table(settings, visit)[2], _options(reading_of(settings))

    def read() -> pd.DataFrame | None:
        with reading_progress(content) as turn:
            written = read_table(content, keep_written=True, limits=turn.limits, **options).written
            if written is None or not settings.left_out:
                return written
            turn.limits.reserve(written.memory_usage().sum())
            return _without(written, settings.left_out)

    return read


def _own_table(settings: Settings, visit: Visit) -> tuple[str, str, bytes]:
    """The slot, identity and bytes of a typed or uploaded table."""
    if settings.data == "typed":
        typed = with_fractions_worked_out(settings.table, settings.decimal)
        return TYPED_SLOT, settings.table, typed.encode()
    if upload := visit.uploads.get(settings.digest or ""):
        return UPLOAD_SLOT, upload.digest, upload.content
    if settings.file == PASTED:
        raise DataError(
            "This view was made with a pasted table that is too long for a link. Choose “Type or "
            "paste a table” under Data and paste it again, or upload it as a file."
        )
    wanted = f"the file {quoted(settings.file)}" if settings.file else "a file"
    where = f"Upload it {'under Table' if settings.present else 'in the sidebar'}"
    raise DataError(
        f"This view was made with {wanted}. Uploads do not travel in links, and do not outlast a "
        f"closed tab, a long break or a restart of the server. {where} to see the same run, or "
        "choose other data."
    )


def reading_of(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in READING}


def reading_progress(content: bytes, within: Limits | None = None) -> ReadingTurn:
    """Every reading of a file goes through this, with the `limits` of the turn that it gives."""
    return ReadingTurn(within or limits(), len(content))


def read_dataset(
    content: bytes, identity: str, reading: dict[str, Any], is_typed: bool = False
) -> Dataset:
    with reading_progress(content) as turn:
        table = read_table(content, limits=turn.limits, progress=turn, **_options(reading))
        turn.limits.reserve(_BYTES_TO_JUDGE_A_ROW * len(table.frame))
        return _dataset((identity, *reading.values()), table, is_typed=is_typed)


def _options(reading: dict[str, Any]) -> dict[str, Any]:
    return reading | {"missing": list(filter(None, [reading["missing"]]))}


def _bundled(key: Hashable, settings: Settings) -> Dataset:
    if settings.data in PRESETS:
        plain = _synthetic(settings.data, dials_of(settings), settings.seed)
    else:
        sample = SAMPLES[settings.data]
        plain = _dataset(key, load_sample(settings.data), (sample.target, sample.features))
    frame = plain.table.frame
    chosen = [name for name in settings.categories if name in plain.numeric]
    if not chosen:
        return plain
    if len(frame) * len(chosen) > _MOST_CELLS_MADE_LEVELS:
        raise DataError("These columns have too many values to become categories.")
    levels = {
        name: frame[name].map("{:.15g}".format, "ignore").astype("category") for name in chosen
    }
    return _dataset(key, Table(frame.assign(**levels)), (plain.target, plain.features))


def _dataset(
    key: Hashable,
    table: Table,
    chosen: tuple[str, Sequence[str]] | None = None,
    truth: Synthetic | None = None,
    is_typed: bool = False,
) -> Dataset:
    frame = table.frame
    usable = tuple(frame.columns)
    if chosen is None:
        with progress("Looking at the columns…", heavy=frame.shape[1] > 300):
            roles = column_roles(frame)
            chosen = (question_columns if is_typed else suggest_columns)(frame, roles)
        usable = tuple(name for name in usable if roles[name] is not Role.empty)
    kinds = dict(frame.dtypes)
    numeric = tuple(name for name in usable if kinds[name].kind in "fiub")
    target, features = chosen
    return Dataset(key, table, target, tuple(features), usable, numeric, truth)


def _synthetic(preset: str, dials: Dials, seed: int) -> Dataset:
    cells = dials.rows * (dials.columns + 1)
    if cells > limits().cells:
        raise DataError(
            f"rows={dials.rows:,} and columns={dials.columns} make {cells:,} cells; "
            f"this server allows {limits().cells:,}."
        )
    key = preset, dials, seed
    with progress("Making the data…", cells > 1e6 and key not in _made, 3 * 8 * cells / 2**20):
        if (dataset := _made.get(key)) is None:
            truth = synthesise(preset, dials, seed)
            *features, target = truth.frame.columns
            dataset = _made[key] = _dataset(key, Table(truth.frame), (target, features), truth)
    return dataset
