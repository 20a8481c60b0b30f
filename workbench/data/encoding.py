"""Indicators, gap filling and scaling in one pass, learned from training rows."""

from collections.abc import Sequence
from typing import Literal, Self, TypeAlias

import numpy as np

from workbench.data.matrix import Feature

Scaling: TypeAlias = Literal["standard", "range"]

MOST_INDICATORS = 100
"""A column with more labels keeps its commonest, so that memory does not grow with the number of labels."""


class Encoder:
    """Turns a matrix into one that an algorithm can take.

    one_hot: a 0/1 column for each label seen in training; two labels need only one.
    fill: gaps become the `mean` or `median`, the commonest label, or with `one_hot` the labels' shares.
    scaling: numeric columns get mean 0 and deviation 1 (`standard`) or run from 0 to 1 (`range`).
    """

    def __init__(
        self,
        features: Sequence[Feature],
        one_hot: bool = False,
        fill: str | None = None,
        scaling: Scaling | None = None,
    ) -> None:
        self.features, self.one_hot, self.fill, self.scaling = features, one_hot, fill, scaling

    def fit(self, X: np.ndarray, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: np.ndarray, y: object = None) -> np.ndarray:
        sizes = np.array([len(feature.labels) for feature in self.features], dtype=np.intp)
        counts = _label_counts(X, sizes) if self.one_hot or self.fill else {}
        self.source_, self.label_ = _layout(len(sizes), counts if self.one_hot else {})
        Z = self._expand(X)
        numeric = sizes[self.source_] == 0

        gaps = np.isnan(Z)
        known = np.maximum(len(Z) - gaps.sum(axis=0), 1)
        mean = Z.sum(axis=0, where=~gaps) / known
        # Many libraries reject a column with no values at all, so such a one is always filled.
        self.fill_ = np.where(gaps.all(axis=0) | bool(self.fill), mean, np.nan)
        if self.fill == "median":
            measured = numeric & ~gaps.all(axis=0)
            self.fill_[measured] = np.nanmedian(Z[:, measured], axis=0)
        if self.fill and not self.one_hot:
            self.fill_[list(counts)] = [count.argmax() for count in counts.values()]

        self.centre_, self.scale_ = np.zeros(len(mean)), np.ones(len(mean))
        if self.scaling:
            low, high = np.fmin.reduce(Z, axis=0), np.fmax.reduce(Z, axis=0)
            if self.scaling == "standard":
                centre, spread = mean, np.sqrt(np.square(Z - mean).sum(axis=0, where=~gaps) / known)
            else:
                centre, spread = np.nan_to_num(low), high - low
            self.centre_ = np.where(numeric, centre, 0.0)
            self.scale_ = np.where(numeric & (high > low), spread, 1.0)
        return self._finish(Z)

    def transform(self, X: np.ndarray) -> np.ndarray:
        return self._finish(self._expand(X))

    def outputs(self) -> tuple[Feature, ...]:
        outputs = []
        columns = (self.source_, self.label_, self.centre_, self.scale_)
        for source, label, centre, scale in zip(*(column.tolist() for column in columns), strict=True):
            old = self.features[source]
            if label >= 0:
                outputs.append(
                    Feature(f"{old.name} = {old.labels[label]}", () if self.fill else ("no", "yes"))
                )
            else:
                outputs.append(
                    Feature(old.name, old.labels, old.centre + centre * old.scale, old.scale * scale)
                )
        return tuple(outputs)

    def _expand(self, X: np.ndarray) -> np.ndarray:
        Z = X.take(self.source_, axis=1)
        if (indicators := self.label_ >= 0).any():
            np.copyto(Z, self.label_ == Z, where=indicators & ~np.isnan(Z))
        return Z

    def _finish(self, Z: np.ndarray) -> np.ndarray:
        np.copyto(Z, self.fill_, where=np.isnan(Z))
        if self.scaling:
            Z -= self.centre_
            Z /= self.scale_
        return Z


def _label_counts(X: np.ndarray, sizes: np.ndarray) -> dict[int, np.ndarray]:
    """Rows of each label, for each nominal column."""
    nominal = np.flatnonzero(sizes)
    ends = np.cumsum(sizes[nominal])
    starts = ends - sizes[nominal]
    slots = X[:, nominal] + starts
    counts = np.bincount(slots[~np.isnan(slots)].astype(np.intp), minlength=sizes.sum())
    return {
        column: counts[start:end] for column, start, end in zip(nominal.tolist(), starts, ends, strict=True)
    }


def _layout(columns: int, counts: dict[int, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """For each output, the column that it comes from and the label that it indicates (-1 for none)."""
    outputs: list[tuple[int, int]] = []
    for column in range(columns):
        labels = [-1]
        if column in counts:
            labels = counts[column].nonzero()[0].tolist() or [0]
            if len(labels) == 2:
                del labels[0]
            elif len(labels) > MOST_INDICATORS:
                labels = sorted(np.argsort(-counts[column], kind="stable")[:MOST_INDICATORS].tolist())
        outputs.extend((column, label) for label in labels)
    source, label = np.array(outputs, dtype=np.intp).reshape(-1, 2).T
    return source.copy(), label.copy()
