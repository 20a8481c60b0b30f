"""Folds, fitting inside a fold, and the scores of predictions."""
