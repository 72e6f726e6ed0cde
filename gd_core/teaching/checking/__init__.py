"""Checking a student's numbers.

`judge` reads claims. A grid or an answer is claims already. For a paste, `printout` and `blocks`
make a table, and `search` proposes what each column is, by the `evidence`. `findings` reports.
"""
