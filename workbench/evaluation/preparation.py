"""Fitting steps on a training part. Nothing here ever sees a test row's outcome, or learns from a test row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.data.encoding import Encoder
from workbench.data.matrix import Feature, Matrix
from workbench.engine import StopFlag
from workbench.errors import Refusal, Stopped, exit_refused, explain
from workbench.evaluation.outputs import checked_labels, checked_numbers
from workbench.registry import Configured, Context, Step, Takes


@dataclass(frozen=True, eq=False)
class Prepared:
    train: Matrix
    test: np.ndarray
    stages: tuple[Any, ...] = ()
    """The fitted transformers that led here. Resamplers are not among them: they act on training rows only."""

    def transformed(self, transformer: Any, X: np.ndarray, features: Sequence[Feature]) -> "Prepared":
        X = checked_numbers(X, (len(self.train), len(features)), "fit_transform")
        test = X[:0]
        if len(self.test):
            test = checked_numbers(
                transformer.transform(self.test), (len(self.test), len(features)), "transform"
            )
        train = replace(self.train, X=X, features=tuple(features))
        return Prepared(train, test, (*self.stages, transformer))


class Preparer:
    """Prepares one fold, once for all the models that share their steps or their needs."""

    def __init__(
        self,
        train: Matrix,
        test: np.ndarray,
        seed: int,
        stop: StopFlag,
        as_classes: Callable[[Matrix], Matrix] = lambda table: table,
    ) -> None:
        """A step always sees classes, which `as_classes` makes of the training rows' outcomes."""
        self.original = Prepared(train, test)
        self.seed = seed
        self.stop = stop
        self._as_classes = as_classes
        self._made: dict[tuple[Prepared, object], Prepared] = {}

    def for_rows(self, train: Matrix, test: np.ndarray) -> "Preparer":
        """Return a preparer like this one for another fold."""
        return Preparer(train, test, self.seed, self.stop, self._as_classes)

    def for_model(self, model: Configured) -> Prepared:
        """Return the fold after the model's steps, in the form that its estimator takes."""
        return self.suited(self.after(model.steps), model.plugin.takes)

    def context(self, matrix: Matrix) -> Context:
        return Context(matrix.features, matrix.classes, len(matrix), self.seed)

    def fit_arguments(self, takes: Takes, matrix: Matrix) -> dict[str, Any]:
        offered = {
            "sample_weight": matrix.weights if takes.weights else None,
            "groups": matrix.groups if takes.groups else None,
            "stop": self.stop if takes.stop else None,
        }
        return {name: value for name, value in offered.items() if value is not None}

    def after(self, steps: Sequence[Configured]) -> Prepared:
        prepared = self.original
        for step in steps:
            key = (prepared, str(step.spec))
            if key not in self._made:
                self.stop.check()
                try:
                    self._made[key] = self._apply(step, self.suited(prepared, step.plugin.takes))
                except Stopped:
                    raise
                except Exception as error:
                    raise Refusal(f"The step '{step.spec}' failed: {explain(error)}") from error
            prepared = self._made[key]
        return prepared

    def suited(self, prepared: Prepared, takes: Takes) -> Prepared:
        """Return `prepared` in the form that an estimator can take."""
        features = prepared.train.features
        one_hot = not takes.nominal and any(feature.labels for feature in features)
        filling = None if takes.missing else "mean"
        needs = (one_hot, filling, takes.scaling)
        if not any(needs):
            return prepared
        if (prepared, needs) not in self._made:
            encoder = Encoder(features, *needs)
            X = encoder.fit_transform(prepared.train.X)
            self._made[prepared, needs] = prepared.transformed(encoder, X, encoder.outputs())
        return self._made[prepared, needs]

    @exit_refused()
    def _apply(self, step: Configured, prepared: Prepared) -> Prepared:
        train = self._as_classes(prepared.train)
        estimator = step.make(self.context(train))
        arguments = self.fit_arguments(step.plugin.takes, train)
        if hasattr(estimator, "fit_resample"):
            return replace(prepared, train=_resampled(train, estimator, arguments))
        assert isinstance(step.plugin, Step)
        X = estimator.fit_transform(train.X, train.y, **arguments)
        transformed = prepared.transformed(estimator, X, step.plugin.outputs(estimator, self.context(train)))
        if np.isinf(transformed.train.X).any() or np.isinf(transformed.test).any():
            raise Refusal("It gave infinite values.")
        return transformed


def _resampled(train: Matrix, resampler: Any, arguments: dict[str, Any]) -> Matrix:
    classes = np.unique(train.y)
    if len(classes) < 2:
        return train
    X, y = resampler.fit_resample(train.X, train.y, **arguments)
    y = checked_labels(y, np.size(y), classes, "fit_resample")
    X = checked_numbers(X, (len(y), len(train.features)), "fit_resample")
    if not len(y):
        raise Refusal("It left no rows.")
    # Copies of a row form a group, so that a model's own inner folds keep them together.
    groups = np.arange(len(train)) if train.groups is None else train.groups
    if hasattr(resampler, "sample_indices_"):
        rows = checked_labels(resampler.sample_indices_, len(y), np.arange(len(train)), "sample_indices_")
        return replace(train, groups=groups).take(rows)
    # Unless the old rows come first, nothing tells which they are, and all count as new.
    kept = len(train) if np.array_equal(y[: len(train)], train.y) else 0
    groups = np.append(groups[:kept], groups.max() + 1 + np.arange(len(y) - kept))
    weights = train.weights
    if weights is not None:  # a new row weighs as much as the rows of its class do on average
        class_means = np.bincount(train.y, weights) / np.maximum(np.bincount(train.y), 1)
        weights = np.append(weights[:kept], class_means[y[kept:]])
    return replace(train, X=X, y=y, weights=weights, groups=groups)


def dense(X: Any) -> np.ndarray:
    return np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float)
