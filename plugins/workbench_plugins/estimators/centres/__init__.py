"""Fuzzy c-means, and teaching-learning-based optimisation of cluster centres."""
