"""What is worked out from runs and fits: cures, outlooks, scores, assumptions and intervals."""
