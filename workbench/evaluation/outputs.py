"""Checks of what a plugin's estimator returns. A wrong shape could otherwise broadcast, and be scored."""

from typing import Any

import numpy as np

from workbench.errors import Refusal

ROUNDING = 1e-4
"""How far probabilities may miss their range or their sum. Single precision over many classes needs it."""


def checked_numbers(values: Any, shape: tuple[int, ...], source: str) -> np.ndarray:
    """Return the values that `source` gave, as floats of that shape. They may hold NaN."""
    if hasattr(values, "toarray"):
        values = values.toarray()
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise Refusal(f"The plugin's {source} gave something other than numbers.") from None
    if numbers.shape != shape:
        raise Refusal(f"The plugin's {source} gave {_size(numbers.shape)} in place of {_size(shape)}.")
    return numbers


def checked_finite(values: Any, shape: tuple[int, ...], source: str) -> np.ndarray:
    numbers = checked_numbers(values, shape, source)
    if not np.isfinite(numbers).all():
        raise Refusal(f"The plugin's {source} gave values that are missing or infinite.")
    return numbers


def checked_probabilities(values: Any, shape: tuple[int, int]) -> np.ndarray:
    probabilities = checked_finite(values, shape, "predict_proba")
    if (probabilities < -ROUNDING).any() or (probabilities > 1 + ROUNDING).any():
        raise Refusal("The plugin's predict_proba gave probabilities below 0 or above 1.")
    if (np.abs(probabilities.sum(axis=1) - 1) > ROUNDING).any():
        raise Refusal("The plugin's predict_proba gave probabilities that do not add up to 1 in each row.")
    return probabilities.clip(0, 1)


def checked_labels(values: Any, rows: int, known: np.ndarray, source: str) -> np.ndarray:
    """Return the values as labels, or refuse unless each row has one of the `known` whole numbers."""
    labels = checked_numbers(values, (rows,), source)
    unknown = labels[~np.isin(labels, known)]
    if len(unknown):
        raise Refusal(
            f"The plugin's {source} gave {unknown[0]:g}, which is not among the numbers that it may give, "
            f"from {known.min():,} to {known.max():,}."
        )
    return labels.astype(np.intp)


def check_classes(estimator: Any, declared: int) -> None:
    """Refuse a fitted classifier unless its `classes_` are positions among the declared classes, each once."""
    if not hasattr(estimator, "classes_"):
        raise Refusal("The plugin's fit must set classes_.")
    classes = checked_labels(estimator.classes_, np.size(estimator.classes_), np.arange(declared), "classes_")
    if not len(classes) or np.bincount(classes).max() > 1:
        raise Refusal("The plugin's classes_ must name each class once.")


def check_positions(positions: np.ndarray, entries: int, places: int) -> None:
    """Raise `ValueError` unless there are so many `entries`, each of them -1 or one of so many `places`.

    Scores are counted by such numbers, so a wild one from a damaged file would exhaust the memory.
    """
    if positions.shape != (entries,) or positions.dtype.kind not in "iu":
        raise ValueError("a run does not fit its table")
    if ((positions < -1) | (positions >= places)).any():
        raise ValueError("a run points outside its table")


def _size(shape: tuple[int, ...]) -> str:
    if not shape:
        return "a single value"
    return " × ".join(f"{length:,}" for length in shape) + " values"
