"""SMOTE for any ordinary table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import OneHotEncoder


class MixedSmote(BaseEstimator):
    """Evens out the classes by imbalanced-learn's SMOTE, in the variant that suits the columns.

    A new row is x + r (n − x), for a row x, a near neighbour n of the same class, and r uniform on [0, 1]. Its
    nominal values are the commonest among the neighbours. Neighbours are found on standardised columns, and new
    rows come back in the data's own units. A class of one row is left as it is.

    Args:
        k: The number of neighbours to choose from. A class with fewer uses those that it has.
        label_counts: The number of labels of each column, with 0 for a numeric one.
        random_state: The seed of the draws.

    References:
        Chawla, Bowyer, Hall and Kegelmeyer (2002), SMOTE, JAIR 16.
    """

    def __init__(
        self, k: int = 5, label_counts: Sequence[int] | None = None, random_state: Any = None
    ) -> None:
        self.k = k
        self.label_counts = label_counts
        self.random_state = random_state

    def fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows and their classes, followed by the new ones."""
        is_nominal = np.array(self.label_counts or [0] * X.shape[1]) > 0
        scale = np.where(is_nominal | (np.ptp(X, axis=0) == 0), 1.0, X.std(axis=0))
        scaled = X / scale
        labels, sizes = np.unique_counts(y)
        rows = [X]
        classes = [y]
        for label, size in zip(labels, sizes, strict=True):
            if 1 < size < sizes.max():
                settings = {
                    "sampling_strategy": {label: sizes.max()},
                    "k_neighbors": min(self.k, size - 1),
                    "random_state": self.random_state,
                }
                new_rows, new_classes = _sampler(is_nominal, settings).fit_resample(scaled, y)
                rows.append(np.asarray(new_rows[len(X) :], dtype=float) * scale)
                classes.append(new_classes[len(X) :])
        return np.concatenate(rows), np.concatenate(classes)


def _sampler(is_nominal: np.ndarray, settings: dict[str, Any]) -> Any:
    if is_nominal.all():
        return SMOTEN(**settings)
    if not is_nominal.any():
        return SMOTE(**settings)
    neighbours = _DenseNeighbours(n_neighbors=settings["k_neighbors"] + 1)  # a row is its own nearest
    return SMOTENC(
        np.flatnonzero(is_nominal).tolist(),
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
