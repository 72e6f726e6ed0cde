"""Gradient Descent Lab. Start it with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from gd_ui import server, static_files
from gd_ui.layout.shell import run_app


def main() -> None:  # Streamlit looks for pages/ beside the file that defines this
    run_app()


if __name__ == "__main__":  # as a plain script, which is how AppTest runs it
    main()
else:
    server.prepare()
    app = st.App(
        main,
        lifespan=server.lifespan,
        routes=static_files.routes(),
        middleware=[Middleware(static_files.announcing)],
    )
