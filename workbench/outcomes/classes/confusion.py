"""Scores of a confusion matrix. Every function also takes a stack of matrices. An undefined score is NaN."""

from typing import NamedTuple

import numpy as np

from workbench.stats.ratios import ratio


class Margins(NamedTuple):
    """All that the scores need of a confusion matrix: three counts for each class."""

    hits: np.ndarray
    actual: np.ndarray
    said: np.ndarray

    @classmethod
    def of(cls, confusion: np.ndarray) -> "Margins":
        confusion = confusion.astype(float)
        return cls(np.diagonal(confusion, axis1=-2, axis2=-1), confusion.sum(axis=-1), confusion.sum(axis=-2))


def confusion_matrix(
    truth: np.ndarray, predicted: np.ndarray, classes: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Return counts, or summed weights, with a row for each true class and a column for each predicted one."""
    return np.bincount(truth * classes + predicted, weights, classes**2).reshape(classes, classes)


def class_scores(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Return the scores of each class against all the others."""
    return _class_scores(Margins.of(confusion))


def macro(scores: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """Return the mean over the classes that have `actual` rows. One that is never predicted has a PPV of 0."""
    present = actual > 0
    return ratio((np.nan_to_num(scores) * present).sum(axis=-1), present.sum(axis=-1))


def overall_scores(confusion: np.ndarray, positive: int | None) -> dict[str, np.ndarray]:
    """Return the scores of the decisions. Those of one class are the positive class's, or else the mean."""
    return margin_scores(Margins.of(confusion), positive)


def margin_scores(margins: Margins, positive: int | None) -> dict[str, np.ndarray]:
    """Return `overall_scores` of the confusion matrix with these margins."""
    hits, actual, said = margins
    total = actual.sum(axis=-1)
    right = hits.sum(axis=-1)
    by_class = _class_scores(margins)
    chance = (actual * said).sum(axis=-1)
    spread = np.sqrt((said * _of_others(said)).sum(axis=-1) * (actual * _of_others(actual)).sum(axis=-1))
    return {
        "accuracy": ratio(right, total),
        "balanced_accuracy": macro(by_class["sensitivity"], actual),
        **{
            name: macro(scores, actual) if positive is None else scores[..., positive]
            for name, scores in by_class.items()
        },
        "kappa": ratio(right * total - chance, total**2 - chance),
        # A constant guess correlates with nothing.
        "mcc": np.where((spread == 0) & (total > 0), 0.0, ratio(right * total - chance, spread)),
    }


def _class_scores(margins: Margins) -> dict[str, np.ndarray]:
    hits, actual, said = margins
    cleared = _of_others(actual) - said + hits
    return {
        "sensitivity": ratio(hits, actual),
        "specificity": ratio(cleared, _of_others(actual)),
        "ppv": ratio(hits, said),
        "npv": ratio(cleared, _of_others(said)),
        "f1": ratio(2 * hits, actual + said),
    }


def _of_others(counts: np.ndarray) -> np.ndarray:
    """Return the sum of the other classes' counts. It is exactly 0 where they are, however weights round."""
    return counts.sum(axis=-1, keepdims=True) - counts
