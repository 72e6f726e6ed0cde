"""Checking a student's printout by its values: text to numbers, to blocks, to series of a run."""
