"""Everything that follows from a model's predictions. Another positive class never needs another fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.evaluation.curves import auc
from workbench.evaluation.folds import rows_by_value
from workbench.evaluation.losses import LOSSES
from workbench.evaluation.metrics import class_scores, confusion_matrix, mean_known, overall_scores, ratio
from workbench.evaluation.policy import Prediction, decide


@dataclass(frozen=True, eq=False)
class Tested:
    """The rows that were predicted, once for each time. All models of a run share them."""

    rows: np.ndarray
    """Positions in the table."""
    fold: np.ndarray
    """Folds are numbered on through the repeats."""
    repeat: np.ndarray
    truth: np.ndarray
    """-1 for a row whose class is unknown; it is predicted but not scored."""
    units: np.ndarray | None = None
    """The patient of each entry, where several rows may be one patient's. Otherwise each row is one."""
    ranked: bool = True
    """Whether folds are large enough to rank their rows. Pooling them would mix different models' scores."""
    weights: np.ndarray | None = None
    """The weight of each entry in every score, if the table has row weights."""

    def weights_of(self, entries: np.ndarray) -> np.ndarray:
        """The weights of these entries, which are 1 in a table without weights."""
        return np.ones(len(entries)) if self.weights is None else self.weights[entries]

    @cached_property
    def scored(self) -> np.ndarray:
        return np.flatnonzero(self.truth >= 0)

    def row_count(self, entries: np.ndarray | slice = slice(None)) -> int:
        """How many different rows the entries are. `np.unique` would hold the GIL for long on many."""
        return int(np.count_nonzero(np.bincount(self.rows[entries])))

    @cached_property
    def folds(self) -> list[np.ndarray]:
        """The scored entries of each fold."""
        return [self.scored[rows] for rows in rows_by_value(self.fold[self.scored]) if len(rows)]


@dataclass(frozen=True, eq=False)
class Scores:
    tested: Tested
    prediction: Prediction
    are_risks: bool = True
    """Whether the probabilities are meant as risks, and not only as a ranking."""
    ranks: bool = True
    """Whether the probabilities order the rows. A model that gives only labels has no AUC and no curves."""

    @property
    def classes(self) -> int:
        return self.prediction.probabilities.shape[1]

    @cached_property
    def confusion(self) -> np.ndarray:
        return self._confusion(self.tested.scored)

    @cached_property
    def fold_auc(self) -> np.ndarray:
        """The AUC of each class against the rest, with a row for each fold."""
        areas = np.full((len(self.tested.folds), self.classes), np.nan)
        for fold, rows in enumerate(self.tested.folds if self.tested.ranked and self.ranks else ()):
            truth = self.tested.truth[rows]
            for label in np.unique(truth):
                areas[fold, label] = auc(truth == label, self.prediction.probabilities[rows, label])
        return areas

    def by_class(self) -> dict[str, np.ndarray]:
        return class_scores(self.confusion) | {"auc": mean_known(self.fold_auc)}

    def overall(self, positive: int | None) -> dict[str, float]:
        scores = overall_scores(self.confusion, positive) | {"auc": _one(mean_known(self.fold_auc), positive)}
        losses = {name: self._mean_loss(name, self.tested.scored) for name in LOSSES}
        return {name: float(value) for name, value in (scores | losses).items()}

    def metric(self, name: str, positive: int | None) -> float:
        """One of `overall`, without the cost of AUC unless that is the one."""
        if name == "auc":
            return float(_one(mean_known(self.fold_auc), positive))
        if name in LOSSES:
            return self._mean_loss(name, self.tested.scored)
        return float(overall_scores(self.confusion, positive)[name])

    def by_fold(self, positive: int | None) -> dict[str, np.ndarray]:
        scores = [overall_scores(self._confusion(rows), positive) for rows in self.tested.folds]
        by_name = {name: np.array([fold[name] for fold in scores]) for name in (scores[0] if scores else ())}
        losses = {
            name: np.array([self._mean_loss(name, rows) for rows in self.tested.folds]) for name in LOSSES
        }
        return by_name | {"auc": _one(self.fold_auc, positive)} | losses

    def losses(self, name: str, entries: np.ndarray) -> np.ndarray:
        """What each of these scored entries costs by one of `LOSSES`; NaN if the model gives no risks."""
        if not (self.are_risks and self.ranks):
            return np.full(len(entries), np.nan)
        return LOSSES[name](self.tested.truth[entries], self.prediction.probabilities[entries])

    def among(self, chosen: np.ndarray) -> "Scores":
        """The scores of just the chosen entries."""
        return replace(self, tested=replace(self.tested, truth=np.where(chosen, self.tested.truth, -1)))

    def at_threshold(self, label: int, threshold: float) -> "Scores":
        """The scores if `label` were predicted from this probability up."""
        probabilities = self.prediction.probabilities
        return replace(self, prediction=Prediction(decide(probabilities, label, threshold), probabilities))

    def _confusion(self, rows: np.ndarray) -> np.ndarray:
        weights = None if self.tested.weights is None else self.tested.weights[rows]
        return confusion_matrix(self.tested.truth[rows], self.prediction.classes[rows], self.classes, weights)

    def _mean_loss(self, name: str, entries: np.ndarray) -> float:
        weights = self.tested.weights_of(entries)
        return float(ratio(self.losses(name, entries) @ weights, weights.sum()))


def _one(by_class: np.ndarray, positive: int | None) -> np.ndarray:
    return mean_known(by_class, axis=-1) if positive is None else by_class[..., positive]
