"""The page for lecturers. Its views are in gd_ui/views."""

import gd_ui.views  # noqa: F401 (a deep link can run this without app.py)
from gd_ui.shell.app import show_page

show_page("lecturers")
