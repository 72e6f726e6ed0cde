"""The arithmetic, typeset. Column names never enter a formula: they are x₁, x₂, … there."""
