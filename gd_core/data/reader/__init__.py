"""The steps behind `read_table`: bytes to cells, cells to a header and typed columns."""
