"""The player as a Streamlit component."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from gd_ui import static_files, streamlit_internals
from gd_ui.layout import presenting, text
from gd_ui.layout.captions import caption_of
from gd_ui.resources import shared_results
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.settings import parse
from gd_view.charts.figure import Json
from gd_view.charts.first_frame import held_back
from gd_view.charts.show import Show
from gd_view.picture import Picture

FOLDED_HEIGHT = 380


def play(
    show: Show | Json,
    caption: str,
    *,
    key: str = "player",
    height: int | None = None,
    page_keys: bool = True,
    on_pick: Callable[[str, float, float], None] | None = None,
    on_place: Callable[[float, dict[int, float]], None] | None = None,
    offers_planes: bool = False,
) -> None:
    """The charts take the height that the window has left; at a desk, up to `height` pixels.

    `on_pick` gets a handle's or a dial's name and where it was let go. `on_place` gets an iteration
    and the coefficients as a hand left them.
    """

    def picked() -> None:
        match st.session_state[key].get("pick"):
            case [str() as handle, int() | float() as first, int() | float() as second] if on_pick:
                on_pick(handle, first, second)
            case {"iteration": int() as iteration, "placed": dict() as placed} if on_place:
                with suppress(TypeError, ValueError, OverflowError):
                    on_place(iteration, {int(j): float(value) for j, value in placed.items()})
            case {"axes": str() as axes} if offers_planes:
                with suppress(ValueError):
                    state.change(axes=parse("axes", axes) if axes else None)

    options = {
        "plotly": static_files.PLOTLY.address + static_files.PLOTLY.names[0],
        "folder": static_files.PLAYER.address,
        "selectors": streamlit_internals.SELECTORS,
        "files": static_files.PLAYER.names,
        "caption": caption,
        "height": None if presenting.is_spare() else height,
        "pageKeys": page_keys,
        "takesPlaces": on_place is not None,
        "offersPlanes": offers_planes,
        "large": state.settings().present,
        "isSpare": presenting.is_spare(),
        "question": presenting.question() if presenting.is_held_back() else None,
    }
    sent = show.to_json() if isinstance(show, Show) else show
    if options["question"]:
        sent = sent | {"heldBack": held_back(sent)}
    static_files.component("player")(
        key=key,
        data=json.dumps(options).encode() + b"\n" + _packed(sent),
        on_pick_change=picked,
        on_played_change=lambda: presenting.note_played(st.session_state[key].get("played")),
    )


def _packed(show: Json) -> bytes:
    """Compressing the websocket instead would do this work again for every visitor."""

    def pack() -> bytes:
        return zlib.compress(json.dumps(show, separators=(",", ":")).encode(), level=4)

    return shared_results.get(show["id"], pack) if shared_results.holds(show) else pack()


def present(
    lab: Lab,
    picture: Picture,
    on_pick: Callable[[str, float, float], None] | None = None,
    key: str = "",
    height: int | None = None,
) -> None:
    """The charts, then their sentence. One with a `key` is beside the page's own, at a desk."""
    key = "" if presenting.is_spare() else key
    caption = picture.full_caption(caption_of(lab))
    play(
        picture.show,
        caption,
        key=f"player_{key}" if key else "player",
        height=FOLDED_HEIGHT if key else height,
        page_keys=not key,
        on_pick=on_pick,
        offers_planes=lab.uses("axes"),
    )
    presenting.say(picture.sentence, picture.gist)
    with presenting.notes():
        if picture.table:
            text.table(picture.table[0], picture.table[1:], picture.words)
        if picture.small_print.strip():
            text.aside(picture.small_print)
