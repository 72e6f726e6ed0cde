"""A show before its reveal: the start alone, which gives away as little as it can."""

from typing import Any

from gd_view.charts.packing import Json
from gd_view.charts.palette import BLUE, RED

_MARKS = "annotations", "shapes"
_NEVER = [10**6, 10**6]
_SILENT: Json = {"note": "", "handle": None, "trial": None, "planes": None, "numbers": []}
_SILENT["summary"] = "The start, before the run is played."


def first_frame_of(show: Json) -> Json:
    """The show's first frame alone. A show that does not move is returned as it is."""
    moving = [[view for view in panel["views"] if view["tracks"]] for panel in show["panels"]]
    firsts = [views[0] for views in moving if views]
    if len(show["holds"]) < 2 or not firsts:
        return show
    maps = [view for view in firsts if view["parabolas"] or _has_rings(view)]
    still = show | {
        "id": f"{show['id']} before",
        "panels": [{"views": [_at_the_start(view)], "selected": 0} for view in maps or firsts[:1]],
        "holds": [0],
        "readout": [],
        "dials": [],
        "restAt": None,
        "arrangement": "row",
        "motions": show["motions"] and show["motions"] | {"steps": [0]},
    }
    return dict(_without_red(still))


def held_back(show: Json) -> Json:
    """As `first_frame_of`, but of a show that does not move it leaves only the axes."""
    if (first := first_frame_of(show)) is not show:
        return first
    view = show["panels"][0]["views"][0]
    bare = {name: one for name, one in view["layout"].items() if name not in _MARKS}
    empty = {"layout": bare, "data": [{"x": [], "y": []}], "tracks": [], "names": [], "stages": []}
    panel = {"views": [view | _SILENT | empty | {"parabolas": None}], "selected": 0}
    return show | {"id": f"{show['id']} before", "panels": [panel], "readout": [], "holds": [0]}


def _without_red(part: Any) -> Any:
    """Red would tell that the run diverges."""
    if isinstance(part, dict):
        return {name: _without_red(value) for name, value in part.items()}
    if isinstance(part, list | tuple):
        return [_without_red(value) for value in part]
    return BLUE if part == RED else part


def _at_the_start(view: Json) -> Json:
    notes = view["layout"].get("annotations", [])
    telling = {
        str(i): _NEVER for i, note in enumerate(notes) if note["text"] not in ("start", "optimum")
    }
    if grid := view["parabolas"]:
        panels = [
            panel | {"tags": [], "middle": middle, "span": span}
            for panel, (middle, span) in zip(grid["panels"], grid["opening"], strict=True)
        ]
        view = view | {"parabolas": grid | {"panels": panels, "zooms": False, "hidesSteps": True}}
    if opening := view["opening"]:
        own = view["layout"]
        axes = {name: own[name] | opening[name] for name in ("xaxis", "yaxis")}
        view = view | {"layout": own | opening | axes, "stages": []}
    # In a race, the one that is not red would stand out as much as the one that is.
    data = [_in_blue(trace) if "meta" in trace else trace for trace in view["data"]]
    return view | _SILENT | {"shown_during": telling, "data": data}


def _in_blue(trace: Json) -> Json:
    return trace | {
        name: trace[name] | {"color": BLUE} for name in trace.keys() & {"line", "marker"}
    }


def _has_rings(view: Json) -> bool:
    return bool(view["layout"].get("shapes", [{}])[0].get("type") == "path")
