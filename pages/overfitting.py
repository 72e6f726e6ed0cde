"""The page for choosing a model. Its views are in gd_ui/views."""

from gd_ui.shell.app import show_page

show_page("overfitting")
