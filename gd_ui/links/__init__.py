"""Links: how settings are written in one, what the released ones mean, and the address bar."""
