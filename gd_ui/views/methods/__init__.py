"""Other ways down the bowl, and the one that skips the walk."""
