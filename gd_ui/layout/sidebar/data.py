"""Choosing the table, its columns and their scaling."""

import contextlib

import streamlit as st

from gd_core import DataError
from gd_core.data.synthetic import PRESETS
from gd_core.phrases import raised
from gd_core.problem.formulas import inputs_of
from gd_ui.layout import widgets
from gd_ui.layout.text import aside, notice
from gd_ui.session import state, tables
from gd_ui.session.lab import Lab
from gd_ui.session.settings import MOST_SYNTHETIC, defaults, dials_of
from gd_view.wording import labels
from gd_view.wording.columns import rows_used

_SCALING_HELP = (
    "σ is the standard deviation. Go by the formula: some lectures say “min-max” for "
    "(x − mean) / range, which is Mean here."
)


def take_new_upload() -> None:
    """Read a file that has just arrived, before anything is drawn from the data."""
    if file := widgets.take_file("uploader"):
        tables.accept_upload(*file)


def source(lab: Lab) -> None:
    titles = tables.titles()
    binding = widgets.bound("data", tables.on_show(), tables.choose)
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="source"):
        st.selectbox("Data", list(titles), format_func=titles.__getitem__, **binding)
        if lab.settings.data in PRESETS and not lab.settings.example:
            count = widgets.bound("columns", dials_of(lab.settings).columns, _set_columns)
            st.number_input("x columns", 1, MOST_SYNTHETIC, step=1, width=64, **count)
    if lab.settings.data == "typed":
        typed_table(lab)
    elif lab.settings.example:
        st.button("Add to my tables", key="keep_example", on_click=tables.keep_example)
    widgets.uploader("Upload a table", "uploader", label_visibility="collapsed")


def _set_columns(count: int) -> None:
    state.change(columns=count, categories=(), **defaults(tables.TIED_TO_COLUMNS))


def typed_table(lab: Lab) -> None:
    def apply(text: str) -> None:
        tables.accept_typed(text)
        st.session_state["draft"] = (tables.on_show(), state.settings().table), text

    # A table that was refused stays in the box, to be mended.
    based_on, draft = st.session_state.get("draft", (None, ""))
    shown = draft if based_on == (tables.on_show(), lab.settings.table) else lab.settings.table
    st.text_area(
        "One row a line, the target last",
        max_chars=200_000,
        height=130,
        **widgets.bound("table", shown, apply),
    )
    if shown != lab.settings.table:
        notice("This text could not be read, so the page still shows the table from before.")


def columns(lab: Lab) -> None:
    usable, numeric = lab.dataset.usable, lab.dataset.numeric

    def retarget(target: str) -> None:
        # The new target stays on the list, so that it is a feature again if the choice is undone.
        chosen = lab.settings.features or lab.features
        has_others = any(target not in inputs_of([name], usable) for name in chosen)
        features = chosen if has_others else (*chosen, lab.target)
        state.change(target=target, features=features, start="zeros", axes=None)

    st.selectbox(
        "Target",
        list(dict.fromkeys([*numeric, lab.target])),
        help="y, the column to predict.",
        **widgets.bound("target", lab.target, retarget),
    )
    st.multiselect(
        "Features",
        list(dict.fromkeys(name for name in (*usable, *lab.features) if name != lab.target)),
        format_func=raised,
        help="The columns of X, from which to predict it.",
        **widgets.bound("features", list(lab.features), choose_features),
    )
    with contextlib.suppress(DataError):  # another scaling may be what mends it
        design = lab.problem.design
        if design.dropped_rows or design.constant or lab.problem.test_rows is not None:
            aside(rows_used(lab.problem))


def choose_features(names: list[str]) -> None:
    start = state.settings().start
    state.change(features=tuple(names), axes=None, start="random" if start == "random" else "zeros")


def scaling(lab: Lab) -> None:
    def rescale(chosen: str) -> None:
        # α is kept as it stands, because what it then does is the lesson.
        state.change(scaling=chosen, alpha=lab.pinned().alpha)

    names = labels.SCALINGS | {"mean": "Mean"}
    options = {
        value: f"{name}: {labels.scaling_formula(value, lab.settings.intercept)}"
        for value, name in names.items()
    }
    options["mean"] += ", or “min-max”"
    widgets.choice("Scaling", "scaling", options, rescale, help=_SCALING_HELP)
