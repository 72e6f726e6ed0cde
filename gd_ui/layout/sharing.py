"""A link and a QR code that reproduce what is on the screen."""

from dataclasses import replace
from html import escape
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import streamlit as st

from gd_ui.layout import text
from gd_ui.layout.site_map import HOME, PAGES
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.settings import Settings, to_link
from gd_ui.views.lessons.asking import ask_the_class
from gd_view.wording.labels import quoted

MOST_IN_A_QR_CODE = 2_900
_COPY = Path(__file__).with_name("copy_button.js").read_text(encoding="utf-8")


def link_to(here: str, page: str, settings: Settings) -> str:
    """`here` is the address of any page of this app, under whatever base path it is served."""
    parts = urlsplit(here)
    base, _, last = parts.path.rstrip("/").rpartition("/")
    root = base if last in PAGES else parts.path.rstrip("/")
    query = urlencode(to_link(settings), doseq=True, safe=",")
    return f"{parts.scheme}://{parts.netloc}{root}/{'' if page == HOME else page}?{query}"


@st.dialog("Share this view", width="medium")
def share(page: str, settings: Settings) -> None:
    link_tab, ask_tab = st.tabs(["Link", "Ask the class"])
    with link_tab:
        _share_the_view(page, settings)
    with ask_tab:
        ask_the_class(page, Lab(settings, state.visit()), show_link)


def _share_the_view(page: str, settings: Settings) -> None:
    if settings.present and not st.checkbox("Open in presenting mode"):
        settings = replace(settings, present=False)
    show_link(page, settings if page == "lessons" else replace(settings, lesson=None))


def show_link(page: str, settings: Settings) -> None:
    import segno

    link = link_to(st.context.url or "http://localhost:8501", page, settings)
    if settings.data == "upload":
        text.notice(
            f"Your upload does not travel with the link. Send {quoted(settings.file or 'it')} too: "
            "whoever opens the link is asked for it."
        )
    if len(link) > MOST_IN_A_QR_CODE:
        text.aside("This link is too long for a QR code.")
    else:
        picture = segno.make(link, error="l", micro=False).svg_data_uri(light="#fff", omitsize=True)
        st.html(f'<img class="gd-qr" alt="The link as a QR code" src="{escape(picture)}">')
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.code(link, language=None)
        copy = st.components.v2.component("gd_copy", js=_COPY, isolate_styles=False)
        copy(key=f"copy {page}", data={"label": "Copy link", "text": link}, width="content")
    if urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1"):
        text.aside("This address works on this computer alone. Host the lab for others to open it.")
