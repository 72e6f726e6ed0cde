"""Gradient Descent Lab. Start it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

import gd_ui.views  # noqa: F401 (it registers the views)
from gd_ui import server, static_files
from gd_ui.classroom.routes import serving_phones
from gd_ui.links.redirects import redirecting
from gd_ui.resources.uploads import keeping_uploads_within_memory
from gd_ui.shell.app import run_app


def main() -> None:  # Streamlit looks for pages/ beside the file that defines this
    run_app()


server.prepare()
if __name__ == "__main__":  # as a plain script, which is how some hosts and AppTest run it
    main()
else:
    middleware = (
        serving_phones,
        static_files.serving_quickly,
        redirecting,
        server.accepting_framed_uploads,
        keeping_uploads_within_memory,
    )
    app = st.App(main, lifespan=server.lifespan, middleware=[Middleware(m) for m in middleware])
