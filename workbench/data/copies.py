"""Telling copied rows from different people who happen to look alike."""

import numpy as np
import pandas as pd

from workbench.data.matrix import Matrix

FEWEST_REPEATS_IN_CLASS = 10


def copied_rows(matrix: Matrix, strata: np.ndarray | None = None) -> np.ndarray | None:
    """Return a number for each row, shared by identical rows, or `None` if chance explains the identical ones.

    Where people match by chance, many more miss a match by just one column. Those near misses say how many
    exact matches to expect. Copies come without near misses. `strata` stand in for classes if `y` holds none.
    """
    row_hashes = _hashed(matrix.y.astype(float), salt=-1)
    for position, values in enumerate(matrix.X.T):
        row_hashes += _hashed(values, salt=position)
    distinct_hashes, first_rows, patterns, sizes = np.unique(
        row_hashes, return_index=True, return_inverse=True, return_counts=True
    )
    is_repeated = sizes > 1
    if not is_repeated.any():
        return None

    expected = _matches_by_chance(matrix, first_rows, distinct_hashes)
    if expected is None:
        return None
    parts = [np.ones(len(is_repeated), bool)]
    classes = matrix.y if strata is None else strata
    if classes.dtype.kind != "f":
        parts += _classes_with_many_repeats(classes[first_rows], is_repeated)
    if any(_beyond_chance(is_repeated[part], expected[part]) for part in parts):
        return patterns
    return None


def _matches_by_chance(matrix: Matrix, rows: np.ndarray, row_hashes: np.ndarray) -> np.ndarray | None:
    """Return how many chance matches to expect for each of these distinct rows.

    It is `None` if the columns allow so few different rows that most cannot help being alike.
    """
    near_misses = np.zeros(len(rows))
    odds_of_differing = 0.0
    possible_rows = 1
    for position, values in enumerate(matrix.X.T):
        cell_hashes = _hashed(values[rows], salt=position)
        near_misses += _times_seen(row_hashes - cell_hashes) - 1
        odds_of_differing += len(rows) / _times_seen(cell_hashes).mean() - 1
        possible_rows *= len(pd.unique(cell_hashes))
    if 2 * possible_rows < len(matrix):
        return None
    return near_misses / 2 / odds_of_differing


def _classes_with_many_repeats(classes: np.ndarray, is_repeated: np.ndarray) -> list[np.ndarray]:
    """Return the rows of each class that is worth a test of its own.

    Oversampling copies one class, which the whole table could hide. But with a test for every class, one or two
    repeats would pass somewhere by luck.
    """
    labels, repeats = np.unique_counts(classes[is_repeated])
    return [classes == label for label in labels[repeats >= FEWEST_REPEATS_IN_CLASS]]


def _beyond_chance(repeated: np.ndarray, expected: np.ndarray) -> bool:
    # People crowd into a few common patterns, such as "no findings", and match there more often than the near
    # misses foretell. So repeats count for much less unless a good share of them lie away from any crowd.
    allowance = 2 if np.mean(expected[repeated] == 0) >= 1 / 3 else 10
    return repeated.sum() > allowance * expected.sum() + 3 * np.sqrt(expected.sum())


def _hashed(values: np.ndarray, salt: int) -> np.ndarray:
    # Adding 0.0 makes -0.0 equal 0.0. Hashing again with the salt keeps columns from being interchangeable.
    plain = np.where(np.isnan(values), np.inf, values + 0.0)
    return pd.util.hash_array(pd.util.hash_array(plain) + np.uint64(salt + 2))


def _times_seen(values: np.ndarray) -> np.ndarray:
    codes = pd.factorize(values)[0]
    return np.bincount(codes)[codes]
