"""Recognising another edition of a known table: renamed, reordered, or with some rows more or fewer."""

import numpy as np
import pandas as pd

from workbench.data.fingerprints import likeness
from workbench.data.matrix import Matrix

MOST_COLUMNS = 40


def edition_of(matrix: Matrix) -> dict[str, str]:
    return {
        "likeness": likeness(matrix),
        "moments": " ".join(f"{mean:.4g}/{spread:.4g}" for mean, spread in _moments(matrix)),
    }


def families_of(matrix: Matrix, editions: pd.DataFrame) -> set[str]:
    """A false match only leaves one known table out, so the test is generous."""
    ours, found = _moments(matrix), set(editions["family"][editions["likeness"] == likeness(matrix)])
    for family, text in zip(editions["family"], editions["moments"].fillna(""), strict=True):
        theirs = np.array([pair.split("/") for pair in text.split()], dtype=float).reshape(-1, 2)
        close = (np.abs(ours[:, None] - theirs) < 0.12 * theirs[:, 1:]).all(axis=2)
        matched = min(close.any(axis=0).sum(), close.any(axis=1).sum())
        if matched >= max(3, 0.6 * min(close.shape), 0.3 * max(close.shape)):
            found.add(family)
    return found


def _moments(matrix: Matrix) -> np.ndarray:
    """The mean and SD of the measurements. Flags and standardised columns look alike in every table."""
    pairs = []
    for feature, values in zip(matrix.features, matrix.X[:50_000].T, strict=True):
        known = values[~np.isnan(values)]
        if (
            not feature.labels
            and len(np.unique(known)) > 2
            and not np.allclose([known.mean(), known.std()], [0, 1], atol=0.15)
        ):
            pairs.append((known.mean(), known.std()))
        if len(pairs) == MOST_COLUMNS:
            break
    return np.reshape(pairs, (-1, 2))
