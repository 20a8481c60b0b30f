"""What fitting and testing leave behind, from the inner folds up to a model's whole result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.data.notices import Notice
from workbench.evaluation.model import Model
from workbench.evaluation.scores import Prediction
from workbench.registry import Configured, PluginView
from workbench.registry.plugin import PROBABILITIES


class HeldOut(NamedTuple):
    """What a model made of the inner folds."""

    answers: np.ndarray
    """Its out-of-fold answers, for every training row."""
    prior: np.ndarray
    """The mean of the folds' models' priors."""


@dataclass(frozen=True, eq=False)
class Search:
    """What tuning found."""

    scores: np.ndarray
    """Each combination's score on the inner folds. It is NaN for one that was not drawn, or that failed."""
    higher_is_better: bool = True

    @property
    def best(self) -> int:
        """The position of the best combination, or of the first among equals."""
        merits = self.scores if self.higher_is_better else -self.scores
        return int(np.where(np.isnan(merits), -np.inf, merits.round(12)).argmax())


@dataclass(frozen=True, eq=False)
class Trial:
    """One model on one fold: its predictions, or why it has none."""

    prediction: Prediction | None = None
    model: Model | None = None
    seconds: float = 0.0
    error: Notice | None = None
    search: Search | None = None
    drops: np.ndarray | None = None
    """What shuffling each input costs on the test rows, if that was asked for."""
    answers_by: str = PROBABILITIES
    """The estimator's method that the predictions came from."""


@dataclass(frozen=True, eq=False)
class ModelResult:
    """One model on all folds."""

    name: str
    """The SPEC as it was typed."""
    configured: Configured
    scores: Any = None
    """The outcome's kind of `Scores`, or `None` if the model failed."""
    seconds: float = 0.0
    model: Model | None = None
    """The model fitted on all rows, which `details` and `views` describe."""
    details: Mapping[str, Any] = field(default_factory=dict)
    views: tuple[PluginView, ...] = ()
    error: str | None = None
    notices: tuple[Notice, ...] = ()
    searches: tuple[Search, ...] = ()
    """What tuning found inside each fold."""
    search: Search | None = None
    """What it found on all rows."""
    drops: pd.DataFrame | None = None
    """Permutation importance, with a column for each input and a row for each fold."""
