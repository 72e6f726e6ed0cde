"""A goal: she drags or picks until a figure is reached, as often as she likes."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

import gd_core as gd
from gd_core.lazy import lazy
from gd_core.phrases import counted
from gd_core.teaching.class_runs import rates_to_pick_from
from gd_ui import static_files
from gd_ui.layout import text, widgets
from gd_ui.layout.player import play
from gd_ui.lessons import goals
from gd_ui.lessons.kinds import RATES
from gd_ui.lessons.scene import Slot
from gd_ui.lessons.staging import Prepared, picked, show_of_a_try
from gd_ui.session.settings import parse
from gd_ui.views.learn.work import remembered, work_on
from gd_view.charts.figure import Json
from gd_view.charts.fit import MOST_POINTS
from gd_view.charts.motion import Motion
from gd_view.charts.palette import BLUE
from gd_view.charts.picking import placed_start
from gd_view.charts.tasks import FOG_DIAL, dots_show, fog_places, fog_show
from gd_view.wording import labels


@dataclass(frozen=True)
class GoalTask:
    slot: Slot
    ready: Prepared

    @property
    def is_done(self) -> bool:
        return len(work_on(self.slot).reached) == len(self.slot.scene.goals)

    @property
    def _chosen(self) -> dict[str, Any]:
        return next(reversed(work_on(self.slot).tries), {})

    @lazy
    def _own_run(self) -> gd.Run:
        return self._run_with({}, "lesson's run")

    def _run_with(self, chosen: dict[str, Any], slot: str = "her run") -> gd.Run:
        scene, hers = self.slot.scene, tuple(chosen.items())
        return remembered(slot, self.slot, hers, lambda: scene.play(True, **chosen)[0])

    def _try(self, **changes: Any) -> None:
        work, wanted = work_on(self.slot), self.slot.scene.goals
        with suppress(gd.DataError):
            run = self._run_with(chosen := self._chosen | changes)
            work.tries.append(chosen)
            if not self.is_done and goals.is_reached(wanted[len(work.reached)], run):
                work.reached.append(len(work.tries))

    def ask(self) -> None:
        scene, work, run = self.slot.scene, work_on(self.slot), self._run_with(self._chosen)
        goal = scene.goals[min(len(work.reached), len(scene.goals) - 1)]
        text.heading(goal.task)
        if scene.hand == "scaling":
            bound = widgets.bound(
                "", run.problem.scaling, lambda one: self._try(scaling=one), "hand"
            )
            st.selectbox(
                "Scaling", labels.SCALINGS, format_func=labels.SCALINGS.__getitem__, **bound
            )
        if scene.hand in RATES:
            self._slider(run)
        if not work.tries:  # or the first verdict would push the picture from under her finger
            text.verdict("plain", "Your turn", f"{goals.standing(goal, run)} {goal.hint}".strip())
        elif self.is_done:
            is_there = goals.is_reached(goal, run)
            headline = "You did it" if is_there else "You did it earlier"
            text.verdict("good" if is_there else "plain", headline, goals.standing(goal, run))
        elif work.reached[-1:] == [len(work.tries)]:
            told = goals.standing(scene.goals[len(work.reached) - 1], run)
            text.verdict("good", "That is one goal", f"{told} Now the next.")
        else:
            text.verdict(
                "caution",
                "Not yet",
                f"{goals.standing(goal, run)} {goals.advice(scene, goal, run)}".strip(),
            )

    def _slider(self, run: gd.Run) -> None:
        """Its track tells nothing of what each α does."""

        def released() -> None:
            with suppress(ValueError):
                self._try(alpha=parse("alpha", str(st.session_state["tried α"].get("alpha"))))

        data = {
            "alpha": run.alpha,
            "stops": sorted({run.alpha, *rates_to_pick_from(run.problem)}),
            "outlooks": [{"from": 0, "colour": BLUE}],
            "zones": [("unknown", 100)],
            "best": None,
        }
        static_files.component("alpha_slider")(key="tried α", data=data, on_alpha_change=released)

    def show_board(self) -> None:
        scene, start = self.slot.scene, self._chosen.get("start")

        def let_go(handle: str, first: float, second: float) -> None:
            if handle != FOG_DIAL:
                self._try(start=picked(scene, start, handle, (first, second)))
            elif first in range(len(self._places)):
                self._try(start=(self._places[int(first)],))

        def placed(_: float, values: dict[int, float]) -> None:
            self._try(start=placed_start(self._own_run, 0, values))

        # The dots stay where the browser has them, so their picture does not follow her tries.
        tries = () if scene.hand == "dots" else tuple(map(str, work_on(self.slot).tries))
        show = remembered("board", self.slot, tries, self._show)
        if scene.hand == "dots":
            work, here = work_on(self.slot), Motion(self._own_run).shift_to(start)
            opening = {"shift": here, "moves": len(work.tries)}
            show = show | {"id": f"{show['id']} {work.round}", "byHand": opening}
        play(show, self.ready.data_caption, page_keys=False, on_pick=let_go, on_place=placed)

    @lazy
    def _places(self) -> list[float]:
        own = self._own_run
        return fog_places(own.problem, float(own.betas[0, 0])).tolist()

    def _show(self) -> Json:
        scene, own = self.slot.scene, self._own_run
        if scene.hand == "dots":
            return dots_show(own, own.problem.require_rows("A chart").sample(MOST_POINTS)).to_json()
        if scene.hand == "fog":
            stood = [own.betas[0, 0], *(one["start"][0] for one in work_on(self.slot).tries)]
            return fog_show(own.problem, self._places, stood).to_json()
        return show_of_a_try(scene, self._run_with(self._chosen)).to_json()

    def look_back(self) -> None:
        scene, work = self.slot.scene, work_on(self.slot)
        if not self.is_done:
            return
        tries = f"{work.reached[-1]:,} {'try' if work.reached[-1] == 1 else 'tries'}"
        told = f"You needed {counted(work.reached[-1], 'move') if scene.hand == 'dots' else tries}."
        if (steps := goals.steps_to(scene.goals[-1], self._own_run)) is not None:
            told += f" Descent gets there in {counted(steps, 'iteration')}."
        text.verdict("good", "You did it", told)
