"""A paste as the table that the lab made of it, with a menu over each column."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from gd_core.phrases import short
from gd_core.teaching.checking.claims import Kind, Role
from gd_core.teaching.checking.findings import ReadColumn
from gd_ui.layout import text, widgets
from gd_ui.session.lab import Lab
from gd_view.wording.checking import role_name

MOST_COLUMNS, MOST_ROWS, MOST_OFFERED = 24, 4, 30
NOT_CHECKED, IGNORE = "not checked", "ignore"


def roles_set(lab: Lab, pasted: str) -> dict[tuple[int, int], Role | None]:
    """What was chosen in the menus. It holds while the first line stays as it is."""
    about = pasted[:200].split("\n")[0], tuple(_offered(lab))
    if st.session_state.get("roles are about") != about:
        st.session_state["roles are about"], st.session_state["roles"] = about, {}
    roles: dict[tuple[int, int], Role | None] = st.session_state["roles"]
    return roles


def paste_table(lab: Lab, pasted: str, columns: Sequence[ReadColumn]) -> None:
    if not columns:
        return
    offered, roles = _offered(lab), roles_set(lab, pasted)

    def choose(key: tuple[int, int], name: str) -> None:
        roles.pop(key, None)
        if name in offered:
            roles[key] = offered[name]

    # Where there are too many to show, those that need a decision come first.
    shown = sorted(columns, key=lambda column: not column.unplaced)[:MOST_COLUMNS]
    with st.container(horizontal=True, key="paste_table"):
        for column in sorted(shown, key=lambda column: column.key):
            name = IGNORE if column.is_ignored else NOT_CHECKED
            name = role_name(column.role, lab.problem, lab.symbol) if column.role else name
            with st.container(width=140, gap=None):
                st.selectbox(
                    f"What column {column.key[1] + 1} of part {column.key[0] + 1} is",
                    list(dict.fromkeys([name, *offered])),
                    label_visibility="collapsed",
                    **widgets.bound(f"role {column.key}", name, partial(choose, column.key)),
                )
                cells = [[short(cell)[:14]] for cell in column.texts[:MOST_ROWS]]
                more = [["…"]] if len(column.texts) > MOST_ROWS else []
                text.table([column.label[:14] or "\N{NO-BREAK SPACE}"], cells + more, words=0)


def _offered(lab: Lab) -> dict[str, Role | None]:
    problem = lab.problem
    places = range(min(problem.n_parameters, MOST_OFFERED))
    roles = [
        *(Role(Kind.COEFFICIENT, j) for j in places),
        Role(Kind.COST),
        *(Role(Kind.GRADIENT, j) for j in places),
        *map(Role, (Kind.MSE, Kind.RMSE, Kind.SSE)),
        *([Role(Kind.STEP_COST)] if lab.plan.method.samples_rows(problem) else []),
        *([Role(Kind.TEST_COST)] if problem.test_summary is not None else []),
    ]
    offered: dict[str, Role | None] = {IGNORE: None}
    return offered | {role_name(role, problem, lab.symbol): role for role in roles}
