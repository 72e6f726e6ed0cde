"""One visitor's settings, link and tables, and the results that follow from them."""
