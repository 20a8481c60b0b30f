"""Telling copied rows from different people who happen to look alike."""

import numpy as np
import pandas as pd

from workbench.data.matrix import Matrix


def copied_rows(matrix: Matrix, strata: np.ndarray | None = None) -> np.ndarray | None:
    """A number for each row, shared by identical rows, if there are too many of those to be chance.

    Where people match by chance, many more miss a match by just one column. Those near misses say how many
    exact matches to expect. Copies come without near misses. `strata` stand in for classes if `y` holds none.
    """
    whole = _hashed(matrix.y.astype(float), -1)
    for position, values in enumerate(matrix.X.T):
        whole += _hashed(values, position)
    _, firsts, pattern, sizes = np.unique(whole, return_index=True, return_inverse=True, return_counts=True)
    repeated = sizes > 1
    if not repeated.any():
        return None

    near_misses, odds_of_differing, possible_rows = np.zeros(len(firsts)), 0.0, 1
    for position, values in enumerate(matrix.X.T):
        own = _hashed(values[firsts], position)
        near_misses += _times_seen(whole[firsts] - own) - 1
        odds_of_differing += len(own) / _times_seen(own).mean() - 1
        possible_rows *= len(pd.unique(own))
    if 2 * possible_rows < len(matrix):  # then most rows cannot help being alike
        return None
    expected = near_misses / 2 / odds_of_differing
    y = (matrix.y if strata is None else strata)[firsts]
    # Oversampling copies one class, which the whole table could hide. With a test for each class, one or two
    # repeats would pass somewhere by luck.
    classes = [y == label for label in np.flatnonzero(np.bincount(y[repeated] + 1) >= 10) - 1]
    parts = [np.ones(len(y), bool), *classes]
    return pattern if any(_beyond_chance(repeated[part], expected[part]) for part in parts) else None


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
