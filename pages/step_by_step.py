"""The page of the algorithm. Its views are in gd_ui/views."""

from gd_ui.shell.app import show_page

show_page("step_by_step")
