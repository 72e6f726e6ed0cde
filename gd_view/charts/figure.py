"""A Plotly figure, and how its traces change from frame to frame."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_core.arrays import Floats
from gd_view.charts.packing import Json as Json
from gd_view.charts.packing import pack
from gd_view.charts.palette import CLEAR, GRID, INK, MUTED, PAPER, Pen

_SHORT_TABLE = 150  # rows; it may span more than single precision can hold


def literal(text: object) -> str:
    """Users' text, safe from Plotly's HTML tags, hover templates and TeX."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def padded(values: ArrayLike, share: float = 0.07) -> list[float]:
    low, high = float(np.min(values)), float(np.max(values))
    margin = share * (high - low) or abs(high) * 0.1 or 1.0
    return [low - margin, high + margin]


def axis(
    title: str, extent: Sequence[float] | Floats | None = None, log: bool = False, **more: Any
) -> Json:
    """`extent` is in data units. Animated charts need one, or their axes would jump."""
    result: Json = {
        "title": {"text": literal(title), "standoff": 6, "font": {"size": 14}},
        "gridcolor": GRID,
        "linecolor": MUTED,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
        "exponentformat": "power",
        "minexponent": 5,
        "nticks": 7,
        "tickangle": 0,  # the player thins out numbers that would collide
        "hoverformat": ".5~g",
    }
    if not title:  # it would still take room
        del result["title"]
    if extent is not None:
        result["range"] = [float(np.log10(end) if log else end) for end in extent]
    if log:
        result |= {"type": "log", "minexponent": 3}
        decades = abs(result["range"][1] - result["range"][0]) if extent is not None else 0
        if extent is not None and min(extent) > 1e-4 and max(extent) < 1e6:
            result["tickformat"] = ",~f"
        if decades > 1.5:
            result["dtick"] = int(np.ceil(decades / 6))
        elif decades > 0.6:
            result["dtick"] = "D2"  # at 1, 2 and 5
    return result | more


def iteration_axis(end: float) -> Json:
    return axis("iteration", padded([0, end], 0.03)) | {"dtick": 1 if end < 7 else None}


