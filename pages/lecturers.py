"""The page for lecturers. Its views are in gd_ui/views."""

from gd_ui.shell.app import show_page

show_page("lecturers")
