"""Gradient descent on multiple linear regression."""
