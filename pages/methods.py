"""A page of released links. The shell sends its visitors on to where its views are now."""

import gd_ui.views  # noqa: F401 (a deep link can run this without app.py)
from gd_ui.shell.app import show_page

show_page("methods")
