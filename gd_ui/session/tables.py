"""The visitor's list of tables. One that cannot be used is named, and the last one stays."""

from dataclasses import replace
from typing import Any

import pandas as pd

from gd_core import DataError
from gd_core.data.samples import SAMPLES
from gd_core.phrases import quoted
from gd_core.problem.formulas import formula_of
from gd_ui.resources.visit import ServerFull, Upload, Visit
from gd_ui.session import sources, state
from gd_ui.session.settings import EXAM_TABLE, Settings, defaults, digest_of
from gd_ui.session.sources import READING, Dataset
from gd_ui.session.workspace import OwnTable, Values

EXAMPLE = "example"  # in the list, on a page that has one
# The tables that everyone has: a title, and the link that it stands for.
CATALOGUE: dict[str, tuple[str, Values]] = {
    "houses": ("Synthetic houses", {"data": "houses"}),
    "single": ("Synthetic: one feature", {"data": "single"}),
    "round": ("Synthetic: a round bowl", {"data": "round"}),
    "valley": ("Synthetic: a narrow valley", {"data": "valley", "scaling": "none"}),
    "collinear": ("Synthetic: nearly collinear", {"data": "collinear"}),
    "curve": ("Synthetic: a curve", {"data": "curve"}),
    **{name: (sample.title, {"data": name}) for name, sample in SAMPLES.items()},
    "typed": ("Type or paste a table", {"data": "typed"}),
}
TIED_TO_COLUMNS = ("target", "features", "alpha", "start", "axes", "kept")
MOST_UPLOADS = 3
_OF_THE_BYTES = "first_row", "last_row", "left_out"  # in an updated file they mean other rows


def titles() -> dict[str, str]:
    """Of every table that can be chosen here, by its key."""
    space = state.workspace()
    found = {EXAMPLE: f"Example: {space.offered_example.title}"} if space.offered_example else {}
    found |= {key: title for key, (title, _) in CATALOGUE.items()}
    for key, table in space.tables.items():
        if table.values.get("data") == "upload":
            found[key] = f"Upload: {table.values.get('file') or 'none yet'}"
        elif key not in CATALOGUE:
            found[key] = table.title or f"Typed table {key.split()[-1]}"
    return found


def on_show() -> str:
    return EXAMPLE if state.workspace().example else state.workspace().current


def choose(key: str) -> None:
    """Switch to another table: as it was left, or afresh."""
    space = state.workspace()
    if key == EXAMPLE:
        space.show_example()
    elif key in space.tables or key in CATALOGUE:
        if key not in space.tables:
            space.tables[key] = OwnTable(dict(CATALOGUE[key][1]))
        space.choose(key)
    _forget_the_last_table()


def keep_example() -> None:
    """The example, as it stands, becomes another table in the list."""
    if example := state.workspace().example:
        values = dict(state.workspace().table)
        if values["data"] == "typed":
            state.workspace().add("typed", OwnTable(values))
        else:
            keep(example.title.capitalize(), values)


def keep(title: str, values: Values) -> None:
    """A table from elsewhere, in place of an earlier one with that title."""
    space = state.workspace()
    space.tables[key := f"kept: {title}"] = OwnTable(values, title)
    space.choose(key)


def accept_upload(name: str, content: bytes, reading: Values | None = None) -> None:
    """Make this file the data. If it cannot be used, say why and keep what there was."""
    space, upload = state.workspace(), Upload(name[:255], content, digest_of(content))
    before, file = (
        state.settings(),
        {"data": "upload", "file": upload.name, "digest": upload.digest},
    )
    try:
        key, dataset = _recognised(upload, reading)
    except DataError as error:
        state.notify(f"{quoted(name)} was not loaded. {error}")
        # It is kept to be read in another way, which cannot help a full server.
        is_kept = not isinstance(error, ServerFull)
        state.visit().refused = (name, content, reading or defaults(READING)) if is_kept else None
        return
    was_awaited = before.data == "upload" and before.digest not in state.visit().uploads
    if key is None:
        space.add("upload", OwnTable({}))
    else:
        space.choose(key)
    table = space.tables[space.current]
    if table.values.get("digest") != upload.digest:  # a row more must not change the model
        table.values |= {n: v for n, v in table.suggested.items() if table.values.get(n) is None}
        if table.values.get("digest"):
            dropped = [name for name in _OF_THE_BYTES if table.values.pop(name, None)]
            was_cut = " No row is cut off or left out by hand now." * bool(dropped)
            state.notify(
                f"This file has changed, and keeps the settings of the earlier one.{was_cut}"
            )
    table.values |= file | (reading or {})
    _note_columns(dataset)
    _keep_file(upload)
    if notes := dataset.table.notes:
        state.notify(" ".join([*notes[:3], *(["“See the data” has more."] if notes[3:] else [])]))
    if was_awaited and key is None:
        state.notify(
            "This is not the very file that the link was made with, so it starts afresh. Upload "
            f"{quoted(before.file or 'that file')} to get the link's settings back."
        )
    _forget_the_last_table()


