"""Checking a student's numbers.

A grid or an answer is claims already. For a paste, `printout` and `blocks` make a table, and
`search` guesses what it holds, by the `evidence`. `judge` marks claims, and `verdicts` says
Correct or Wrong only where a bad guess could not have led there.
"""
