"""The server's time and memory, shared among its visitors."""
