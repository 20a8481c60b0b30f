"""Proper scores: what each predicted risk costs once the outcome is known. Lower is better."""

import numpy as np

LEAST_PROBABILITY = float(np.finfo(float).eps)
"""A probability of 0 has no logarithm, so it counts as this, as in scikit-learn."""


def squared_errors(truth: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return each row's Brier score: half its squared errors summed over the classes, or (risk − outcome)²."""
    errors = probabilities.astype(float)
    errors[np.arange(len(truth)), truth] -= 1
    return np.einsum("ij,ij->i", errors, errors) / 2


def log_losses(truth: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return each row's -ln(the probability given to its true class)."""
    of_truth = probabilities[np.arange(len(truth)), truth].astype(float)
    return -np.log(np.clip(of_truth, LEAST_PROBABILITY, 1))


LOSSES = {"brier": squared_errors, "log_loss": log_losses}