def _recognised(upload: Upload, reading: Values | None) -> tuple[str | None, Dataset]:
    """The file as it is read, and the table of which it is a copy or a newer copy, if any."""
    space, readings = state.workspace(), Visit()  # which keeps only the last, or its refusal

    def read_like(values: Values) -> Dataset:
        settings = Settings(**values | (reading or {}))
        key = tuple(sources.reading_of(settings).values())
        return readings.remember("table", key, lambda: sources.read_upload(settings, upload))

    files = {key: one for key, one in space.tables.items() if one.values.get("data") == "upload"}
    for key, table in files.items():
        digest = table.values.get("digest")
        # A link that names no digest is for whichever file comes.
        if digest == upload.digest or (digest is None and key == space.current):
            return key, read_like(table.values)
    for key, table in files.items():
        try:
            dataset = read_like(table.values | defaults(_OF_THE_BYTES))
            is_awaited = key == space.current and not table.columns
            is_linked = is_awaited and _fits(Settings(**table.values), dataset, upload.name)
        except ServerFull:
            raise
        except DataError:
            continue
        if is_linked or _columns_of(dataset) == table.columns:
            return key, dataset
    return None, read_like({})


def _fits(link: Settings, dataset: Dataset, name: str) -> bool:
    """Whether a file has every column that a link names or, if it names none, its file's name."""
    columns = dataset.table.frame.columns
    named = [*(link.features or ()), *filter(None, [link.target])]
    return (
        all(n in columns or formula_of(n, columns) for n in named) if named else name == link.file
    )


def accept_typed(text: str) -> None:
    earlier, before, was_stock = _frame_now(), _columns_now(), state.settings().table == EXAM_TABLE
    try:
        dataset = sources.try_loading(replace(state.settings(), table=text), state.visit())
    except DataError as error:
        state.notify(f"The typed table was not used. {error}")
        return
    keep_example()  # once typed over, it is the visitor's
    state.change(table=text)
    frame = dataset.table.frame
    if earlier.shape == frame.shape and earlier.set_axis(frame.columns, axis=1).equals(frame):
        _rename(dict(zip(earlier, frame, strict=True)))
        return
    if not (was_stock or set(before) & set(_columns_of(dataset))):  # another table altogether
        state.change(**defaults({"alpha", "scaling", "ridge", "test_share"}))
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
    if _columns_of(dataset) != before:
        # α may stay: it usually comes from the same exam question as the table.
        state.change(**defaults(set(TIED_TO_COLUMNS) - {"alpha"}))


def _rename(names: dict[Any, Any]) -> None:
    """Only the header has changed, so the model stays, as far as it is made of plain columns."""
    settings = state.settings()
    if all(old == new for old, new in names.items()):
        return
    features = settings.features and tuple(names.get(name, name) for name in settings.features)
    state.change(target=names.get(settings.target), features=features, kept=())


def reread(**overrides: Any) -> None:
    """Read the table again with other options, unless that fails."""
    before, settings = _columns_now(), replace(state.settings(), **overrides)
    load = sources.try_loading if settings.data in ("typed", "upload") else sources.load
    try:
        dataset = load(settings, state.visit())
    except DataError as error:
        state.notify(f"Read that way, the table cannot be used, so nothing changed. {error}")
        return
    state.change(**overrides)
    if _columns_of(dataset) != before:
        state.change(**defaults(TIED_TO_COLUMNS))
    if settings.data == "upload":
        _note_columns(dataset)


def _note_columns(dataset: Dataset) -> None:
    table = state.workspace().tables[state.workspace().current]
    table.columns = _columns_of(dataset)
    table.suggested = {"target": dataset.target, "features": dataset.features}
    state.visit().results[sources.UPLOAD_SLOT] = dataset.key, dataset


def _forget_the_last_table() -> None:
    state.visit().forget_results(but=sources.UPLOAD_SLOT)
    state.visit().refused = None


def _keep_file(upload: Upload) -> None:
    """Earlier files stay only while all together are within the limit on one."""
    uploads = state.visit().uploads
    uploads.pop(upload.digest, None)
    uploads[upload.digest] = upload
    most = sources.limits().file_bytes
    while len(uploads) > MOST_UPLOADS or sum(len(u.content) for u in uploads.values()) > most:
        del uploads[next(iter(uploads))]


def _columns_of(dataset: Dataset) -> tuple[str, ...]:
    """In any order."""
    return tuple(sorted(dataset.table.frame.columns))


def _columns_now() -> tuple[str, ...]:
    return tuple(sorted(_frame_now().columns))


def _frame_now() -> pd.DataFrame:
    try:
        return sources.load_whole(state.settings(), state.visit()).table.frame
    except DataError:
        return pd.DataFrame()
