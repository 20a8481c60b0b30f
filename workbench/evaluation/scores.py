"""Everything that follows from a model's predictions. Another positive class never needs another fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.evaluation.curves import auc
from workbench.evaluation.folds import rows_by_value
from workbench.evaluation.metrics import class_scores, confusion_matrix, mean_known, overall_scores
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
        for fold, rows in enumerate(self.tested.folds if self.tested.ranked else ()):
            truth = self.tested.truth[rows]
            for label in np.unique(truth):
                areas[fold, label] = auc(truth == label, self.prediction.probabilities[rows, label])
        return areas

    def by_class(self) -> dict[str, np.ndarray]:
        return class_scores(self.confusion) | {"auc": mean_known(self.fold_auc)}

    def overall(self, positive: int | None) -> dict[str, float]:
        scores = overall_scores(self.confusion, positive) | {"auc": _one(mean_known(self.fold_auc), positive)}
        return {name: float(value) for name, value in scores.items()}

    def metric(self, name: str, positive: int | None) -> float:
        """One of `overall`, without the cost of AUC unless that is the one."""
        if name == "auc":
            return float(_one(mean_known(self.fold_auc), positive))
        return float(overall_scores(self.confusion, positive)[name])

    def by_fold(self, positive: int | None) -> dict[str, np.ndarray]:
        scores = [overall_scores(self._confusion(rows), positive) for rows in self.tested.folds]
        by_name = {name: np.array([fold[name] for fold in scores]) for name in (scores[0] if scores else ())}
        return by_name | {"auc": _one(self.fold_auc, positive)}

    def among(self, chosen: np.ndarray) -> "Scores":
        """The scores of just the chosen entries."""
        return replace(self, tested=replace(self.tested, truth=np.where(chosen, self.tested.truth, -1)))

    def at_threshold(self, label: int, threshold: float) -> "Scores":
        """The scores if `label` were predicted from this probability up."""
        probabilities = self.prediction.probabilities
        return replace(self, prediction=Prediction(decide(probabilities, label, threshold), probabilities))

    def _confusion(self, rows: np.ndarray) -> np.ndarray:
        return confusion_matrix(self.tested.truth[rows], self.prediction.classes[rows], self.classes)


def _one(by_class: np.ndarray, positive: int | None) -> np.ndarray:
    return mean_known(by_class, axis=-1) if positive is None else by_class[..., positive]
