"""The three kinds of question that a class can answer: a choice, a rate and a line."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import gd_core as gd
from gd_core.arrays import Floats
from gd_core.lazy import lazy
from gd_core.phrases import counted
from gd_core.teaching.class_runs import rates_to_pick_from
from gd_ui.classroom.room import Answer
from gd_ui.lessons.answering import require_answerable
from gd_ui.lessons.fallback import QUESTIONS
from gd_ui.lessons.figures import quotes_a_run
from gd_ui.lessons.scene import Scene
from gd_ui.resources.visit import Visit
from gd_ui.session.lab import Lab
from gd_view.charts.class_answers import lines_show, rates_show
from gd_view.charts.figure import padded
from gd_view.picture import Picture
from gd_view.wording.numbers import exact, number, roughly

MOST_POINTS = 60  # that a phone is shown
HANDLES = np.array([0.1, 0.9])  # where a phone holds the line, as shares of its chart's width
Result = dict[str, str]  # a tone, a headline and a text, for one phone


@dataclass(frozen=True, eq=False)
class Poll(ABC):
    scene: Scene

    @property
    def text(self) -> str:
        """A scene that also has choices asks those only of a reader who is alone."""
        scene = self.scene
        return QUESTIONS[scene.ask] if scene.ask and scene.choices else scene.question

    @abstractmethod
    def for_phones(self) -> dict[str, Any]:
        """It must give nothing of the answer away."""

    @abstractmethod
    def named(self, answer: Any) -> str: ...

    @abstractmethod
    def results(self, answers: Sequence[Any]) -> Callable[[Answer | None], Result]: ...

    def picture(self, answers: Sequence[Any]) -> Picture | None:
        return None

    def beside_answers(self, reveal: str) -> str:
        """The scene's reveal, filled in, for when the picture is of the answers and not its run."""
        if not quotes_a_run(self.scene.reveal):
            return reveal if self.scene.reveal else ""  # the page's own sentence is about the run
        if len(self.scene.runs) > 1:
            return f"In the lesson's own runs, not shown here: {reveal}"
        if self.scene.ask == "alpha":
            return f"In the lesson's own run, at α = {exact(self._lab.alpha)}: {reveal}"
        return f"From the lesson's own line, not shown here: {reveal}"

    @lazy
    def _lab(self) -> Lab:
        lab = Lab(self.scene.settings(self.scene.runs[0].link), Visit())
        require_answerable(self.scene.ask, lab)
        return lab


class Choice(Poll):
    def for_phones(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "choices": self.scene.choices,
            "options": len(self.scene.choices),
        }

    def named(self, answer: int) -> str:
        return self.scene.choices[answer]

    def results(self, answers: Sequence[int]) -> Callable[[Any], Result]:
        scene, told = self.scene, f"The answer is “{self.scene.answer}”."

        def result(own: int | None) -> Result:
            if own is None:
                return _result("", "Answers are closed", told)
            if self.named(own) == scene.answer:
                return _result("right", "You were right", told)
            return _result(
                "wrong", "Not this time", f"{scene.why[own] if scene.why else ''} {told}"
            )

        return result


