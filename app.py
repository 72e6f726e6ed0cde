"""Gradient Descent Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from gd_ui import server
from gd_ui.shell import run_app

if __name__ == "__main__":  # as a plain script, which is how AppTest runs it
    run_app()
else:
    server.prepare()
    app = st.App(__file__, lifespan=server.lifespan)
