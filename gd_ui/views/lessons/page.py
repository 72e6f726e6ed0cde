"""A guided sequence: guess first, then watch the real run."""

import streamlit as st

from gd_ui.layout import text
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.views.lessons.scene import SCENES, Scene
from gd_ui.views.lessons.staging import picked, stage, staged
from gd_view.wording.symbols import explained


@view("lessons", "lessons", "Lessons", 1)
def lessons(lab: Lab) -> None:
    number, is_revealed = lab.settings.scene, lab.settings.reveal
    scene, starts = SCENES[number - 1], st.session_state.setdefault("starts by hand", {})
    start = starts.get(number)
    ready = lab.remember_view(lambda: stage(scene, start), start) if start else staged(number - 1)

    def start_at(handle: str, first: float, second: float) -> None:
        starts[number] = picked(scene, start, handle, (first, second))

    words, charts = st.columns([1, 2], gap="large")
    with words, st.container(key="lesson"):
        text.aside(f"Lesson {number} of {len(SCENES)}, on data of its own")
        text.say(scene.title, "equation")
        if not is_revealed:
            text.say(ready.text)
        if scene.formula:
            st.latex(scene.formula, width="content")
        text.heading(scene.question)
        if is_revealed:
            guess = st.session_state.get("guesses", {}).get(number)
            headline = "Yes: " * (guess == scene.answer) + scene.choices[scene.answer]
            missed = (
                f"You guessed “{scene.choices[guess]}”. "
                if guess not in (None, scene.answer)
                else ""
            )
            text.verdict("converged", headline, missed + ready.reveal)
        else:
            for index, choice in enumerate(scene.choices):
                st.button(
                    choice, key=f"guess_{index}", on_click=_guess, args=(index,), width="stretch"
                )
        _buttons(scene, number, is_revealed)
    with charts:
        play(
            ready.after if is_revealed else ready.before,
            page_keys=False,
            on_pick=start_at if scene.by_hand else None,
        )
        text.aside(
            "; ".join(f"{symbol} — {meaning}" for symbol, meaning in explained(scene.symbols))
        )


def _buttons(scene: Scene, number: int, is_revealed: bool) -> None:
    is_first, is_last = (
        (number, is_revealed) == (1, False),
        (number, is_revealed) == (len(SCENES), True),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back", key="back", on_click=_turn, args=(-1,), disabled=is_first)
        label = "Next" if is_revealed else "Reveal"
        st.button(label, key="next", on_click=_turn, args=(1,), disabled=is_last, type="primary")
        if is_revealed:
            st.button(
                "Explore from here",
                key="explore",
                type="tertiary",
                on_click=_explore,
                args=(scene,),
            )


def _explore(scene: Scene) -> None:
    state.change(**vars(scene.to_explore(state.settings())))
    state.go_to(scene.explore["page"])


def _guess(choice: int) -> None:
    st.session_state.setdefault("guesses", {})[state.settings().scene] = choice
    state.change(reveal=True)


def _turn(by: int) -> None:
    settings = state.settings()
    place = 2 * (settings.scene - 1) + settings.reveal + by
    scene, is_revealed = divmod(min(max(place, 0), 2 * len(SCENES) - 1), 2)
    state.change(scene=scene + 1, reveal=bool(is_revealed))
    st.session_state.get("guesses", {}).pop(scene + 1, None)
