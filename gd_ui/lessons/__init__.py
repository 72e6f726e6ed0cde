"""Lessons: their scenes, their files, and a scene made ready to show."""
