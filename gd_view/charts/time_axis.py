"""An axis of iterations that holds a whole run, and still gives its first fall room."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_view.charts.figure import Figure, Json, axis, iteration_axis, padded
from gd_view.charts.motion import STEP
from gd_view.charts.palette import CONTOUR
from gd_view.wording.numbers import number
from gd_view.wording.standings import FLAT

GROWTH, SHORTEST = 3, 10  # of the axis, which grows with the playhead
FLAT_TAIL = 0.55  # the room for a tail in which nothing moves, over that for the fall


@dataclass(frozen=True)
class TimeAxis:
    """Even up to `knee`. From there on, each doubling of the time takes the same room."""

    last: float
    by_passes: bool = False
    knee: float = math.inf
    room: float = 0.0  # beyond the knee, for each factor of e

    @classmethod
    def fitting(
        cls,
        curves: Sequence[tuple[Floats, Floats]],
        extent: Sequence[float],
        last: float,
        by_passes: bool = False,
    ) -> "TimeAxis":
        """For these times and heights, on a chart whose heights span `extent`."""
        shortest = 1 if by_passes else SHORTEST
        falls = [fall for curve in curves if (fall := _settles(*curve, extent, 0.15))]
        still = max(2 * max(_settles(*curve, extent, FLAT) for curve in curves), shortest)
        quickest = max(3 * min(falls, default=math.inf), shortest)
        # Curves then still move beyond the knee, so no kink may show there.
        if min(still, last) > 10 * quickest and not by_passes:
            return cls(last, by_passes, _round(quickest), _round(quickest))
        knee = _round(still)
        if last < 1.8 * knee or not (falls or still > shortest):
            return cls(last, by_passes)
        return cls(last, by_passes, knee, knee * min(1, FLAT_TAIL / math.log(last / knee)))

    @property
    def is_squeezed(self) -> bool:
        return self.knee < self.last

    @property
    def note(self) -> str:
        return f"Past {self.knee:,.0f}, the axis is squeezed." if self.is_squeezed else ""

    @property
    def follow(self) -> Json:
        return STEP | ({"knee": self.knee, "room": self.room} if self.is_squeezed else {})

    def place(self, times: Floats) -> Floats:
        if not self.is_squeezed:
            return times
        return times.clip(max=self.knee) + self.room * np.log(times.clip(self.knee) / self.knee)

    def draw_on(self, figure: Figure) -> None:
        end = float(self.place(np.array(self.last)))
        figure.layout["xaxis"] = self._even(end)
        if self.is_squeezed:
            ticks = self._ticks(end)
            figure.layout["xaxis"] |= {
                "tickmode": "array",
                "tickvals": self.place(np.array(ticks)).tolist(),
                "ticktext": [number(tick, 7) for tick in ticks],
            }
            figure.shade(self.knee, figure.layout["xaxis"]["range"][1], CONTOUR, 0.22)

    def growing(self, clock: Floats) -> list[Json]:
        """The stages in which a short axis shows the first iterations."""
        stages: list[Json] = []
        end = min(self.knee, self.last)
        while (end := end / GROWTH) >= (1 if self.by_passes else SHORTEST):
            until = int(np.searchsorted(clock, end, side="right"))
            across = {"range": self._even(end)["range"], "tickmode": "auto"}
            stages.insert(0, {"until": until, "xaxis": across})
        return stages

    def _even(self, end: float) -> Json:
        return axis("epochs", padded([0, end], 0.03)) if self.by_passes else iteration_axis(end)

    def _ticks(self, end: float) -> list[float]:
        """The ends, the knee, and whichever round numbers have room for their digits."""
        ticks = [0.0, self.last]
        powers = 10.0 ** np.arange(math.ceil(math.log10(self.knee)), math.log10(self.last))
        for tick in (self.knee, *powers.tolist(), *([self.knee / 2] * (self.knee % 2 == 0))):
            apart = abs(self.place(np.array(ticks)) - self.place(np.array(tick))) / end
            digits = np.array([len(number(other, 7) + number(tick, 7)) for other in ticks])
            if (apart > 0.03 + 0.015 * digits).all():
                ticks.append(tick)
        return sorted(ticks)


def hovering(times: Floats, name: str = "") -> Json:
    """A line's attributes, so that pointing at it gives the time and not its squeezed place."""
    told = "%{customdata:,}: %{y}" + ("" if name else "<extra></extra>")
    return {"customdata": times, "hovertemplate": told, "hoverinfo": "all"}


def _settles(times: Floats, heights: Floats, extent: Sequence[float], share: float) -> float:
    """From when a curve stays within this share of the chart's height of where it ends."""
    seen = heights.clip(extent[0], extent[1])
    differs = np.flatnonzero(abs(seen - seen[-1]) > share * (extent[1] - extent[0]))
    return float(times[differs[-1] + 1]) if len(differs) else 0.0


def _round(count: float) -> float:
    """Upwards, to one digit."""
    unit = 10.0 ** math.floor(math.log10(count))
    return math.ceil(count / unit) * unit
