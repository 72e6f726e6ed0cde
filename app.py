"""Gradient Descent Lab. Start it with `streamlit run app.py`."""

from gd_ui.shell import run_app

run_app()
