"""The NumPy loop: put together from lines, or with a bug to be found from its cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

import gd_core as gd
from gd_core.lazy import lazy
from gd_core.teaching.loop_puzzle import (
    BUGGY_LINES,
    LINES,
    OPENING,
    RIGHT,
    Attempt,
    Line,
    run_loop,
    with_bug,
)
from gd_ui.layout import text, widgets
from gd_ui.layout.player import play
from gd_ui.lessons.fallback import BUG_QUESTION
from gd_ui.lessons.scene import Slot
from gd_ui.lessons.staging import Prepared
from gd_ui.views.learn.work import remembered, work_on
from gd_view.charts.tasks import loop_show
from gd_view.wording.tasks import BUG_EFFECTS, on_the_loop

MOST_ITERATIONS = 60


@dataclass(frozen=True)
class _LoopTask:
    slot: Slot
    ready: Prepared

    @lazy
    def _run(self) -> gd.Run:
        scene = self.slot.scene
        return remembered("lesson's run", self.slot, (), lambda: scene.play(True)[0])

    @property
    def _iterations(self) -> int:
        return min(self._run.plan.max_iter or MOST_ITERATIONS, MOST_ITERATIONS) or 1

    def _attempt(self, lines: Sequence[Line]) -> Attempt:
        return run_loop(lines, self._run.problem, self._run.alpha, self._iterations if lines else 0)

    def _play(self, *loops: tuple[str, Sequence[Line]]) -> None:
        curves = [(name, self._attempt(lines).costs) for name, lines in loops]
        show = loop_show(curves, self._run.problem.bowl.lowest, self._iterations)
        play(show, self.ready.data_caption, page_keys=False)

    def look_back(self) -> None:
        _show_code([*OPENING, *(f"    {line.text}" for line in RIGHT)])


class BuildTask(_LoopTask):
    @property
    def _lines(self) -> list[Line]:
        """None of them until all are chosen."""
        chosen = [work_on(self.slot).typed.get(str(place)) for place in range(len(RIGHT))]
        return [LINES[one] for one in chosen if one] if all(chosen) else []

    @property
    def is_done(self) -> bool:
        return bool(self._lines) and self._attempt(self._lines).is_right

    def ask(self) -> None:
        scene, typed = self.slot.scene, work_on(self.slot).typed
        text.heading(scene.question if scene.question and not scene.choices else "Write the loop.")
        with st.container(key="loop", gap="xxsmall"):
            _show_code(OPENING)
            for place in range(len(RIGHT)):
                name, keep = f"Line {place + 1}", partial(typed.__setitem__, str(place))
                st.selectbox(
                    name,
                    list(reversed(LINES)),  # the menu scrolls, and a wrong line is then its last
                    index=None,
                    placeholder=f"{name}: choose",
                    label_visibility="collapsed",
                    filter_mode=None,
                    required=True,
                    **widgets.bound(f"line_{place}", typed.get(str(place)), keep),
                )
        if self._lines:
            text.verdict(*on_the_loop(self._attempt(self._lines), self._lines, self._run.problem))

    def show_board(self) -> None:
        self._play(("your loop", self._lines))


class BugTask(_LoopTask):
    @property
    def is_done(self) -> bool:
        return len(work_on(self.slot).reached) == len(self.slot.scene.bugs)

    @property
    def _place(self) -> int:
        """Of the program on show. One that was just found stays until she goes on."""
        return int(work_on(self.slot).typed.get("program", 0))

    @property
    def _pick(self) -> str | None:
        return work_on(self.slot).typed.get("pick")

    def ask(self) -> None:
        work, bugs = work_on(self.slot), self.slot.scene.bugs
        bug = bugs[self._place]

        def pick(name: str) -> None:
            work.typed["pick"] = name
            if name == bug and len(work.reached) == self._place:
                work.reached.append(self._place)

        def go_on(place: int) -> None:
            work.typed = {"program": str(place)}

        text.heading(f"Program {self._place + 1} of {len(bugs)}. " * (len(bugs) > 1) + BUG_QUESTION)
        if self._pick == bug:
            _show_code([BUGGY_LINES[bug].text])
            text.verdict("good", "Found", BUG_EFFECTS[bug])
            if not self.is_done:
                st.button("The next program", "go_on", on_click=go_on, args=[self._place + 1])
            return
        for name, line in sorted(BUGGY_LINES.items(), key=lambda pair: pair[1].text):
            st.button(f"`{line.text}`", f"bug_{name}", on_click=pick, args=[name], width="stretch")
        if self._pick:
            text.verdict("caution", "That gives the other curve", BUG_EFFECTS[self._pick])

    def show_board(self) -> None:
        bug = self.slot.scene.bugs[self._place]
        hers = [("your pick", with_bug(self._pick))] if self._pick and self._pick != bug else []
        self._play(("this program", with_bug(bug)), *hers)


def _show_code(lines: Sequence[str]) -> None:
    text.say("\n".join(lines), "code")
