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
        self.features = features
        self.one_hot = one_hot
        self.fill = fill
        self.scaling = scaling

    def fit(self, X: np.ndarray, y: object = None) -> Self:
        """Learn, for each output, its `source_` column, the `label_` that it indicates, its fill and its scale."""
        # Everything is learned from `X` as it is: its indicators can be many times its size.
        label_totals = np.array([len(feature.labels) for feature in self.features], dtype=np.intp)
        is_numeric = label_totals == 0
        counts = _label_counts(X, label_totals) if self.one_hot or self.fill else {}
        self.source_, self.label_ = _layout(len(self.features), counts if self.one_hot else {})

        is_present = ~np.isnan(X)
        known = is_present.sum(axis=0)
        mean = np.where(is_present, X, 0.0).sum(axis=0) / np.maximum(known, 1)
        self.fill_ = self._fill_values(X, counts, is_numeric=is_numeric, known=known, mean=mean)
        centre, scale = self._centres_and_scales(X, is_numeric=is_numeric, known=known, mean=mean)
        self.centre_ = centre[self.source_]
        self.scale_ = scale[self.source_]
        return self

    def _fill_values(
        self,
        X: np.ndarray,
        counts: dict[int, np.ndarray],
        *,
        is_numeric: np.ndarray,
        known: np.ndarray,
        mean: np.ndarray,
    ) -> np.ndarray:
        """Return what a gap becomes in each output. `known` is the number of values in each column of `X`."""
        by_column = mean.copy()
        if self.fill == "median":
            has_median = is_numeric & (known > 0)
            by_column[has_median] = np.nanmedian(X[:, has_median], axis=0)
        by_column[list(counts)] = [count.argmax() for count in counts.values()]

        by_output = by_column[self.source_]
        is_indicator = self.label_ >= 0
        indicated = zip(self.source_[is_indicator].tolist(), self.label_[is_indicator].tolist(), strict=True)
        by_output[is_indicator] = [
            counts[column][label] / max(known[column], 1) for column, label in indicated
        ]
        if self.fill:
            return by_output
        # Many libraries reject a column with no values at all, so such a one is always filled.
        return np.where(known[self.source_] == 0, by_output, np.nan)

    def _centres_and_scales(
        self, X: np.ndarray, *, is_numeric: np.ndarray, known: np.ndarray, mean: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return what to subtract from each column of `X`, and what then to divide it by."""
        if not self.scaling:
            return np.zeros(len(mean)), np.ones(len(mean))
        low = np.fmin.reduce(X, axis=0)
        high = np.fmax.reduce(X, axis=0)
        if self.scaling == "standard":
            centre = mean
            deviations = np.where(np.isnan(X), 0.0, X - mean)
            scale = np.sqrt(np.square(deviations).sum(axis=0) / np.maximum(known, 1))
        else:
            centre = np.nan_to_num(low)
            scale = high - low
        varies = (high > low) & (scale > 0)
        return np.where(is_numeric, centre, 0.0), np.where(is_numeric & varies, scale, 1.0)

    def fit_transform(self, X: np.ndarray, y: object = None) -> np.ndarray:
        return self.fit(X).transform(X)

    def transform(self, X: np.ndarray) -> np.ndarray:
        is_plain = self.label_ < 0
        values = X.take(self.source_[is_plain], axis=1)
        np.copyto(values, self.fill_[is_plain], where=np.isnan(values))
        if self.scaling:
            values -= self.centre_[is_plain]
            values /= self.scale_[is_plain]
        if is_plain.all():
            return values
        encoded = (X.take(self.source_, axis=1) == self.label_).astype(float)
        if (gaps := np.isnan(X)).any():
            np.copyto(encoded, self.fill_, where=gaps.take(self.source_, axis=1))
        encoded[:, is_plain] = values
        return encoded

    def outputs(self) -> tuple[Feature, ...]:
        """Return what each column of the encoded matrix holds."""
        outputs = []
        learned = (self.source_, self.label_, self.centre_, self.scale_)
        for source, label, centre, scale in zip(*(array.tolist() for array in learned), strict=True):
            old = self.features[source]
            if label >= 0:
                # A filled gap is a share, so only an unfilled indicator is still nominal.
                labels = () if self.fill else ("no", "yes")
                outputs.append(Feature(f"{old.name} = {old.labels[label]}", labels))
            else:
                outputs.append(old._replace(centre=old.centre + centre * old.scale, scale=old.scale * scale))
        return tuple(outputs)


def _label_counts(X: np.ndarray, label_totals: np.ndarray) -> dict[int, np.ndarray]:
    """Return the number of rows with each label, for each nominal column."""
    nominal = np.flatnonzero(label_totals)
    ends = np.cumsum(label_totals[nominal])
    starts = ends - label_totals[nominal]
    slots = X[:, nominal] + starts
    counts = np.bincount(slots[~np.isnan(slots)].astype(np.intp), minlength=label_totals.sum())
    return {
        column: counts[start:end] for column, start, end in zip(nominal.tolist(), starts, ends, strict=True)
    }


def _layout(columns: int, counts: dict[int, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each output, the column that it comes from and the label that it indicates (-1 for none)."""
    sources = []
    labels = []
    for column in range(columns):
        indicated = _indicated_labels(counts[column]) if column in counts else [-1]
        sources += [column] * len(indicated)
        labels += indicated
    return np.array(sources, dtype=np.intp), np.array(labels, dtype=np.intp)


def _indicated_labels(counts: np.ndarray) -> list[int]:
    seen = counts.nonzero()[0].tolist()
    if not seen:
        return [0]
    if len(seen) == 2:
        return seen[1:]
    if len(seen) > MOST_INDICATORS:
        return sorted(np.argsort(-counts, kind="stable")[:MOST_INDICATORS].tolist())
    return seen
