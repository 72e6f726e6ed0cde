"""The algorithm: an iteration in numbers, and the normal equation."""
