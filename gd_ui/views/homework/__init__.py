"""Homework: check it, practise for it, or set it for a class."""
