"""A page of released links. The shell sends its visitors on to where its views are now."""

from gd_ui.shell.app import show_page

show_page("scaling")
