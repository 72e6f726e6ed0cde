"""One visitor: her settings and link, her tables, and the results that follow from them."""
