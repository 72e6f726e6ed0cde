"""The table that the settings point at: synthetic, a sample, typed or uploaded."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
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
from gd_ui.settings import DEFAULTS, DIALS, MAX_TYPED, Settings, dials_of
from gd_ui.wording.labels import quoted
from gd_ui.work import progress

_HEAVY_BYTES = 100_000
READING = ("separator", "decimal", "header_row", "sheet", "encoding", "missing")
# These describe one table's columns, and mean nothing for the next.
TIED_TO_COLUMNS = ("target", "features", "alpha", "start", "axes")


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
            "dataset", (text, *reading.values()), lambda: _read(text.encode(), text, reading)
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


def choose(source: str) -> None:
    """Switch to another table, leaving behind what belonged to the last."""
    names = (*DIALS, *READING, *TIED_TO_COLUMNS, "file", "digest")
    state.change(data=source, **{name: getattr(DEFAULTS, name) for name in names})
    state.forget_all()
    state.belongings().pop("refused", None)
    if source == "upload" and (upload := current_upload()):
        state.change(file=upload.name, digest=upload.digest, **upload.reading)


def refused_upload() -> tuple[str, bytes, dict[str, Any]] | None:
    """The name and content of a file that could not be used, and the options last tried on it."""
    return state.belongings().get("refused")


def accept_upload(name: str, content: bytes, reading: dict[str, Any] | None = None) -> None:
    """Make this file the data. If it cannot be used, say why and keep what there was."""
    settings = state.settings()
    digest = hashlib.sha256(content).hexdigest()
    is_awaited = settings.data == "upload" and current_upload() is None
    is_the_links = is_awaited and settings.digest in (None, digest[:12])
    reading = reading or reading_of(settings if is_the_links else DEFAULTS)
    try:
        dataset = _read(content, digest, reading)
    except DataError as error:
        state.notify(f"{quoted(name)} was not loaded. {error}")
        state.belongings()["refused"] = name, content, reading
        return
    state.belongings().pop("refused", None)
    state.belongings()["upload"] = Upload(name[:255], content, digest[:12], reading, dataset)
    if notes := dataset.table.notes:
        state.notify(" ".join(notes[:3]) + " The Data page has more." * (len(notes) > 3))
    if is_the_links:
        state.change(file=name[:255], digest=digest[:12], **reading)
        return
    if is_awaited:
        state.notify("This is not the very file that the link was made with, so it starts afresh.")
    choose("upload")


def accept_typed(text: str) -> None:
    if len(text) > MAX_TYPED:  # too long for a link, so it is treated like a file
        accept_upload("pasted table", text.encode())
        return
    try:
        before = list(load(state.settings()).table.frame.columns)
    except DataError:
        before = []
    try:
        dataset = _read(text.encode(), text, reading_of(state.settings()))
    except DataError as error:
        state.notify(f"The typed table was not used. {error}")
        return
    state.change(table=text)
    notes = dataset.table.notes[:3]
    if dataset.table.reading and dataset.table.reading.decimal == ",":
        notes.append("Commas were read as decimal marks, so 1,2 is one number.")
    if notes:
        state.notify(" ".join(notes))
    if list(dataset.table.frame.columns) != before:
        # α stays: it usually comes from the same exam question as the table.
        state.change(target=None, features=None, start="zeros", axes=None)


def reread(**overrides: Any) -> None:
    """Read the upload or typed table again with other options, unless that fails."""
    settings, upload = replace(state.settings(), **overrides), current_upload()
    reading = reading_of(settings)
    try:
        before = list(load(state.settings()).table.frame.columns)
        if settings.data == "upload" and upload:
            dataset = _read(upload.content, upload.digest, reading)
            state.belongings()["upload"] = replace(upload, reading=reading, dataset=dataset)
        else:
            dataset = _read(settings.table.encode(), settings.table, reading)
    except DataError as error:
        state.notify(f"Read that way, the table cannot be used, so nothing changed. {error}")
        return
    state.change(**overrides)
    if list(dataset.table.frame.columns) != before:
        state.change(**{name: getattr(DEFAULTS, name) for name in TIED_TO_COLUMNS})


def reading_of(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in READING}


def read(content: bytes, reading: dict[str, Any]) -> Table:
    options: dict[str, Any] = reading | {"missing": list(filter(None, [reading["missing"]]))}
    with progress("Reading the table…", heavy=len(content) > _HEAVY_BYTES) as report:
        return read_table(content, limits=limits(), progress=report, **options)


def _read(content: bytes, identity: str, reading: dict[str, Any]) -> Dataset:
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
