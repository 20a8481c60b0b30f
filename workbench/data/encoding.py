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
        # Everything is learned from `X` as it is: its indicators can be many times its size.
        sizes = np.array([len(feature.labels) for feature in self.features], dtype=np.intp)
        counts = _label_counts(X, sizes) if self.one_hot or self.fill else {}
        self.source_, self.label_ = _layout(len(sizes), counts if self.one_hot else {})
        numeric, present = sizes == 0, ~np.isnan(X)
        known = present.sum(axis=0)
        divisor = np.maximum(known, 1)
        mean = np.where(present, X, 0.0).sum(axis=0) / divisor

        fill = mean.copy()
        if self.fill == "median":
            fill[numeric & (known > 0)] = np.nanmedian(X[:, numeric & (known > 0)], axis=0)
        fill[list(counts)] = [count.argmax() for count in counts.values()]
        fill, indicators = fill[self.source_], self.label_ >= 0
        pairs = zip(self.source_[indicators].tolist(), self.label_[indicators].tolist(), strict=True)
        fill[indicators] = [counts[column][label] / divisor[column] for column, label in pairs]
        # Many libraries reject a column with no values at all, so such a one is always filled.
        self.fill_ = np.where((known[self.source_] == 0) | bool(self.fill), fill, np.nan)

        centre, scale = np.zeros(len(sizes)), np.ones(len(sizes))
        if self.scaling:
            low, high = np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
            if self.scaling == "standard":
                centre, scale = (
                    mean,
                    np.sqrt(np.square(np.where(present, X - mean, 0.0)).sum(axis=0) / divisor),
                )
            else:
                centre, scale = np.nan_to_num(low), high - low
            centre, scale = (
                np.where(numeric, centre, 0.0),
                np.where(numeric & (high > low) & (scale > 0), scale, 1.0),
            )
        self.centre_, self.scale_ = centre[self.source_], scale[self.source_]
        return self

    def fit_transform(self, X: np.ndarray, y: object = None) -> np.ndarray:
        return self.fit(X).transform(X)

    def transform(self, X: np.ndarray) -> np.ndarray:
        plain = self.label_ < 0
        values = X.take(self.source_[plain], axis=1)
        np.copyto(values, self.fill_[plain], where=np.isnan(values))
        if self.scaling:
            values -= self.centre_[plain]
            values /= self.scale_[plain]
        if plain.all():
            return values
        Z = (X.take(self.source_, axis=1) == self.label_).astype(float)
        if (gaps := np.isnan(X)).any():
            np.copyto(Z, self.fill_, where=gaps.take(self.source_, axis=1))
        Z[:, plain] = values
        return Z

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
