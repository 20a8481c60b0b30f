"""What the neural networks share."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from workbench.engine import StopFlag
from workbench.errors import Refusal
from workbench.evaluation.folds import Split, stratified_sample

STEPS_PER_EPOCH = 8
SMALLEST_BATCH = 32
LARGEST_BATCH = 256


class AnyNetwork(BaseEstimator):
    """Holds out validation rows, whatever the network predicts. `_fit` leaves one flat array of `weights_`."""

    batch: int | None
    random_state: Any
    weights_: np.ndarray

    def _train(self, X: np.ndarray, y: np.ndarray, strata: np.ndarray, groups: Any, stop: StopFlag) -> None:
        """Fit checked rows. The validation rows have the same shares of `strata` as the rest."""
        check_consistent_length(y, groups)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        held_out = np.empty(0, np.intp)
        if share := self._validation_share():
            held_out = stratified_sample(strata, None if groups is None else np.asarray(groups), share, rng)
        self._fit(X, y, Split(held_out).train(len(y)), held_out, rng, stop)
        stop.check()
        if not np.isfinite(self.weights_).all():
            raise Refusal("The network's weights grew without limit. Lower the learning rate.")

    def _batch(self, rows: int) -> int:
        """Return the rows for each step. A small table still gets several steps, and a large one cheap steps."""
        return int(self.batch or np.clip(rows // STEPS_PER_EPOCH, SMALLEST_BATCH, LARGEST_BATCH))

    def _validation_share(self) -> float:
        raise NotImplementedError

    def _fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        train: np.ndarray,
        held_out: np.ndarray,
        rng: np.random.Generator,
        stop: StopFlag,
    ) -> None:
        raise NotImplementedError


class Network(ClassifierMixin, AnyNetwork):
    """A network that predicts classes. It checks its input, and answers by `_probabilities`."""

    def fit(self, X: Any, y: Any, groups: Any = None, stop: StopFlag | None = None) -> Self:
        """Fit the network. Rows with the same value in `groups` are held out together or not at all."""
        X, y = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("A network cannot learn from one class.")
        self._train(X, y, strata=y, groups=groups, stop=stop or StopFlag())
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._probabilities(validate_data(self, X, reset=False, dtype=np.float64))

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError
