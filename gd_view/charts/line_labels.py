"""Names on the lines themselves, so that no one has to look back and forth at a legend."""

from collections.abc import Sequence

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_view.charts.figure import Figure, Json

_SAMPLES = 70
_LETTER_PIXELS = 18
_GAP = 0.012
_CORNERS = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]])
# A letter's width and height, as shares of the chart's.
LETTER = 0.016, 0.065


def label_lines(
    figure: Figure,
    lines: Sequence[tuple[str, str, Floats, Floats]],
    uptos: Sequence[Ints] = (),
) -> None:
    """Each line is (name, colour, x, y). A name goes where its box is clearest of all else.

    With each line's last point in each frame, a name waits for its line to reach it.
    """
    axes = figure.layout["xaxis"], figure.layout["yaxis"]
    low, high = np.array([axis["range"] for axis in axes]).T
    is_log = np.array([axis.get("type") == "log" for axis in axes])
    curves, positions = [], []
    for _, _, x, y in lines:
        points = np.column_stack([x, y]).astype(np.float64)
        points[:, is_log] = np.log10(points[:, is_log])
        curve, position = _evenly(
            (points.clip(3 * low - 2 * high, 3 * high - 2 * low) - low) / (high - low)
        )
        curves.append(curve)
        positions.append(position)
    taken = [_room_of(note, low, high) for note in _notes(figure)]
    for i, ((name, colour, _, _), curve) in enumerate(zip(lines, curves, strict=True)):
        if not name or not len(curve):
            continue
        half = np.array([LETTER[0] * len(name), LETTER[1]]) / 2
        others = [other for other in curves if other is not curve]
        place, corner = _clearest(curve, half, others, taken)
        offset = corner * (half + _GAP)
        middle = _off_other_names(curve[place] + offset, half, taken)
        taken.append(_midline(middle, half[0]))
        point = low + (middle - offset) * (high - low)
        point[is_log] = 10 ** point[is_log]
        right, up = corner > 0
        anchors = {"xanchor": "left" if right else "right", "yanchor": "bottom" if up else "top"}
        figure.label(point[0], point[1], name, colour, **anchors)
        if uptos:
            figure.show_label_during(int(np.searchsorted(uptos[i], positions[i][place] - 1e-9)))


def _clearest(
    curve: Floats, half: Floats, lines: Sequence[Floats], names: Sequence[Floats]
) -> tuple[int, Floats]:
    """The point of the curve, and the corner beside it, with the most room for a name."""
    boxes = curve[:, None] + _CORNERS * (half + _GAP)
    others = np.vstack([[[9, 9]], *lines, *names])
    room = np.minimum(_clearance(boxes, half, others), 0.12)
    for other in names:  # a name over a line can be read; a name over a name cannot
        room += 4 * np.minimum(_clearance(boxes, half * [1, 2], other), 0)
    room += 3 * np.minimum(_clearance(boxes, half, curve), 0)
    room += 5 * np.minimum((0.5 - abs(boxes - 0.5) - half).min(axis=-1), 0)
    along = np.linspace(0, 1, len(curve))[:, None]
    room -= 0.03 * abs(along - 0.35)
    if (_clearance(curve[:, None], np.zeros(2), others) < 0.02).mean() > 0.9:
        room += 0.2 * along  # it lies under other lines, so only its end tells it apart
    place, corner = np.unravel_index(room.argmax(), room.shape)
    return int(place), _CORNERS[corner]


def _off_other_names(middle: Floats, half: Floats, names: Sequence[Floats]) -> Floats:
    """Runs that leave the chart at once have no room of their own, so their names line up."""
    slid = middle + np.outer(np.linspace(0, 0.4, 41), [1 if middle[0] < 0.5 else -1, 0])
    clearance = _clearance(slid[:, None], half * [1.2, 1.5], np.vstack([[[9, 9]], *names]))
    return slid[(clearance >= 0).argmax()]


def _room_of(note: Json, low: Floats, high: Floats) -> Floats:
    """Where a label that is already on the chart lies."""
    middle = (np.array([note["x"], note["y"]]) - low) / (high - low)
    half_width = LETTER[0] * len(note["text"]) / 2
    middle[0] += half_width * {"left": 1, "right": -1}.get(note.get("xanchor", ""), 0)
    middle[1] += note.get("yshift", 0) / _LETTER_PIXELS * LETTER[1]
    return _midline(middle, half_width)


def _midline(middle: Floats, half_width: float) -> Floats:
    return middle + np.outer([-1, -0.5, 0, 0.5, 1], [half_width, 0])


def _notes(figure: Figure) -> list[Json]:
    notes = figure.layout.get("annotations", [])
    return [note for note in notes if "paper" not in (note.get("xref"), note.get("yref"))]


def _clearance(boxes: Floats, half: Floats, points: Floats) -> Floats:
    """From each box to the nearest point; negative if one is inside."""
    x, y = (abs(boxes[..., i, None] - points[:, i]) - half[i] for i in (0, 1))
    return np.maximum(x, y).min(axis=-1)


def _evenly(points: Floats) -> tuple[Floats, Floats]:
    """Points evenly spaced along the part of a line that is in view, and their places in it."""
    length = np.append(0, np.linalg.norm(np.diff(points.clip(0, 1), axis=0), axis=1).cumsum())
    along = np.linspace(0, length[-1], _SAMPLES)
    even = np.column_stack([np.interp(along, length, column) for column in points.T])
    is_in_view = (abs(even - 0.5) < 0.5).all(axis=1)
    return even[is_in_view], np.searchsorted(length, along[is_in_view]).astype(np.float64)
