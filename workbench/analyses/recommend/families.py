"""Recognising another edition of a known table: renamed, reordered, or with some rows more or fewer.

The editions of one table make a family.
"""

import numpy as np
import pandas as pd

from workbench.data.fingerprints import likeness
from workbench.data.matrix import Matrix

MOST_COLUMNS = 40
MOST_ROWS = 50_000
CLOSE = 0.12
"""Two columns are alike if their means, and their SDs, differ by less than this share of the known SD."""
FEWEST_ALIKE = 3
SHARE_OF_NARROWER = 0.6
SHARE_OF_WIDER = 0.3
"""Two tables are editions if so many of their columns are alike, and these shares of each."""
STANDARDISED_WITHIN = 0.15


def edition_of(matrix: Matrix) -> dict[str, str]:
    """Return the two texts that the table is recognised by."""
    moments = " ".join(f"{mean:.4g}/{spread:.4g}" for mean, spread in _moments(matrix))
    return {"likeness": likeness(matrix), "moments": moments}


def families_of(matrix: Matrix, editions: pd.DataFrame) -> set[str]:
    """Return the families that the table seems to belong to.

    A false match only leaves one known table out, so the test is generous.
    """
    families = set(editions["family"][editions["likeness"] == likeness(matrix)])
    moments = _moments(matrix)
    for family, text in zip(editions["family"], editions["moments"].fillna(""), strict=True):
        known = np.array([pair.split("/") for pair in text.split()], dtype=float).reshape(-1, 2)
        if _share_enough_columns(moments, known):
            families.add(family)
    return families


def _share_enough_columns(moments: np.ndarray, known: np.ndarray) -> bool:
    known_spreads = known[:, 1:]
    are_alike = (np.abs(moments[:, None] - known) < CLOSE * known_spreads).all(axis=2)
    matched = min(are_alike.any(axis=0).sum(), are_alike.any(axis=1).sum())
    narrower, wider = sorted(are_alike.shape)
    return bool(matched >= max(FEWEST_ALIKE, SHARE_OF_NARROWER * narrower, SHARE_OF_WIDER * wider))


def _moments(matrix: Matrix) -> np.ndarray:
    """Return the mean and SD of each measurement. Flags and standardised columns look alike in every table."""
    moments = []
    for feature, values in zip(matrix.features, matrix.X[:MOST_ROWS].T, strict=True):
        known = values[~np.isnan(values)]
        if feature.labels or len(np.unique(known)) <= 2:
            continue
        mean_and_spread = (known.mean(), known.std())
        if not np.allclose(mean_and_spread, (0, 1), atol=STANDARDISED_WITHIN):
            moments.append(mean_and_spread)
        if len(moments) == MOST_COLUMNS:
            break
    return np.reshape(moments, (-1, 2))
