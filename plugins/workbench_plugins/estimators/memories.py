"""The two classic associative memories that STAC is compared with. Each has one row of bits for a class."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from workbench_plugins.estimators.coded import CodedClassifier


class ClassMemory(CodedClassifier):
    """A memory with one row for each class. A subclass fills it in `_store`, and reads it in `_scores`.

    Its scores are no probabilities, so it has no `predict_proba`.
    """

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        codes = self._learn_coding(X)
        self._store([codes[y == label] for label in range(len(self.classes_))])
        return self

    def class_scores(self, X: Any) -> np.ndarray:
        """Return the product of the memory with each row's bits, as rows × classes."""
        return self._scores(self._codes(self._new_data(X)))

    def predict(self, X: Any) -> np.ndarray:
        best = self._choose(self.class_scores(X))
        return self.classes_[best]

    def _store(self, by_class: list[np.ndarray]) -> None:
        raise NotImplementedError

    def _scores(self, queries: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _choose(self, scores: np.ndarray) -> np.ndarray:
        return scores.argmax(axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class Lernmatrix(ClassMemory):
    """The Lernmatrix: a pattern adds 1 to its class's row where it has a one, and takes 1 off elsewhere.

    For a query's code a and a pattern's code p, a column thus gives the class 2·min(a, p) − a. The class with the
    highest sum wins. `decimals` and `label_counts` are as in `Stac`.

    References:
        Steinbuch (1961), Die Lernmatrix, Kybernetik 1.
    """

    def _store(self, by_class: list[np.ndarray]) -> None:
        self.sizes_ = np.array([len(codes) for codes in by_class])
        self.sorted_codes_ = np.vstack([np.sort(codes, axis=0) for codes in by_class])

    def _scores(self, queries: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(queries), len(self.classes_)))  # floats, as integers could wrap around
        by_class = np.split(self.sorted_codes_, np.cumsum(self.sizes_)[:-1])
        for label, codes in enumerate(by_class):
            running_sums = np.cumulative_sum(codes, axis=0, dtype=float, include_initial=True)
            for asked, stored, sums in zip(queries.T, codes.T, running_sums.T, strict=True):
                # A pattern below the query gives 2p − a, and any other gives a.
                count_below = np.searchsorted(stored, asked)
                sum_below = sums[count_below]
                scores[:, label] += 2 * sum_below + (len(codes) - 2.0 * count_below) * asked
        return scores


class Correlograph(ClassMemory):
    """The Correlograph: a class's row is the OR of its patterns, which is the code of their maximum.

    For a query's code a and that maximum h, a class scores Σ min(a, h). With B bits in all, the first class that
    scores log2(B) wins, and failing that the one with the best score. `decimals` and `label_counts` are as in
    `Stac`.

    References:
        Willshaw, Buneman and Longuet-Higgins (1969), Non-holographic associative memory, Nature 222.
    """

    def _store(self, by_class: list[np.ndarray]) -> None:
        self.highest_ = np.array([codes.max(axis=0) for codes in by_class])

    def _scores(self, queries: np.ndarray) -> np.ndarray:
        return np.column_stack([np.minimum(queries, highest).sum(axis=1) for highest in self.highest_])

    def _choose(self, scores: np.ndarray) -> np.ndarray:
        threshold = max(self.bits_ - 1, 0).bit_length()  # ⌈log2(B)⌉
        # Capped there, all classes that reach it tie, and a tie goes to the first.
        return np.minimum(scores, threshold).argmax(axis=1)
