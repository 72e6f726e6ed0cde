"""From files, samples and dials to the columns of a model."""