class Rate(Poll):
    """Batch descent, whose fate is known for every α."""

    @lazy
    def rates(self) -> list[float]:
        return rates_to_pick_from(self._lab.problem)

    @lazy
    def _needed(self) -> dict[float, int | None]:
        return {rate: gd.forecast(self._lab.problem, rate, self._lab.start) for rate in self.rates}

    def for_phones(self) -> dict[str, Any]:
        return {"text": self.text, "rates": self.rates, "options": len(self.rates)}

    def named(self, answer: int) -> str:
        return f"α = {exact(self.rates[answer])}"

    def results(self, answers: Sequence[int]) -> Callable[[Any], Result]:
        counts, best = self._counts(answers), self._best()
        fates: dict[int | None, Result] = {None: _result("", "Answers are closed", best)}
        for place in set(answers):
            if (own := self._needed[self.rates[place]]) is None:
                fates[place] = _result("wrong", f"{self.named(place)} never arrives", best)
            else:
                headline = f"{self.named(place)} needs {_steps(own)}"
                quicker = _rank(int((counts < own).sum()), len(answers))
                fates[place] = _result("", headline, f"{quicker} {best}")
        return fates.__getitem__

    def picture(self, answers: Sequence[int]) -> Picture:
        lab, counts = self._lab, self._counts(answers)
        show = rates_show(
            lab.problem, lab.start, self._needed, [self.rates[one] for one in answers]
        )
        if len(answers) == 1:
            told = f"{self.results(answers)(answers[0])['headline']}."
        else:
            told = f"Of {len(answers):,} runs, {np.isinf(counts).sum():,} will never arrive."
            if np.isfinite(counts.min()):
                winner = self.named(answers[int(counts.argmin())])
                told += f" The quickest, at {winner}, needs {_steps(int(counts.min()))}."
        return Picture(show.to_json(), f"{told} {self._best()}")

    def _counts(self, answers: Sequence[int]) -> Floats:
        needed = (self._needed[self.rates[one]] for one in answers)
        return np.array([np.inf if count is None else count for count in needed], float)

    def _best(self) -> str:
        limit = f"The cliff is at {number(gd.stability(self._lab.problem).alpha_limit)}."
        arriving = {rate: count for rate, count in self._needed.items() if count is not None}
        if not arriving:
            return limit
        best = min(arriving, key=arriving.__getitem__)
        return f"The best on offer was α = {exact(best)}, with {_steps(arriving[best])}. {limit}"


class Line(Poll):
    @lazy
    def _problem(self) -> gd.Problem:
        """Standardised, so that every line descends at one pace."""
        return self._lab.problem.rescaled("standard")

    @lazy
    def _rows(self) -> Floats:
        return self._problem.require_rows("A line").sample(MOST_POINTS)

    @lazy
    def _window(self) -> Floats:
        return np.array([padded(self._rows[:, 0], 0.1), padded(self._rows[:, 1], 0.25)]).T

    def for_phones(self) -> dict[str, Any]:
        """Places on the screen, with no names and no units."""
        points = (self._rows - self._window[0]) / np.ptp(self._window, axis=0)
        return {"text": self.text, "points": points.round(3).tolist()}

    def named(self, answer: tuple[float, float]) -> str:
        model = gd.Model.from_beta(self._problem, self._starts([answer])[0])
        return f"intercept {number(model.intercept)}, slope {number(model.coef.iloc[0])}"

    def results(self, answers: Sequence[tuple[float, float]]) -> Callable[[Any], Result]:
        costs = self._problem.costs(self._starts(answers))
        best = f"The best line costs {number(self._problem.bowl.lowest)}."
        fates: dict[Any, Result] = {None: _result("", "Answers are closed", best)}
        for own, cost in zip(answers, costs.tolist(), strict=True):
            lower = _rank(int((costs < cost).sum()), len(answers))
            fates[own] = _result("", f"Your line costs {number(cost)}", f"{lower} {best}")
        return fates.__getitem__

    def picture(self, answers: Sequence[tuple[float, float]]) -> Picture:
        problem, starts = self._problem, self._starts(answers)
        drawn, lowest = number(problem.costs(starts).min()), number(problem.bowl.lowest)
        told = (
            f"The best of {counted(len(answers), 'line')} costs {drawn}. "
            f"From every one, descent finds the same line, which costs {lowest}."
        )
        return Picture(lines_show(problem, self._rows, self._window, starts).to_json(), told)

    def _starts(self, answers: Sequence[tuple[float, float]]) -> Floats:
        (left, bottom), (width, height) = self._window[0], np.ptp(self._window, axis=0)
        held = self._problem.scale((left + HANDLES * width)[:, None])
        return np.asarray(np.linalg.solve(held, bottom + np.reshape(answers, (-1, 2)).T * height).T)


def poll_for(scene: Scene) -> Poll:
    kinds: dict[str, Callable[[Scene], Poll]] = {"": Choice, "alpha": Rate, "line": Line}
    return kinds[scene.ask](scene)


def _result(tone: str, headline: str, text: str) -> Result:
    return {"tone": tone, "headline": headline, "text": text.strip()}


def _rank(ahead: int, count: int) -> str:
    return f"{ahead:,} of {count:,} did better." if ahead else "Nobody did better."


def _steps(count: int) -> str:
    return f"{roughly(count)} step{'' if count == 1 else 's'}"
