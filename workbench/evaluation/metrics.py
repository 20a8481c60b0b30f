"""Scores of a confusion matrix. Every function also takes a stack of matrices. An undefined score is NaN."""

import numpy as np


def confusion_matrix(
    truth: np.ndarray, predicted: np.ndarray, classes: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Counts, or summed weights, with a row for each true class and a column for each predicted one."""
    return np.bincount(truth * classes + predicted, weights, classes**2).reshape(classes, classes)


def class_scores(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """The scores of each class against all the others."""
    hits, actual, said, total = _margins(confusion)
    cleared = total - actual - said + hits
    return {
        "sensitivity": ratio(hits, actual),
        "specificity": ratio(cleared, total - actual),
        "ppv": ratio(hits, said),
        "npv": ratio(cleared, total - said),
        "f1": ratio(2 * hits, actual + said),
    }


def macro(scores: np.ndarray, confusion: np.ndarray) -> np.ndarray:
    """The mean over the classes that have rows. A class that is never predicted counts with a PPV of 0."""
    present = confusion.sum(axis=-1) > 0
    return ratio((np.nan_to_num(scores) * present).sum(axis=-1), present.sum(axis=-1))


def overall_scores(confusion: np.ndarray, positive: int | None) -> dict[str, np.ndarray]:
    """All scores but AUC. Those that concern one class are the positive class's, or without one the mean."""
    hits, actual, said, total = _margins(confusion)
    total, right, by_class = total[..., 0], hits.sum(axis=-1), class_scores(confusion)
    chance = (actual * said).sum(axis=-1)
    spread = np.sqrt((total**2 - (said**2).sum(axis=-1)) * (total**2 - (actual**2).sum(axis=-1)))
    return {
        "accuracy": ratio(right, total),
        "balanced_accuracy": macro(by_class["sensitivity"], confusion),
        **{
            name: macro(scores, confusion) if positive is None else scores[..., positive]
            for name, scores in by_class.items()
        },
        "kappa": ratio(right * total - chance, total**2 - chance),
        # A constant guess correlates with nothing.
        "mcc": np.where((spread == 0) & (total > 0), 0.0, ratio(right * total - chance, spread)),
    }


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom == 0, np.nan, bottom)


def mean_known(values: np.ndarray, axis: int = 0) -> np.ndarray:
    """The mean of the values that are defined."""
    return ratio(np.nansum(values, axis=axis), np.sum(~np.isnan(values), axis=axis))


def _margins(confusion: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    confusion = confusion.astype(float)
    actual = confusion.sum(axis=-1)
    hits = np.diagonal(confusion, axis1=-2, axis2=-1)
    return hits, actual, confusion.sum(axis=-2), actual.sum(axis=-1, keepdims=True)
