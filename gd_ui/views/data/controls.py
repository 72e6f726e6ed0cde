"""The Data page's controls: dials for synthetic data, and overrides for how a file is read."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from gd_core.data.table import Reading
from gd_core.phrases import quoted, short
from gd_ui.layout import text, widgets
from gd_ui.session import sources, state, tables
from gd_ui.session.lab import Lab
from gd_ui.session.settings import ENCODINGS, dials_of
from gd_view.documents.sheet_excerpt import sheet_html
from gd_view.wording.numbers import number

_TENTHS = [step / 10 for step in range(11)]
DIALS: dict[str, tuple[str, list[float]]] = {
    "rows": ("Rows", [3, 5, 10, 20, 40, 100, 300, 1000, 10_000, 100_000, 1_000_000]),
    "noise": ("Noise", [0, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2]),
    "ratio": ("Ratio of scales", [1, 2, 3, 6, 10, 30, 100, 600, 10_000, 1e6]),
    "offset": ("Offset, in σ", [0, 0.5, 1, 2, 3.5, 10, 30, 100]),
    "correlation": ("Correlation", [0, 0.3, 0.55, 0.8, 0.9, 0.95, 0.99, 0.999, 0.9999]),
    "outliers": ("Share of outliers", [0, 0.01, 0.02, 0.05, 0.1, 0.2]),
    "variance": ("Growing variance", _TENTHS),
    "curvature": ("Curvature", _TENTHS),
}
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"}
ROWS = {
    "header_row": ("Header row (0 for none)", 0, 1000),
    "first_row": ("First row of data", 1, 1000),
    "last_row": ("Last row of data", 1, 10**8),
}
DECIMALS = {".": "point", ",": "comma"}


def dials(lab: Lab) -> None:
    turned = dials_of(lab.settings)

    def dial(name: str) -> None:
        (label, stops), value = DIALS[name], getattr(turned, name)
        st.select_slider(
            label,
            sorted({*stops, value}),
            format_func=lambda stop: number(stop, 6),
            **widgets.bound(name, value),
        )

    for name in list(DIALS)[:2]:
        dial(name)
    with widgets.fold("Make it awkward", "dials_fold") as is_open:
        for name in list(DIALS)[2:] if is_open else ():
            dial(name)


def reading_report(lab: Lab, reading: Reading, is_sheet_shown: bool) -> None:
    frame = sources.load_whole(lab.settings, lab.visit).table.frame
    facts = {
        "Rows": f"{len(frame):,}",
        "Columns": f"{frame.shape[1]:,}",
        "Sheet": reading.sheet and short(reading.sheet),
        "Separator": SEPARATORS.get(reading.separator or "", reading.separator),
        "Decimal mark": DECIMALS.get(reading.decimal or ""),
        "Header": {None: None, 0: "none"}.get(reading.header_row, f"row {reading.header_row}"),
        "Encoding": reading.encoding,
    }
    text.table(["How it was read", ""], [[name, fact] for name, fact in facts.items() if fact])
    with st.container():  # so that the fold below keeps its place, and stays open
        for note in lab.dataset.table.notes:
            text.aside(note)
    with st.expander("Read it differently"):
        _overrides(sources.reading_of(lab.settings), reading, tables.reread, "", is_sheet_shown)


def sheet_as_it_is(lab: Lab) -> None:
    """The top and the bottom of the file, with what each row was taken for."""
    st.html(sheet_html(lab.dataset.table.excerpt))
    _row_inputs(sources.reading_of(lab.settings), tables.reread, "", st.columns(3))


def _row_inputs(
    chosen: Mapping[str, Any], apply: Callable[..., None], prefix: str, places: Sequence[Any]
) -> None:
    def set_row(name: str, row: int | None) -> None:
        apply(**{name: row})

    for place, (name, (label, low, high)) in zip(places, ROWS.items(), strict=True):
        bound = widgets.bound(name, chosen[name], partial(set_row, name), prefix + name)
        place.number_input(label, low, high, None, placeholder="detect", **bound)


def second_try() -> None:
    """The overrides for a file that could not be read without them."""
    if refused := state.visit().refused:
        name, content, tried = refused

        def retry(**overrides: Any) -> None:
            tables.accept_upload(name, content, tried | overrides)

        text.aside(f"{quoted(name)} was not loaded.")
        with st.expander("Try reading it differently"):
            _overrides(tried, Reading("text"), retry, "retry_")


def _overrides(
    chosen: Mapping[str, Any],
    reading: Reading,
    apply: Callable[..., None],
    prefix: str,
    is_sheet_shown: bool = False,
) -> None:
    def binding(name: str, blank: str | None = None) -> dict[str, Any]:
        shown = blank if chosen[name] is None else chosen[name]
        return widgets.bound(
            name,
            shown,
            lambda value: apply(**{name: None if value == blank else value}),
            prefix + name,
        )

    def choice(label: str, name: str, options: Mapping[str, str]) -> None:
        shown = {"": "detect", **options}
        shown.setdefault(chosen[name] or "", chosen[name])
        st.selectbox(label, list(shown), format_func=shown.__getitem__, **binding(name, ""))

    if reading.kind == "workbook":
        choice("Sheet", "sheet", {name: name for name in reading.sheets})
    if reading.kind == "text":
        choice("Separator", "separator", SEPARATORS)
        choice("Encoding", "encoding", {name: name for name in ENCODINGS})
    choice("Decimal mark", "decimal", DECIMALS)
    if reading.kind != "parquet" and not is_sheet_shown:
        _row_inputs(chosen, apply, prefix, [st.container()] * 3)
    st.text_input("Also means missing", max_chars=30, placeholder="-200", **binding("missing"))


def column_kinds(lab: Lab) -> None:
    """Any column can be a category, and any of the visitor's own can be numbers."""
    settings, dataset = lab.settings, lab.dataset
    names = list(dataset.table.frame.columns)

    def offer(label: str, kind: str, other: str, **more: Any) -> None:
        def apply(chosen: list[str]) -> None:
            rest = tuple(name for name in getattr(settings, other) if name not in chosen)
            # The suggestion would change with the columns' kinds, so the model is spelt out.
            target = None if lab.target in chosen and kind == "categories" else lab.target
            state.change(target=target, features=lab.features, start="zeros", axes=None)
            tables.reread(**{kind: tuple(chosen), other: rest})

        shown = [name for name in getattr(settings, kind) if name in names]
        st.multiselect(
            label, names, placeholder="detect", **widgets.bound(kind, shown, apply), **more
        )

    with st.expander("Numbers or categories"):
        offer("Categories", "categories", "numbers", help="Each value is a level, even “NA”.")
        if dataset.table.reading:
            offer("Numbers", "numbers", "categories", help="Any word there counts as missing.")
