"""Everything that follows from a model's predictions. Another positive class never needs another fit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.evaluation.folds import rows_by_value
from workbench.outcomes.classes.confusion import (
    class_scores,
    confusion_matrix,
    mean_known,
    overall_scores,
    ratio,
)
from workbench.outcomes.classes.curves import auc
from workbench.outcomes.classes.losses import LOSSES
from workbench.outcomes.classes.policy import Prediction, decide

SMALL_FOLD = 10
"""A subgroup with fewer rows than this in a fold, on average, has too few pairs within folds."""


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
    """Whether folds are large enough to rank their rows. Rows that are tested one at a time are not."""
    weights: np.ndarray | None = None
    """The weight of each entry in every score, if the table has row weights."""
    chosen: np.ndarray | None = None
    """Whether each entry is in the subgroup, if only a subgroup is scored."""

    @cached_property
    def scored(self) -> np.ndarray:
        counts = self.truth >= 0
        if self.weights is not None:
            counts &= self.weights > 0
        if self.chosen is not None:
            counts &= self.chosen
        return np.flatnonzero(counts)

    def weights_of(self, entries: np.ndarray) -> np.ndarray:
        """Return the weights of these entries, which are 1 in a table without weights."""
        return np.ones(len(entries)) if self.weights is None else self.weights[entries]

    def share_of(self, label: int) -> float:
        """Return the class's share of the scored entries; NaN if there are none."""
        weights = self.weights_of(self.scored)
        return float(ratio(weights[self.truth[self.scored] == label].sum(), weights.sum()))

    def row_count(self, entries: np.ndarray | slice = slice(None)) -> int:
        """How many different rows the entries are. `np.unique` would hold the GIL for long on many."""
        return int(np.count_nonzero(np.bincount(self.rows[entries])))

    @cached_property
    def folds(self) -> list[np.ndarray]:
        """The scored entries of each fold."""
        return self._scored_by(self.fold)

    @cached_property
    def pool(self) -> np.ndarray:
        """A number for each entry. AUC ranks an entry against those with the same number, and no others.

        A pool is one fold. The more events a fold holds out, the lower are its model's risks, so ranking all folds
        together would put a constant guess below 0.5. But folds are not stratified for a subgroup, and few of a small
        one's rows meet the other class in theirs. It is ranked across a repeat's folds that hold out just as much
        of each class, and so agree on a constant guess.
        """
        is_minority = self.chosen is not None and self.chosen.mean() <= 0.5
        if not is_minority or len(self.scored) >= SMALL_FOLD * len(self.folds):
            return self.fold
        makeup = np.zeros((self.fold.max() + 1, self.truth.max() + 2))
        known = np.flatnonzero(self.truth >= 0)
        np.add.at(makeup, (self.fold[known], self.truth[known]), self.weights_of(known))
        makeup[self.fold, -1] = self.repeat
        return np.unique(makeup, axis=0, return_inverse=True)[1][self.fold]

    @cached_property
    def pools(self) -> list[np.ndarray]:
        """The scored entries of each pool."""
        return self.folds if self.pool is self.fold else self._scored_by(self.pool)

    def pairs(self, parts: list[np.ndarray], classes: int) -> np.ndarray:
        """Return how many pairs each class makes with the rest, by weight, with a row for each part's entries."""
        totals = np.zeros((len(parts), classes))
        for position, entries in enumerate(parts):
            totals[position] = np.bincount(self.truth[entries], self.weights_of(entries), classes)
        return totals * (totals.sum(axis=1, keepdims=True) - totals)

    def _scored_by(self, numbers: np.ndarray) -> list[np.ndarray]:
        return [self.scored[rows] for rows in rows_by_value(numbers[self.scored]) if len(rows)]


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

    @property
    def has_risks(self) -> bool:
        return self.are_risks and self.ranks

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
        pools = self.tested.pools
        areas = self.fold_auc if pools is self.tested.folds else self._areas(pools)
        pairs = self.tested.pairs(pools, self.classes) * ~np.isnan(areas)
        return ratio(np.nansum(areas * pairs, axis=0), pairs.sum(axis=0))

    def by_class(self) -> dict[str, np.ndarray]:
        return class_scores(self.confusion) | {"auc": self.class_auc}

    def overall(self, positive: int | None) -> dict[str, float]:
        scores = {name: float(value) for name, value in overall_scores(self.confusion, positive).items()}
        return scores | {name: self.metric(name, positive) for name in ("auc", *LOSSES)}

    def metric(self, name: str, positive: int | None) -> float:
        """One of `overall`, without the cost of the others."""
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

    def among(self, chosen: np.ndarray) -> "Scores":
        """The scores of just the chosen entries."""
        return replace(self, tested=replace(self.tested, chosen=chosen))

    def at_threshold(self, label: int, threshold: float) -> "Scores":
        """The scores if `label` were predicted from this probability up."""
        probabilities = self.prediction.probabilities
        return replace(self, prediction=Prediction(decide(probabilities, label, threshold), probabilities))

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
