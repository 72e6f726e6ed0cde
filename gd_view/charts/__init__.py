"""Results in, Plotly figures out. Figures are plain dicts, which build 30 times faster."""
