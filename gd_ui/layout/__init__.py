"""The parts that views are made of: the sidebar, the player, widgets and text."""
