"""A table to fill in: one iteration, whose new coefficients move the line."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from gd_core import Problem
from gd_core.lazy import lazy
from gd_core.phrases import short
from gd_core.teaching import fill_in
from gd_core.teaching.fill_in import Cell, Slip
from gd_core.teaching.worked import WorkedStep
from gd_ui import static_files
from gd_ui.layout import text
from gd_ui.layout.player import play
from gd_ui.lessons.scene import Slot
from gd_ui.lessons.staging import Prepared, show_of_a_try
from gd_ui.views.learn.work import remembered, work_on
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number
from gd_view.wording.tasks import cell_name, on_the_table, x_symbol

LONGEST_ENTRY = 24  # characters
Entry = str | dict[str, Any]  # a given cell's text, or a box


@dataclass(frozen=True)
class FillTask:
    slot: Slot
    ready: Prepared

    @lazy
    def _worked(self) -> tuple[Problem, WorkedStep]:
        return remembered("first step", self.slot, (), self.slot.scene.first_step)

    @lazy
    def _right(self) -> dict[Cell, float]:
        return fill_in.right_cells(self._worked[1], self.slot.scene.upto)

    @property
    def _marks(self) -> dict[Cell, Slip]:
        return fill_in.marks(self._worked[1], self.slot.scene.upto, work_on(self.slot).typed)

    @property
    def is_done(self) -> bool:
        return list(self._marks.values()) == [Slip.NONE] * len(self._right)

    def ask(self) -> None:
        scene = self.slot.scene
        rate = f", with α\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{exact(self._worked[1].alpha)}" * (
            scene.upto == "update"
        )
        text.heading(("" if scene.choices else scene.question) or f"Fill in the table{rate}.")
        text.verdict(*on_the_table(*self._worked, list(self._right), self._marks))

    def show_board(self) -> None:
        self.show_table()
        scene = self.slot.scene
        start = tuple(fill_in.her_coefficients(self._worked[1], work_on(self.slot).typed).tolist())
        show = remembered(
            "board",
            self.slot,
            start if work_on(self.slot).is_begun else (),
            lambda: show_of_a_try(scene, scene.play(first_only=True, start=start)[0]).to_json(),
        )
        play(show, self.ready.data_caption, page_keys=False)

    def look_back(self) -> None:
        if self.is_done:
            text.verdict("good", "Every number was right", "")

    def show_table(self, is_solved: bool = False) -> None:
        work, marks = work_on(self.slot), self._marks

        def typed() -> None:
            if isinstance(sent := st.session_state["fill_table"].get("cells"), dict):
                names = (cell.name for cell in self._right if cell.name in sent)
                work.typed |= {name: str(sent[name])[:LONGEST_ENTRY] for name in names}

        def entry(*place: Any) -> Entry:
            if is_solved:
                return number(self._right[Cell(*place)], 5)
            cell = Cell(*place)
            return {
                "name": cell.name,
                "label": cell_name(self._worked[0], cell),
                "text": work.typed.get(cell.name, ""),
                "isRight": marks[cell] is Slip.NONE if cell in marks else None,
                "order": list(self._right).index(cell),
            }

        data = {"id": f"{hash(self.slot)} {work.round} {is_solved}", "tables": self._tables(entry)}
        static_files.component("fill_table")(key="fill_table", data=data, on_cells_change=typed)

    def _tables(self, entry: Any) -> list[list[list[Entry]]]:
        """Each has a header, and each row begins with its name."""
        (problem, step), parts = self._worked, {cell.part for cell in self._right}
        columns, rows = range(problem.n_parameters), range(len(step.y))
        own = [part for part in ("predictions", "errors") if part in parts]
        given = [[number(x, 6) for x in (*step.X[i], step.y[i])] for i in rows]
        betas = [labels.coefficient_symbol(problem, j, "β") for j in columns]
        xs = [x_symbol(problem, j) for j in columns]
        named = [
            x if x == "1" or name.lower() in ("x", f"x{j}") else f"{x} {short(name, 9)}"
            for j, (x, name) in enumerate(zip(xs, problem.parameter_names, strict=True))
        ]
        tables: list[list[list[Entry]]] = [
            [
                ["X" + labels.if_scaled(problem), *named, "y", *["ŷ", "error e"][: len(own)]],
                ["β", *(number(beta, 6) for beta in step.beta), *[""] * (1 + len(own))],
                *([f"row {i + 1}", *given[i], *(entry(part, i) for part in own)] for i in rows),
            ]
        ]
        if "products" in parts:
            last = {"gradient": "gradient", "update": "new β"}
            tables.append(
                [
                    ["for", *(f"{beta}: e × {x}" for x, beta in zip(xs, betas, strict=True))],
                    *([f"row {i + 1}", *(entry("products", i, j) for j in columns)] for i in rows),
                    *(
                        [name, *(entry(part, 0, j) for j in columns)]
                        for part, name in last.items()
                        if part in parts
                    ),
                ]
            )
        return tables