@dataclass
class Figure:
    name: str  # on its tab
    note: str  # how to read it
    layout: Json = field(default_factory=dict)
    data: list[Json] = field(default_factory=list)
    tracks: list[Json] = field(default_factory=list)
    # Axes and shapes for the frames before `until`. The layout itself is the last stage.
    stages: list[Json] = field(default_factory=list)
    shown_during: dict[int, list[int]] = field(
        default_factory=dict
    )  # labels' frames, [from, until]
    trial: Json | None = None  # the stage for a run being tried by hand; None if it cannot follow
    opening: Json | None = None  # the stage for a guess, if the run's own would hint at its fate
    handle: Json | None = None  # what can be dragged, to set the start
    planes: Json | None = None  # a map's other planes, for its menu
    parabolas: Json | None = None  # a grid of them, which the browser lays out
    names: list[Json] = field(default_factory=list)  # of lines; the browser finds room for them
    row_names: list[list[str]] = field(default_factory=list)  # from long to short; likewise
    summary: str = ""  # what it shows for this run, for screen readers
    numbers: list[tuple[str, Json | list[str]]] = field(default_factory=list)  # a table's columns

    def add(
        self,
        kind: str = "scatter",
        upto: ArrayLike | None = None,
        follow: Json | None = None,
        **attributes: Any,
    ) -> "Figure":
        """Add a trace. With `upto`, frame f shows its points 0 to upto[f].

        `follow` says how the browser finds its points at any iteration: see `Motion`.
        """
        if upto is not None or follow:
            shown = {} if upto is None else {"upto": np.asarray(upto).tolist()}
            self.tracks.append({"trace": len(self.data), **shown, **(follow or {})})
        trace = {
            name: pack(value) if isinstance(value, np.ndarray) else value
            for name, value in attributes.items()
        }
        self.data.append({"type": kind, "hoverinfo": "skip", **trace})
        return self

    def add_moving(
        self,
        frames: dict[str, Any],
        kind: str = "scatter",
        follow: Json | None = None,
        **still: Any,
    ) -> "Figure":
        """Add a trace whose attributes in `frames` have one row, or one value, for each frame."""
        rows = {name: np.reshape(values, (len(values), -1)) for name, values in frames.items()}
        packed = {name: pack(values) for name, values in rows.items()}
        self.tracks.append({"trace": len(self.data), "frames": packed, **(follow or {})})
        return self.add(kind, **{name: values[0] for name, values in rows.items()}, **still)

    def show_label_during(self, first: int, until: int = 10**6) -> "Figure":
        """The label that was added last is seen only in these frames."""
        self.shown_during[len(self.layout["annotations"]) - 1] = [int(first), int(until)]
        return self

    def label(self, x: float, y: float, text: str, colour: str = MUTED, **more: Any) -> "Figure":
        """Text at a point given in data units."""
        place = {
            name: float(np.log10(value) if self._is_log(name, more) else value)
            for name, value in (("x", x), ("y", y))
        }
        note = {"text": literal(text), "showarrow": False, "font": {"color": colour}}
        self.layout.setdefault("annotations", []).append(place | note | more)
        return self

    def rule(self, along: str, value: float, colour: str = MUTED, dash: str = "dash") -> "Figure":
        """A line across the whole chart at x = value or y = value."""
        across = "y" if along == "x" else "x"
        shape = {
            "type": "line",
            f"{along}0": float(value),
            f"{along}1": float(value),
            f"{across}ref": "paper",
            f"{across}0": 0,
            f"{across}1": 1,
            "line": {"color": colour, "dash": dash, "width": 1.2},
        }
        self.layout.setdefault("shapes", []).append(shape)
        return self

    def shade(self, left: float, right: float, colour: str, opacity: float = 0.1) -> "Figure":
        band = {"x0": float(left), "x1": float(right), "yref": "paper", "y0": 0, "y1": 1}
        style = {"fillcolor": colour, "opacity": opacity, "line": {"width": 0}, "layer": "below"}
        self.layout.setdefault("shapes", []).append({"type": "rect"} | band | style)
        return self

    def name_line(self, *texts: str) -> "Figure":
        """Names the trace that was added last, by the first of `texts` that there is room for.

        A click on the name picks out all traces with its `meta`.
        """
        if any(texts):
            self.names.append({"trace": len(self.data) - 1, "texts": list(map(literal, texts))})
        return self

    def describe(self, summary: str, *columns: tuple[str, NDArray[Any] | list[str]]) -> "Figure":
        self.summary = summary.strip()
        self.numbers = [
            (name, one if isinstance(one, list) else pack(one, in_full=len(one) < _SHORT_TABLE))
            for name, one in columns
        ]
        return self

    def to_json(self) -> Json:
        layout = {
            "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
            "paper_bgcolor": CLEAR,
            "plot_bgcolor": CLEAR,
            "font": {"color": INK},
            "showlegend": False,
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": PAPER, "font": {"color": INK}},
            **({} if "scene" in self.layout else {"dragmode": False}),
        }
        return vars(self) | {"layout": layout | self.layout}

    def _is_log(self, name: str, options: Json) -> bool:
        is_data = options.get(f"{name}ref") != "paper"
        return is_data and self.layout.get(f"{name}axis", {}).get("type") == "log"


def line(pen: Pen, width: float = 2.2) -> Json:
    # Plotly's simplifying would merge the close strokes of a zigzag.
    return {"color": pen.colour, "dash": pen.dash, "width": width, "simplify": False}


def head(pen: Pen, size: float = 11) -> Json:
    """The marker at the front of a moving line."""
    rim = {"color": PAPER, "width": 1.5}
    return {"color": pen.colour, "symbol": pen.symbol, "size": size, "line": rim}
