"""Results in, plain sentences out. Whoever shows them escapes them."""
