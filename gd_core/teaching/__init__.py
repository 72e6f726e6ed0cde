"""The arithmetic of a step, and the mistakes that students make in it."""
