"""Switching to another table. One that cannot be used is named, and the last one stays."""

import hashlib
from dataclasses import replace
from typing import Any, cast

import streamlit as st

from gd_core import DataError
from gd_ui.session import sources, state
from gd_ui.session.settings import DEFAULTS, DIALS, MAX_TYPED, Settings
from gd_ui.session.sources import READING
from gd_ui.session.visit import Upload
from gd_view.wording.labels import quoted

# These describe one table's columns, and mean nothing for the next.
TIED_TO_COLUMNS = ("target", "features", "alpha", "start", "axes")
TIED_TO_TABLE = (*DIALS, *READING, *TIED_TO_COLUMNS, "file")
# Standardised, this valley would be a round bowl.
OPENS_WITH: dict[str, dict[str, Any]] = {"valley": {"scaling": "none"}}
MOST_UPLOADS = 3  # kept, so that Back can return to them


def note_choices() -> None:
    """What she has chosen for this table is still there when she comes back to it."""
    settings = state.settings()
    chosen = {name: getattr(settings, name) for name in TIED_TO_TABLE}
    if settings.data not in ("typed", "upload"):
        chosen["alpha"] = None  # bundled data always opens on an α that works
    _choices()[settings.data, settings.digest] = chosen


def choose(source: str) -> None:
    """Switch to another table: as she left it, or afresh."""
    known = [digest for data, digest in _choices() if data == "upload"]
    digest = [None, *known, *state.visit().uploads][-1] if source == "upload" else None
    _switch_to(_as_left(source, digest))


def accept_upload(name: str, content: bytes, reading: dict[str, Any] | None = None) -> None:
    """Make this file the data. If it cannot be used, say why and keep what there was."""
    before = state.settings()
    upload = Upload(name[:255], content, hashlib.sha256(content).hexdigest()[:12])
    is_awaited = before.data == "upload" and before.digest not in state.visit().uploads
    # A link that names no digest is for whichever file comes.
    settings = before if is_awaited and not before.digest else _as_left("upload", upload.digest)
    settings = replace(settings, file=upload.name, digest=upload.digest, **reading or {})
    try:
        dataset = sources.try_loading(settings, state.visit(), upload)
    except DataError as error:
        state.notify(f"{quoted(name)} was not loaded. {error}")
        state.visit().refused = name, content, sources.reading_of(settings)
        return
    _keep(upload)
    if notes := dataset.table.notes:
        state.notify(" ".join(notes[:3]) + " The Data page has more." * (len(notes) > 3))
    if is_awaited and before.digest not in (None, upload.digest):
        state.notify(
            "This is not the very file that the link was made with, so it starts afresh. Upload "
            f"{quoted(before.file or 'that file')} to get the link's settings back."
        )
    _switch_to(settings)


def accept_typed(text: str) -> None:
    if len(text) > MAX_TYPED:  # too long for a link, so it is treated like a file
        accept_upload("pasted table", text.encode())
        return
    before = _columns_now()
    try:
        dataset = sources.try_loading(replace(state.settings(), table=text), state.visit())
    except DataError as error:
        state.notify(f"The typed table was not used. {error}")
        return
    state.change(table=text)
    table, notes = dataset.table, dataset.table.notes[:3]
    varies = table.frame.nunique() > 1
    can_be_scaled = varies[dataset.target] and varies[list(dataset.features)].any()
    if not can_be_scaled and state.settings().scaling != "none":
        state.change(scaling="none")
        notes.append("Columns that do not vary cannot be scaled, so Scaling is now None.")
    if table.reading and table.reading.decimal == ",":
        notes.append("Commas were read as decimal marks, so 1,2 is one number.")
    if notes:
        state.notify(" ".join(notes))
    if list(table.frame.columns) != before:
        # α stays: it usually comes from the same exam question as the table.
        state.change(target=None, features=None, start="zeros", axes=None)


def reread(**overrides: Any) -> None:
    """Read the table again with other options, unless that fails."""
    before, settings = _columns_now(), replace(state.settings(), **overrides)
    load = sources.try_loading if settings.data in ("typed", "upload") else sources.load
    try:
        columns = list(load(settings, state.visit()).table.frame.columns)
    except DataError as error:
        state.notify(f"Read that way, the table cannot be used, so nothing changed. {error}")
        return
    state.change(**overrides)
    if columns != before:
        state.change(**{name: getattr(DEFAULTS, name) for name in TIED_TO_COLUMNS})


def _choices() -> dict[tuple[str, str | None], dict[str, Any]]:
    return cast(dict[Any, Any], st.session_state.setdefault("choices", {}))


def _as_left(source: str, digest: str | None) -> Settings:
    fresh = {name: getattr(DEFAULTS, name) for name in TIED_TO_TABLE}
    chosen = _choices().get((source, digest), fresh)
    settings = replace(state.settings(), data=source, digest=digest, **chosen)
    lent = OPENS_WITH.get(state.settings().data, {})
    returned = {
        n: getattr(DEFAULTS, n) for n, value in lent.items() if getattr(settings, n) == value
    }
    return replace(settings, **returned | OPENS_WITH.get(source, {}))


def _switch_to(settings: Settings) -> None:
    state.change(**vars(settings))
    state.visit().forget_results(but=sources.UPLOAD_SLOT)
    state.visit().refused = None


def _keep(upload: Upload) -> None:
    """Earlier files stay only while all together are within the limit on one."""
    uploads = state.visit().uploads
    uploads.pop(upload.digest, None)
    uploads[upload.digest] = upload
    most = sources.limits().file_bytes
    while len(uploads) > MOST_UPLOADS or sum(len(u.content) for u in uploads.values()) > most:
        del uploads[next(iter(uploads))]


def _columns_now() -> list[str]:
    try:
        return list(sources.load(state.settings(), state.visit()).table.frame.columns)
    except DataError:
        return []
