"""The second part of an outcome's contract: how a model learns it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import ClassVar, Generic, TypeVar

import numpy as np

from workbench.data.matrix import Matrix
from workbench.evaluation.model import Model
from workbench.evaluation.preparation import Preparer
from workbench.evaluation.records import HeldOut
from workbench.evaluation.scores import Prediction
from workbench.registry import Configured, Supervised

M = TypeVar("M", bound=Model)


class Learning(ABC, Generic[M]):
    """Its methods are called in the order in which they stand: two before a run, and the rest in each fold."""

    model_kind: ClassVar[type[Supervised]]
    """The kind of plugin that predicts it."""

    def check_step(self, step: Configured) -> None:
        """Refuse a step that cannot serve this outcome."""
        return

    @abstractmethod
    def with_defaults(self, model: Configured) -> Configured:
        """Return the model with the defaults of this outcome, or refuse one that cannot serve it."""

    def adapted_to_estimator(self, fold: Preparer, model: Configured) -> Configured:
        """Return the model with the options that suit what its estimator turns out to give."""
        return model

    @abstractmethod
    def fit(self, fold: Preparer, model: Configured) -> tuple[M, np.ndarray]:
        """Return the model fitted on the fold's training rows, and the fold's test rows prepared for it."""

    @abstractmethod
    def predict_held_out(self, model: Configured, held_out: HeldOut, table: Matrix) -> Prediction:
        """Return the predictions that tuning judges, from a model's answers on the inner folds of `table`."""

    @abstractmethod
    def learn_from_inner_folds(
        self,
        fitted: M,
        model: Configured,
        table: Matrix,
        held_out: Callable[[], HeldOut],
        *,
        is_only_fit: bool,
    ) -> M:
        """Return the fitted model with whatever it must learn from its answers on the inner folds of `table`.

        Those folds are fitted only if `held_out` is called. If it `is_only_fit` of its run, as with a test file, they
        are also all that can tell how far off the model is.
        """

    def fitted_for(self, model: Configured) -> Hashable:
        """Return the part of the question that this model's fit depends on, though other models' fits do not."""
        return None
