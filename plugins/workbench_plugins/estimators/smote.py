"""SMOTE for any ordinary table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import OneHotEncoder


class MixedSmote(BaseEstimator):
    """imbalanced-learn's SMOTE (Chawla et al., 2002), in the variant that suits the columns.

    Neighbours are found on standardised columns, and new rows come back in the data's own units. A class of
    fewer than `k + 1` rows uses the neighbours that it has; a class of one row is left as it is.
    """

    def __init__(
        self, k: int = 5, label_counts: Sequence[int] | None = None, random_state: Any = None
    ) -> None:
        self.k = k
        self.label_counts = label_counts
        self.random_state = random_state

    def fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        nominal = np.array(self.label_counts or [0] * X.shape[1]) > 0
        scale = np.where(nominal | (np.ptp(X, axis=0) == 0), 1.0, X.std(axis=0))
        scaled, (labels, sizes) = X / scale, np.unique_counts(y)
        rows, classes = [X], [y]
        for label, size in zip(labels, sizes, strict=True):
            if 1 < size < sizes.max():
                settings = {
                    "sampling_strategy": {label: sizes.max()},
                    "k_neighbors": min(self.k, size - 1),
                    "random_state": self.random_state,
                }
                new_rows, new_classes = _sampler(nominal, settings).fit_resample(scaled, y)
                rows.append(np.asarray(new_rows[len(X) :], dtype=float) * scale)
                classes.append(new_classes[len(X) :])
        return np.concatenate(rows), np.concatenate(classes)


def _sampler(nominal: np.ndarray, settings: dict[str, Any]) -> Any:
    if nominal.all():
        return SMOTEN(**settings)
    if not nominal.any():
        return SMOTE(**settings)
    neighbours = _DenseNeighbours(n_neighbors=settings["k_neighbors"] + 1)  # a row is its own nearest
    return SMOTENC(
        np.flatnonzero(nominal).tolist(),
        categorical_encoder=_DenseDecoder(),
        **settings | {"k_neighbors": neighbours},
    )


# SMOTENC hands these two helpers sparse matrices, on which they are several times slower.
class _DenseNeighbours(NearestNeighbors):
    def fit(self, X: Any, y: Any = None) -> Any:
        return super().fit(X.toarray())

    def kneighbors(self, X: Any, **options: Any) -> Any:
        return super().kneighbors(X.toarray(), **options)


class _DenseDecoder(OneHotEncoder):
    def inverse_transform(self, X: Any) -> np.ndarray:
        return super().inverse_transform(X.astype(np.uint8).toarray())
