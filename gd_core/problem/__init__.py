"""From chosen columns to a bowl: terms, scaling, the one-pass summary and the exact fit."""
