"""Choosing a model: its degree and penalty by cross-validation, and a comparison of several."""
