"""The random draws: rows of a long table, pairs of classes, and blends of rows."""

from typing import NamedTuple

import numpy as np


class Blends(NamedTuple):
    """Synthetic points, `share × first + (1 − share) × second`. Each array is classes × points."""

    first: np.ndarray
    second: np.ndarray
    share: np.ndarray


def stratified_rows(y: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Rows in table order, with the classes in proportion, except that a rare one keeps two rows."""
    shuffled = rng.permutation(len(y))
    rows = shuffled[np.argsort(y[shuffled], kind="stable")]
    counts = np.bincount(y)
    place = np.arange(len(y)) - np.repeat(np.cumsum(counts) - counts, counts)
    turn = np.where(place < 2, place - 2, (place + 0.5) / np.repeat(counts, counts))
    return np.sort(rows[np.argsort(turn, kind="stable")[:size]])


def class_pairs(classes: int, most: int, rng: np.random.Generator) -> np.ndarray:
    """All pairs, or `most` of them."""
    pairs = np.transpose(np.triu_indices(classes, 1))
    return pairs if len(pairs) <= most else pairs[rng.choice(len(pairs), most, replace=False)]


def blends_of(members: list[np.ndarray], each: int, rng: np.random.Generator) -> Blends:
    """`members` holds the rows of each class."""
    rows, sizes = np.concatenate(members), np.array([[len(own)] for own in members])
    starts, shape = sizes.cumsum(axis=0) - sizes, (len(members), each)
    first = rng.integers(sizes, size=shape)
    second = (first + rng.integers(1, np.maximum(sizes, 2), size=shape)) % sizes
    return Blends(rows[starts + first], rows[starts + second], rng.random(shape))
