"""A run as it is drawn, and the show that several make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gd_core import Run, Verdict
from gd_core.arrays import Floats
from gd_core.lazy import lazy
from gd_core.theory.rounding import ROUNDING, sizes_of_betas
from gd_view.charts.motion import STEP, TRIAL_STEPS, Motion
from gd_view.charts.packing import Json
from gd_view.charts.palette import PENS, RED, Pen
from gd_view.charts.show import Readout
from gd_view.charts.timeline import MOST_FRAMES, Timeline, holds, spaced, timeline_of
from gd_view.wording.numbers import number

Entrant = tuple[str, Pen, Run]


@dataclass(frozen=True, eq=False)
class Runner:
    run: Run
    timeline: Timeline
    pen: Pen
    name: str = ""
    place: int = 0

    @property
    def betas(self) -> Floats:
        return self.run.betas[self.timeline.points]

    @lazy
    def motion(self) -> Motion:
        return Motion(self.run, self.place)

    def cost_readout(self, digits: int) -> Readout:
        costs = self.run.shown(self.timeline.frames)[1].tolist()
        texts = [number(cost, digits) for cost in costs]
        return Readout("cost J", texts, self.motion.cost() | {"digits": digits})

    def coefficients(self, which: Sequence[int]) -> Json:
        """How the browser finds and writes these coefficients between frames."""
        run = self.run
        rounding = ROUNDING * sizes_of_betas(run.problem, run.destination, run.alpha)[which]
        follow = self.motion.linear(np.eye(run.problem.n_parameters)[which])
        return follow | {"digits": 4, "negligible": rounding.tolist()}


@dataclass(frozen=True, eq=False)
class Runners:
    """One run or several, drawn on one clock."""

    runners: list[Runner]
    clock: Floats  # each frame's iteration, or its passes over the data
    by_passes: bool = False

    def times(self, runner: Runner) -> Floats:
        """When each point of its lines is reached."""
        run = runner.run
        return (run.passes if self.by_passes else run.steps.astype(np.float64))[
            runner.timeline.points
        ]

    @property
    def readout(self) -> Readout:
        texts = [number(moment, 7) for moment in self.clock.tolist()]
        return Readout("epoch", texts) if self.by_passes else Readout("iteration", texts, STEP)

    @property
    def timing(self) -> Json:
        """What a Show needs to play them."""
        motions = [runner.motion for runner in self.runners]
        can_step = not self.by_passes and all(motion.knows_every_step for motion in motions)
        verdict = self.runners[0].run.verdict if len(motions) == 1 else None
        return {
            "holds": holds(len(self.clock), verdict),
            "motions": {
                "runs": [r.motion.to_json() | {"color": r.pen.colour} for r in self.runners],
                "steps": self.clock.astype(np.int64).tolist() if can_step else None,
                "trialSteps": TRIAL_STEPS,
            },
        }


def alone(run: Run) -> Runners:
    return on_one_clock([("", PENS[0], run)])


def on_one_clock(entrants: Sequence[Entrant], by_passes: bool = False) -> Runners:
    """Gives the runs one timeline. The first run that diverges is drawn red, whatever its pen."""
    times = [run.passes if by_passes else run.steps.astype(np.float64) for _, _, run in entrants]
    longest = max(times, key=lambda moments: moments[-1])
    if by_passes:
        clock = np.unique((np.linspace(0, 1, MOST_FRAMES) ** 2 * longest[-1]).round(2))
    else:
        clock = longest[spaced(longest.astype(np.int64))]
    runners: list[Runner] = []
    for place, ((name, pen, run), moments) in enumerate(zip(entrants, times, strict=True)):
        timeline = timeline_of(run, np.searchsorted(moments, clock + 1e-9) - 1)
        if run.verdict is Verdict.DIVERGED and all(one.pen.colour != RED for one in runners):
            pen = replace(pen, colour=RED)
        if len(entrants) <= 3:  # colours and heads tell so few apart, and dashes blur a zigzag
            pen = replace(pen, dash="solid")
        runners.append(Runner(run, timeline, pen, name, place))
    return Runners(runners, clock, by_passes)
