"""Figures on one timeline: all that the player is given."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from gd_view.charts.figure import Figure, Json
from gd_view.charts.palette import DARK


@dataclass(frozen=True)
class Readout:
    name: str
    texts: list[str]  # one for each frame
    follow: Json | None = None  # how the browser finds it between frames, for the first run


@dataclass(frozen=True)
class Dial:
    """A slider over some of the frames. Dials take the place of the timeline."""

    name: str  # sent with the place at which it is let go
    label: str
    first: int  # its first frame
    texts: list[str]
    at: int


@dataclass
class Show:
    panels: Sequence[Sequence[Figure]]  # each panel has one tab for each figure
    readout: Sequence[Readout] = ()
    # "row", "pair" (two stay abreast on a phone), "versus" (a rule parts two),
    # "feature" (the first large),
    # "wide" (larger still), "led" (two, the first wider) or "gallery" (four above one)
    arrangement: str = "row"
    selected: dict[int, int] = field(default_factory=dict)  # the tab a panel opens on
    holds: Sequence[int] = (0,)  # how long each frame stays, in milliseconds
    motions: Json | None = None
    rest_at: int | None = None  # the frame to wait at; None plays from the first

    dials: Sequence[Dial] = ()
    captions: Sequence[str] = ()  # for each frame, if the frames show different models

    def to_json(self) -> Json:
        content = {
            "panels": [
                {"views": [view.to_json() for view in views], "selected": self.selected.get(i, 0)}
                for i, views in enumerate(self.panels)
            ],
            "holds": list(self.holds),
            "readout": [[one.name, one.texts, one.follow] for one in self.readout],
            "motions": self.motions,
            "arrangement": self.arrangement,
            "dials": [vars(dial) for dial in self.dials],
            "captions": list(self.captions),
            "restAt": self.rest_at,
            "dark": DARK,
        }
        # The player starts again only when this changes, not whenever the page is redrawn.
        text = json.dumps(content, allow_nan=False)
        return content | {"id": hashlib.sha256(text.encode()).hexdigest()[:16]}
