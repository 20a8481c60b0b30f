"""Single values as people write them: words, numbers, units and dates."""
