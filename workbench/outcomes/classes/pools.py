"""Which tested rows the AUC ranks against each other."""

from functools import cached_property

import numpy as np

from workbench.evaluation.tested import TestedRows
from workbench.stats.ratios import ratio

SMALL_FOLD = 10
"""A subgroup with fewer rows than this in a fold, on average, has too few pairs within folds."""


class Pools:
    """The AUC ranks an entry against those of its pool, and no others.

    A pool is one fold. The more events a fold holds out, the lower are its model's risks, so ranking all folds
    together would put a constant guess below 0.5. But folds are not stratified for a subgroup, and few of a small
    one's rows meet the other class in theirs. It is ranked across a repeat's folds that hold out just as much of
    each class, and so agree on a constant guess.
    """

    def __init__(self, tested: TestedRows) -> None:
        self._tested = tested

    @cached_property
    def are_folds(self) -> bool:
        tested = self._tested
        is_minority = tested.chosen is not None and tested.chosen.mean() <= 0.5
        return not is_minority or len(tested.scored) >= SMALL_FOLD * len(tested.folds)

    @cached_property
    def number(self) -> np.ndarray:
        """The pool of each entry."""
        tested = self._tested
        if self.are_folds:
            return tested.fold
        # A fold's makeup is its weight of each class, and then its repeat.
        makeup = np.zeros((tested.fold.max() + 1, tested.truth.max() + 2))
        known = np.flatnonzero(tested.truth >= 0)
        np.add.at(makeup, (tested.fold[known], tested.truth[known]), tested.weights_of(known))
        makeup[tested.fold, -1] = tested.repeat
        return np.unique(makeup, axis=0, return_inverse=True)[1][tested.fold]

    @cached_property
    def entries(self) -> list[np.ndarray]:
        """The scored entries of each pool."""
        return self._tested.folds if self.are_folds else self._tested.scored_by(self.number)


def pair_counts(tested: TestedRows, parts: list[np.ndarray], classes: int) -> np.ndarray:
    """Return how many pairs each class makes with the rest, by weight, with a row for each part's entries."""
    totals = np.zeros((len(parts), classes))
    for position, entries in enumerate(parts):
        totals[position] = np.bincount(tested.truth[entries], tested.weights_of(entries), classes)
    return totals * (totals.sum(axis=1, keepdims=True) - totals)


def share_of(tested: TestedRows, label: int) -> float:
    """Return the class's share of the scored entries, or NaN if there are none."""
    weights = tested.weights_of(tested.scored)
    return float(ratio(weights[tested.truth[tested.scored] == label].sum(), weights.sum()))
