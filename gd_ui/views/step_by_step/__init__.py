"""The arithmetic on the visitor's own table, and a check of her own."""
