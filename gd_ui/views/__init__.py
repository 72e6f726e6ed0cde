"""A file or folder for each page. A function marked with `view` or `picture` is a view."""
