"""A link, a QR code and a frame for another site that reproduce what is on the screen."""

from dataclasses import replace
from html import escape
from urllib.parse import urlencode

import streamlit as st

from gd_core import DataError
from gd_core.phrases import quoted
from gd_ui import static_files
from gd_ui.classroom.typed_address import root_of
from gd_ui.classroom.way_in import choose_address, chosen_root, is_local, own_root, way_in
from gd_ui.layout import text
from gd_ui.layout.qr_code import show_qr_code
from gd_ui.layout.site_map import HOME, LECTURERS, view_shown
from gd_ui.lessons.lesson_file import packed
from gd_ui.lessons.own_lesson import scenes_of
from gd_ui.links.format import as_it_travels, to_link
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.settings import DEFAULTS, MAX_LESSON, Settings
from gd_ui.shell.asking import ask_the_class

MOST_IN_A_QR_CODE = 520  # bytes: 77 squares a side, which is four pixels each on a small projector
LONGEST_LINK = 8_000  # proxies commonly refuse a request line of 8 kB


def link_to(here: str, page: str, settings: Settings) -> str:
    """`here` is the address of any page of this app, under whatever base path it is served."""
    query = urlencode(to_link(settings), doseq=True, safe=",")
    return f"{root_of(here)}/{'' if page == HOME else page}?{query}"


@st.dialog("Share this view", width="medium")
def share(page: str, lab: Lab) -> None:
    settings = lab.pinned()
    page = "lessons" if page == LECTURERS and settings.lesson else page
    if page != "lessons":
        settings = as_it_travels(replace(settings, lesson=None))
    elif shared := _of_the_lesson(settings):
        settings = shared
    else:
        return
    link_tab, embed_tab, ask_tab = st.tabs(["Link", "Embed", "Ask the class"])
    with link_tab:
        stays = settings.present and st.checkbox("Open in presenting mode")
        show_link(page, replace(settings, present=stays, guess=stays and settings.guess))
        if is_local(own_root()) or chosen_root():
            choose_address(own_root())
    with embed_tab:
        _show_snippet(page, replace(settings, present=False, guess=False))
    with ask_tab:
        ask_the_class(page, replace(lab, settings=state.settings()), show_link)


def _of_the_lesson(settings: Settings) -> Settings | None:
    """Settings that open the scene on show. A lecturer's own opens unanswered."""
    shared = replace(DEFAULTS, scene=settings.scene, present=settings.present)
    if not settings.lesson:
        return replace(shared, reveal=settings.reveal, recap=settings.recap)
    try:
        scenes = scenes_of(settings.lesson)
    except DataError:
        text.say("There is no lesson on show to share.")
        return None
    if len(scenes) == 1 or not st.toggle("The whole lesson, not only this question", key="whole"):
        scenes = scenes[min(settings.scene, len(scenes)) - 1 :][:1]
    if len(lesson := packed(scenes)) > MAX_LESSON:
        text.notice("That is too long for a link. Save the lesson as a file, and send that.")
        return None
    if any(scene.table for scene in scenes):
        text.aside("The link holds your table.")
    return replace(shared, lesson=lesson, scene=1)


def show_link(page: str, settings: Settings) -> None:
    if settings.data == "upload":
        text.notice(
            f"Your upload does not travel with the link. Send {quoted(settings.file or 'it')} too: "
            "whoever opens the link is asked for it."
        )
    if not (link := _usable_link(page, settings)):
        return
    if len(link) > MOST_IN_A_QR_CODE:
        text.aside(
            "This link is too long for a QR code that scans from a projector. Send it as text."
        )
    else:
        show_qr_code(link)
    _offer_to_copy(link, "Copy link", page)


def _show_snippet(page: str, settings: Settings) -> None:
    if page != "lessons" and not view_shown(page, settings).picture:
        text.say("Open a page with a chart to embed it.")
    elif settings.data == "upload":
        text.say(
            "A file of yours does not travel in a link. Save the figure as HTML, from the menu at "
            "its corner."
        )
    elif link := _usable_link(page, settings):
        text.say(
            "Paste this into a course page. It shows the figure alone, with α where that moves it."
        )
        look = "width: 100%; max-width: 800px; height: 620px; border: 0"
        source = escape(f"{link}&embed=true")
        _offer_to_copy(
            f'<iframe src="{source}" title="Gradient descent" style="{look}" '
            'allow="fullscreen"></iframe>',
            "Copy code",
            page,
        )


def _usable_link(page: str, settings: Settings) -> str | None:
    way = way_in(own_root())
    link = link_to(way.root, page, settings)
    if len(link) <= LONGEST_LINK:
        if way.fault or way.is_guess:
            text.aside(way.fault or "This address is the lab's guess, for your own network alone.")
        return link
    text.notice(
        f"This link would have {len(link):,} characters, and many servers refuse more than "
        f"{LONGEST_LINK:,}. Use a smaller table or fewer features, or send the table as a file."
    )
    return None


def _offer_to_copy(content: str, label: str, page: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.code(content, language=None)
        copy = static_files.component("copy_button")
        copy(key=f"{label} {page}", data={"label": label, "text": content}, width="content")
