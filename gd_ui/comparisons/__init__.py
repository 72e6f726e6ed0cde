"""The comparisons a lecture makes. Each function turns the lab into one view's result."""
