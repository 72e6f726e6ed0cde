"""The table: what its columns look like, and how it was made or read."""
