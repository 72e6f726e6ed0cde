"""The table that the settings point at: synthetic, a sample, typed or uploaded."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, cast
from weakref import WeakValueDictionary

import streamlit as st

from gd_core import DataError, read_table
from gd_core.data.limits import Limits
from gd_core.data.roles import Role, column_roles, suggest_columns
from gd_core.data.samples import SAMPLES, load_sample
from gd_core.data.synthetic import PRESETS, Dials, Synthetic, synthesise
from gd_core.data.table import Table
from gd_ui import state
from gd_ui.settings import Settings, dials_of
from gd_ui.wording.labels import quoted
from gd_ui.work import progress

_HEAVY_BYTES = 100_000
READING = ("separator", "decimal", "header_row", "sheet", "encoding", "missing")


@dataclass(frozen=True, eq=False)
class Dataset:
    key: Hashable  # changes whenever any cell does
    table: Table
    target: str  # preselected, like the features
    features: tuple[str, ...]
    usable: tuple[str, ...]  # all columns that hold anything
    numeric: tuple[str, ...]
    truth: Synthetic | None = None


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    digest: str
    reading: dict[str, Any]
    dataset: Dataset


# Synthetic tables are nobody's own, so a class that opens one link shares one, while it is in use.
_made: "WeakValueDictionary[Hashable, Dataset]" = WeakValueDictionary()


def limits() -> Limits:
    return Limits(st.get_option("server.maxUploadSize"))


def current_upload() -> Upload | None:
    return cast(Upload | None, state.belongings().get("upload"))


def load(settings: Settings) -> Dataset:
    if settings.data in PRESETS:
        key = settings.data, dials_of(settings), settings.seed
        return state.remember("dataset", key, lambda: _synthetic(*key))
    if settings.data in SAMPLES:
        sample = SAMPLES[name := settings.data]
        return state.remember(
            "dataset",
            name,
            lambda: _dataset(name, load_sample(name), (sample.target, sample.features)),
        )
    if settings.data == "typed":
        text, reading = settings.table, reading_of(settings)
        return state.remember(
            "dataset", (text, *reading.values()), lambda: read_dataset(text.encode(), text, reading)
        )
    upload = current_upload()
    if upload is None or settings.digest not in (None, upload.digest):
        wanted = f"the file {quoted(settings.file)}" if settings.file else "a file"
        where = f"{'Press Leave and upload' if settings.present else 'Upload'} it in the sidebar"
        raise DataError(
            f"This link was made with {wanted}, and uploads do not travel in links. "
            f"{where} to see the same run, or choose other data."
        )
    return upload.dataset


def reading_of(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in READING}


def read(content: bytes, reading: dict[str, Any]) -> Table:
    options: dict[str, Any] = reading | {"missing": list(filter(None, [reading["missing"]]))}
    with progress("Reading the table…", heavy=len(content) > _HEAVY_BYTES) as report:
        return read_table(content, limits=limits(), progress=report, **options)


def read_dataset(content: bytes, identity: str, reading: dict[str, Any]) -> Dataset:
    return _dataset((identity, *reading.values()), read(content, reading))


def _dataset(
    key: Hashable,
    table: Table,
    chosen: tuple[str, Sequence[str]] | None = None,
    truth: Synthetic | None = None,
) -> Dataset:
    frame = table.frame
    usable = tuple(frame.columns)
    if chosen is None:
        with progress("Looking at the columns…", heavy=frame.shape[1] > 300):
            roles = column_roles(frame)
            chosen = suggest_columns(frame, roles)
        usable = tuple(name for name in usable if roles[name] is not Role.empty)
    kinds = dict(frame.dtypes)
    numeric = tuple(name for name in usable if kinds[name].kind in "fiub")
    return Dataset(key, table, chosen[0], tuple(chosen[1]), usable, numeric, truth)


def _synthetic(preset: str, dials: Dials, seed: int) -> Dataset:
    cells = dials.rows * (dials.columns + 1)
    if cells > limits().cells:
        raise DataError(
            f"rows={dials.rows:,} and columns={dials.columns} make {cells:,} cells; "
            f"this server allows {limits().cells:,}."
        )
    key = preset, dials, seed
    with progress("Making the data…", heavy=cells > 1e6 and key not in _made):
        if (dataset := _made.get(key)) is None:
            truth = synthesise(preset, dials, seed)
            *features, target = truth.frame.columns
            dataset = _made[key] = _dataset(key, Table(truth.frame), (target, features), truth)
    return dataset
