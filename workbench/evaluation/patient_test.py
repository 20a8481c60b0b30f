"""A t-test of the difference between two models' scores, which allows for patients, groups and folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from workbench.evaluation.folds import rows_by_value
from workbench.evaluation.patients import Patients, without_gaps
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Method, Validation

ROUNDING = 1e-12

# A patient sways a cross-validated score twice: when tested, and by training the other folds' models. For a
# stable learner with nothing to learn, that doubles the variance. These allowances add what unstable learners
# need, by the simulation in `benchmarks/suites/verdicts.py`.
ONE_SPLIT = 1.25
BY_TIMES_TESTED = {1: 2.25, 10: 3.25}
"""Repeats average out the luck of the tested rows, but less so that of the training. Past ten, little changes."""
USUAL_FOLDS = 10
GROWTH_WITH_FOLDS = 0.75
"""With more folds than usual, they share one model's luck, and the allowance grows with their number to this power."""
LEAST_RATIO = 0.25
"""The least ratio of tested to training rows in the correction over folds. Fits that share more rows lean alike."""


@dataclass(frozen=True, eq=False)
class Influence:
    """How much each tested row adds to a score, to first order. The score's sampling variance follows from it."""

    value: float
    parts: np.ndarray
    """For each scored entry, how far it pulls the score from its value. They add up to 0."""
    step: float = 0.0
    """How far the score would move if one patient were got wrong, and not right."""
    scale: float = 1.0
    """The size of the numbers that the score comes from, which tells what is mere rounding."""


class Difference(NamedTuple):
    difference: float
    """The first model's score less the second's."""
    statistic: float
    p: float


class Differences(NamedTuple):
    test: str
    metric: str
    """The one that was tested. Not every validation can test every score."""
    pairs: list[Difference]


def allowance(validation: Validation, tested: TestedRows) -> float:
    """Return how many times a difference varies more than the tested patients alone make it, as training varies too."""
    if validation.method is Method.TEST_FILE:
        return 1.0
    times_tested = len(tested.rows) / tested.row_count()
    usual = float(np.interp(times_tested, list(BY_TIMES_TESTED), list(BY_TIMES_TESTED.values())))
    if validation.method is Method.SPLIT:
        one_split = ONE_SPLIT + _tested_per_trained(validation, tested)
        return max(one_split, usual) if len(tested.folds) > 1 else one_split
    return usual * max(folds_in_repeat(tested) / USUAL_FOLDS, 1) ** GROWTH_WITH_FOLDS


def folds_in_repeat(tested: TestedRows) -> int:
    """Return the number of folds that were used. A small table may have got fewer than were asked for."""
    return int(tested.fold[tested.repeat == 0].max()) + 1


def _tested_per_trained(validation: Validation, tested: TestedRows) -> float:
    if validation.method is Method.SPLIT:
        return (100 - validation.percent) / validation.percent
    return 1 / (folds_in_repeat(tested) - 1)


class PatientTest:
    """A t-test of a difference in scores, whose variance is the jackknife's over patients, times an allowance.

    Where there are folds, the difference must also stand out from its spread over them, as a fit can go wrong by
    a chance that no patient shows.
    """

    def __init__(
        self,
        patients: Patients,
        validation: Validation,
        *,
        further_allowance: float = 1.0,
        leans_by_fold: bool = False,
        pool: np.ndarray | None = None,
    ) -> None:
        """A score `leans_by_fold` if a fit can raise it at the cost of another, which only other fits can show.

        For a score that counts pairs of entries, `pool` has a number that the two of each pair share.
        """
        tested = patients.tested
        is_on_test_file = validation.method is Method.TEST_FILE
        self.name = "Paired t-test over patients" if is_on_test_file else "Corrected t-test over patients"
        self._allowance = allowance(validation, tested) * further_allowance
        self._fold_allowance = 1.0
        if leans_by_fold and len(tested.folds) > 1:
            # This is Nadeau and Bengio's (2003) correction for the training rows that folds share.
            ratio = max(_tested_per_trained(validation, tested), LEAST_RATIO)
            self._fold_allowance += len(tested.folds) * ratio
        self._patients = Jackknife(tested, patients.number, pool)
        self._rows = Jackknife(tested, Patients.by_row(tested).number, pool)
        self._folds = Jackknife(tested, without_gaps(tested.fold[tested.scored]), pool)

    def of_all_pairs(self, metric: str, influences: Sequence[Influence]) -> Differences:
        pairs = [self._of_pair(first, second) for first, second in combinations(influences, 2)]
        return Differences(self.name, metric, pairs)

    def _of_pair(self, first: Influence, second: Influence) -> Difference:
        difference = first.value - second.value
        if np.isnan(difference) or not self._patients.freedom:
            return Difference(difference, np.nan, np.nan)
        noise = ROUNDING * first.scale
        if abs(difference) < noise:
            return Difference(0.0, 0.0, 1.0)
        parts = first.parts - second.parts
        # A few groups may agree by chance, so they are never surer than their rows.
        variance = max(self._patients.variance(parts), self._rows.variance(parts))
        # One imagined patient who goes the other way keeps a lead with no spread from being certain.
        variance += max(first.step, second.step) ** 2
        over_patients = _t_test(difference, self._allowance * variance, self._patients.freedom, noise)
        if not self._folds.freedom:
            return over_patients
        fold_variance = self._fold_allowance * self._folds.variance(parts)
        over_folds = _t_test(difference, fold_variance, self._folds.freedom, noise)
        return max(over_patients, over_folds, key=lambda test: test.p)


class Jackknife:
    """The variance of a score, from how it moves as each block of the scored entries is left out."""

    def __init__(self, tested: TestedRows, block: np.ndarray, pool: np.ndarray | None = None) -> None:
        self._block = block
        self.freedom = int(block.max())
        weights = np.bincount(block, tested.weights_of(tested.scored))
        self._share_left = np.maximum(1 - weights / weights.sum(), ROUNDING)
        # A pair is in the parts of both its rows, so a block that holds whole pools counts it twice.
        holds_pools = pool is not None and all(
            np.ptp(block[entries]) == 0 for entries in rows_by_value(pool[tested.scored])
        )
        self._times_counted = 2 if holds_pools else 1

    def moves(self, parts: np.ndarray) -> np.ndarray:
        """Return how far the score falls as each block is left out."""
        return np.bincount(self._block, parts) / self._times_counted / self._share_left

    def variance(self, parts: np.ndarray) -> float:
        return float(np.square(self.moves(parts)).sum() * self.freedom / (self.freedom + 1))


def _t_test(difference: float, variance: float, freedom: int, noise: float) -> Difference:
    t = difference / max(np.sqrt(variance), noise)
    return Difference(difference, float(t), float(2 * stdtr(freedom, -abs(t))))
