"""Telling copied rows from different people who happen to look alike."""

import numpy as np
import pandas as pd

from workbench.data.matrix import Matrix


def copied_rows(matrix: Matrix) -> np.ndarray | None:
    """A number for each row, shared by identical rows, if there are too many of those to be chance.

    Where people match by chance, many more miss a match by just one column. Those near misses say how many
    exact matches to expect, whatever the correlation between the columns. Copies come without near misses.
    """
    whole = _hashed(matrix.y.astype(float), -1)
    for position, values in enumerate(matrix.X.T):
        whole += _hashed(values, position)
    _, firsts, pattern, sizes = np.unique(whole, return_index=True, return_inverse=True, return_counts=True)
    repeated = int((sizes > 1).sum())
    if not repeated:
        return None

    near_misses, odds_of_differing = 0.0, 0.0
    for position, values in enumerate(matrix.X.T):
        own = _hashed(values[firsts], position)
        near_misses += _equal_pairs(whole[firsts] - own)
        odds_of_differing += len(own) ** 2 / (2 * _equal_pairs(own) + len(own)) - 1
    expected = near_misses / odds_of_differing if odds_of_differing else np.inf
    return pattern if repeated > 2 * expected + 3 * np.sqrt(expected) else None


def _hashed(values: np.ndarray, salt: int) -> np.ndarray:
    # Adding 0.0 makes -0.0 equal 0.0. Hashing again with the salt keeps columns from being interchangeable.
    plain = np.where(np.isnan(values), np.inf, values + 0.0)
    return pd.util.hash_array(pd.util.hash_array(plain) + np.uint64(salt + 2))


def _equal_pairs(values: np.ndarray) -> float:
    sizes = np.unique_counts(values).counts.astype(float)
    return float(sizes @ (sizes - 1)) / 2
