"""Everything that follows from a classifier's predictions. Another positive class never needs another fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.evaluation.scores import Scores
from workbench.outcomes.classes.confusion import class_scores, confusion_matrix, overall_scores
from workbench.outcomes.classes.curves import auc
from workbench.outcomes.classes.losses import LOSSES
from workbench.outcomes.classes.policy import ClassPrediction, decide
from workbench.outcomes.classes.pools import Pools, pair_counts
from workbench.stats.ratios import mean_known, ratio


@dataclass(frozen=True, eq=False)
class ClassScores(Scores):
    prediction: ClassPrediction
    are_risks: bool = True
    """Whether the probabilities are meant as risks, and not only as a ranking."""
    ranks: bool = True
    """Whether the probabilities order the rows. A model that gives only labels has no AUC and no curves."""

    @property
    def classes(self) -> int:
        return self.prediction.probabilities.shape[1]

    @property
    def has_risks(self) -> bool:
        return self.are_risks and self.ranks

    @cached_property
    def pools(self) -> Pools:
        return Pools(self.tested)

    @cached_property
    def confusion(self) -> np.ndarray:
        return self._confusion(self.tested.scored)

    @cached_property
    def fold_auc(self) -> np.ndarray:
        """The AUC of each class against the rest, with a row for each fold."""
        return self._areas(self.tested.folds)

    @cached_property
    def class_auc(self) -> np.ndarray:
        """The AUC of each class against the rest: of its pairs within all pools, the share ranked rightly."""
        pools = self.pools.entries
        areas = self.fold_auc if self.pools.are_folds else self._areas(pools)
        pairs = pair_counts(self.tested, pools, self.classes) * ~np.isnan(areas)
        return ratio(np.nansum(areas * pairs, axis=0), pairs.sum(axis=0))

    def by_class(self) -> dict[str, np.ndarray]:
        return class_scores(self.confusion) | {"auc": self.class_auc}

    def overall(self, positive: int | None) -> dict[str, float]:
        scores = {name: float(value) for name, value in overall_scores(self.confusion, positive).items()}
        return scores | {name: self.metric(name, positive) for name in ("auc", *LOSSES)}

    def metric(self, name: str, positive: int | None) -> float:
        """Return one of `overall`, without the cost of the others."""
        if name == "auc":
            return float(_one(self.class_auc, positive))
        if name in LOSSES:
            return self._mean_loss(name, self.tested.scored)
        return float(overall_scores(self.confusion, positive)[name])

    def by_fold(self, positive: int | None) -> dict[str, np.ndarray]:
        folds = self.tested.folds
        scores = [overall_scores(self._confusion(entries), positive) for entries in folds]
        by_name = {name: np.array([fold[name] for fold in scores]) for name in (scores[0] if scores else ())}
        losses = {name: np.array([self._mean_loss(name, entries) for entries in folds]) for name in LOSSES}
        return by_name | {"auc": _one(self.fold_auc, positive)} | losses

    def losses(self, name: str, entries: np.ndarray) -> np.ndarray:
        """Return what each of these scored entries costs by one of `LOSSES`; NaN if the model gives no risks."""
        if not self.has_risks:
            return np.full(len(entries), np.nan)
        return LOSSES[name](self.tested.truth[entries], self.prediction.probabilities.take(entries, axis=0))

    def ranked_labels(self, positive: int | None) -> list[int]:
        """Return the classes whose AUCs are averaged into the overall one."""
        return np.flatnonzero(~np.isnan(self.class_auc)).tolist() if positive is None else [positive]

    def at_threshold(self, label: int, threshold: float) -> "ClassScores":
        """Return the scores if `label` were predicted from this probability up."""
        probabilities = self.prediction.probabilities
        return replace(
            self, prediction=ClassPrediction(decide(probabilities, label, threshold), probabilities)
        )

    def _confusion(self, entries: np.ndarray) -> np.ndarray:
        weights = None if self.tested.weights is None else self.tested.weights[entries]
        predicted = self.prediction.classes[entries]
        return confusion_matrix(self.tested.truth[entries], predicted, self.classes, weights)

    def _areas(self, parts: list[np.ndarray]) -> np.ndarray:
        areas = np.full((len(parts), self.classes), np.nan)
        if not (self.tested.ranked and self.ranks):
            return areas
        for position, entries in enumerate(parts):
            truth = self.tested.truth[entries]
            weights = None if self.tested.weights is None else self.tested.weights[entries]
            for label in np.flatnonzero(np.bincount(truth)):
                risks = self.prediction.probabilities[entries, label]
                areas[position, label] = auc(truth == label, risks, weights)
        return areas

    def _mean_loss(self, name: str, entries: np.ndarray) -> float:
        weights = self.tested.weights_of(entries)
        return float(ratio(self.losses(name, entries) @ weights, weights.sum()))


def _one(by_class: np.ndarray, positive: int | None) -> np.ndarray:
    return mean_known(by_class, axis=-1) if positive is None else by_class[..., positive]
