"""What surrounds every view: the shell, the sidebar and the widgets."""
