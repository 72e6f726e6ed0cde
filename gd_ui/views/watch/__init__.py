"""Watch: one run, and the comparisons beside it."""
