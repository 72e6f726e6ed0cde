"""Switching to another table. One that cannot be used is named, and the last one stays."""

import hashlib
from dataclasses import replace
from typing import Any

from gd_core import DataError
from gd_ui import state
from gd_ui.settings import DEFAULTS, DIALS, MAX_TYPED
from gd_ui.sources import READING, Upload, current_upload, load, read_dataset, reading_of
from gd_ui.wording.labels import quoted

# These describe one table's columns, and mean nothing for the next.
TIED_TO_COLUMNS = ("target", "features", "alpha", "start", "axes")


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
        dataset = read_dataset(content, digest, reading)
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
        dataset = read_dataset(text.encode(), text, reading_of(state.settings()))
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
            dataset = read_dataset(upload.content, upload.digest, reading)
            state.belongings()["upload"] = replace(upload, reading=reading, dataset=dataset)
        else:
            dataset = read_dataset(settings.table.encode(), settings.table, reading)
    except DataError as error:
        state.notify(f"Read that way, the table cannot be used, so nothing changed. {error}")
        return
    state.change(**overrides)
    if list(dataset.table.frame.columns) != before:
        state.change(**{name: getattr(DEFAULTS, name) for name in TIED_TO_COLUMNS})
