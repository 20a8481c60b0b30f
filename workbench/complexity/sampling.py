"""The random draws: rows of a long table, pairs of classes, and blends of rows."""

from typing import NamedTuple

import numpy as np

LEAST_PER_CLASS = 2


class Blends(NamedTuple):
    """Synthetic points, `share × first + (1 − share) × second`. Each array is classes × points."""

    first: np.ndarray
    second: np.ndarray
    share: np.ndarray


def stratified_rows(y: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Return `size` rows in table order, with the classes in proportion, except that a rare one keeps two."""
    shuffled = rng.permutation(len(y))
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    counts = np.bincount(y)
    class_starts = np.cumsum(counts) - counts
    place_in_class = np.arange(len(y)) - np.repeat(class_starts, counts)
    # Each class's first rows go before all others. The rest take turns by how far into their class they are.
    share_of_class = (place_in_class + 0.5) / np.repeat(counts, counts)
    turn = np.where(place_in_class < LEAST_PER_CLASS, place_in_class - LEAST_PER_CLASS, share_of_class)
    chosen = np.argsort(turn, kind="stable")[:size]
    return np.sort(by_class[chosen])


def class_pairs(classes: int, most: int, rng: np.random.Generator) -> np.ndarray:
    """Return all pairs of classes, or a random `most` of them if there are more."""
    pairs = np.transpose(np.triu_indices(classes, 1))
    if len(pairs) <= most:
        return pairs
    return pairs[rng.choice(len(pairs), most, replace=False)]


def blends_of(rows_by_class: list[np.ndarray], per_class: int, rng: np.random.Generator) -> Blends:
    """Draw points between two rows of one class. The two differ unless the class has only one."""
    rows = np.concatenate(rows_by_class)
    sizes = np.array([[len(class_rows)] for class_rows in rows_by_class])
    starts = sizes.cumsum(axis=0) - sizes
    shape = (len(rows_by_class), per_class)
    first = rng.integers(sizes, size=shape)
    offset = rng.integers(1, np.maximum(sizes, 2), size=shape)
    second = (first + offset) % sizes
    return Blends(rows[starts + first], rows[starts + second], share=rng.random(shape))
