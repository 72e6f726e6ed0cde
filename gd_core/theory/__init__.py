"""What is known of a bowl before any run: limits, the closed form, causes, starts and stops."""
