"""A link as a QR code."""

from html import escape

import streamlit as st


def show_qr_code(link: str) -> None:
    import segno

    picture = segno.make(link, error="l", micro=False).svg_data_uri(light="#fff", omitsize=True)
    st.html(f'<img class="gd-qr" alt="The link as a QR code" src="{escape(picture)}">')
