"""Whether two models that were tested on the same rows differ by more than chance."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, chdtrc, stdtr

from workbench.errors import Refusal
from workbench.evaluation.folds import rows_by_value
from workbench.evaluation.patients import Patients, without_gaps
from workbench.evaluation.validation import Method, Validation
from workbench.outcomes.classes.influence import Influence, influence
from workbench.outcomes.classes.losses import LOSSES
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import Scores, Tested
from workbench.stats.holm import holm
from workbench.wording import suggestion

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
OF_DECISIONS = 1.2
"""A fit may lean towards a class, which moves the scores of its decisions further than those of its risks."""

OF_RISKS = ("auc", *LOSSES)
TRADED = ("sensitivity", "specificity", "ppv", "npv", "f1")
"""The scores that a fit raises or lowers just by leaning towards a class, which only other fits can show."""
LEAST_RATIO = 0.25
"""Of tested to training rows, for those scores. Fits that share more of their rows than that lean alike."""


class Outcome(NamedTuple):
    difference: float
    statistic: float
    p: float


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    difference: float
    """The first's score less the second's."""
    statistic: float
    p: float
    adjusted_p: float


@dataclass(frozen=True)
class PairedTests:
    test: str
    metric: str
    """The one that was tested: not every validation can test every score."""
    pairs: tuple[Pair, ...]


def paired_tests(
    models: Mapping[str, Scores], validation: Validation, metric: str, positive: int | None
) -> PairedTests:
    """Return the two-sided test that fits the validation, for every pair of models."""
    if metric not in METRICS:
        raise Refusal(f"There is no metric '{metric}'. {suggestion(metric, METRICS)}")
    if validation.method is Method.TRAINING:
        raise Refusal(
            "Scores on the training set favour the model that memorises most. Cross-validate to compare."
        )
    if len(models) < 2:
        raise Refusal("A comparison needs two models that ran.")
    tested = next(iter(models.values())).tested
    if not len(tested.scored):
        raise Refusal("No tested row has an outcome, so the models cannot be compared.")

    patients = Patients.of(tested)
    on_test_file = validation.method is Method.TEST_FILE
    if metric == "auc" and not tested.ranked:
        metric = "accuracy"
    if metric in TRADED and len(tested.folds) == 1:
        metric = "balanced_accuracy"
    if on_test_file and metric not in OF_RISKS:
        metric = "accuracy"
        name = (
            "McNemar's exact test" if patients.count_once else "McNemar's test for grouped or weighted rows"
        )
        hits = [
            (scores.prediction.classes == tested.truth)[tested.scored] * 1.0 for scores in models.values()
        ]
        outcomes = [mcnemar(first - second, patients) for first, second in combinations(hits, 2)]
    else:
        name = "Paired t-test over patients" if on_test_file else "Corrected t-test over patients"
        test = _PatientTest(patients, validation, metric)
        influences = [influence(scores, metric, positive, patients) for scores in models.values()]
        outcomes = [test(first, second) for first, second in combinations(influences, 2)]

    adjusted = holm([outcome.p for outcome in outcomes])
    if np.isnan(adjusted).all():
        if patients.count < 2:
            raise Refusal("A test needs more than one tested patient or group.")
        raise Refusal(
            f"{METRICS[metric].title} is undefined for a model of every pair. Choose another score."
        )
    rows = zip(combinations(models, 2), outcomes, adjusted.tolist(), strict=True)
    return PairedTests(name, metric, tuple(Pair(*names, *outcome, p) for names, outcome, p in rows))


def allowance(validation: Validation, tested: Tested) -> float:
    """Return how many times a difference varies more than the tested patients alone make it, as training varies too."""
    if validation.method is Method.TEST_FILE:
        return 1.0
    times_tested = len(tested.rows) / tested.row_count()
    usual = float(np.interp(times_tested, list(BY_TIMES_TESTED), list(BY_TIMES_TESTED.values())))
    if validation.method is Method.SPLIT:
        one_split = ONE_SPLIT + _tested_per_trained(validation, tested)
        return max(one_split, usual) if len(tested.folds) > 1 else one_split
    return usual * max(folds_in_repeat(tested) / USUAL_FOLDS, 1) ** GROWTH_WITH_FOLDS


def folds_in_repeat(tested: Tested) -> int:
    """Return the number of folds that were used. A small table may have got fewer than were asked for."""
    return int(tested.fold[tested.repeat == 0].max()) + 1


def _tested_per_trained(validation: Validation, tested: Tested) -> float:
    if validation.method is Method.SPLIT:
        return (100 - validation.percent) / validation.percent
    return 1 / (folds_in_repeat(tested) - 1)


class _PatientTest:
    """A t-test of a difference in scores, whose variance is the jackknife's over patients, times an allowance.

    Where there are folds, the difference must also stand out from its spread over them, as a fit can go wrong by
    a chance that no patient shows.
    """

    def __init__(self, patients: Patients, validation: Validation, metric: str) -> None:
        tested = patients.tested
        self.allowance = allowance(validation, tested)
        if metric not in OF_RISKS:
            self.allowance *= OF_DECISIONS
        self.fold_allowance = 1.0
        if metric in TRADED and len(tested.folds) > 1:
            # Nadeau and Bengio's (2003) correction for the training rows that folds share.
            ratio = max(_tested_per_trained(validation, tested), LEAST_RATIO)
            self.fold_allowance += len(tested.folds) * ratio
        counts_pairs = metric == "auc"
        self.patients = _Jackknife(tested, patients.number, counts_pairs)
        self.rows = _Jackknife(tested, Patients.by_row(tested).number, counts_pairs)
        self.folds = _Jackknife(tested, without_gaps(tested.fold[tested.scored]), counts_pairs)

    def __call__(self, first: Influence, second: Influence) -> Outcome:
        difference = first.value - second.value
        if np.isnan(difference) or not self.patients.freedom:
            return Outcome(difference, np.nan, np.nan)
        if abs(difference) < ROUNDING:
            return Outcome(0.0, 0.0, 1.0)
        parts = first.parts - second.parts
        # A few groups may agree by chance, so they are never surer than their rows.
        variance = max(self.patients.variance(parts), self.rows.variance(parts))
        # One imagined patient who goes the other way keeps a lead with no spread from being certain.
        variance += max(first.step, second.step) ** 2
        outcome = _t_test(difference, self.allowance * variance, self.patients.freedom)
        if not self.folds.freedom:
            return outcome
        over_folds = _t_test(difference, self.fold_allowance * self.folds.variance(parts), self.folds.freedom)
        return max(outcome, over_folds, key=lambda each: each.p)


class _Jackknife:
    """The variance of a score, from how it moves as each block of the scored entries is left out."""

    def __init__(self, tested: Tested, block: np.ndarray, counts_pairs: bool) -> None:
        self.block = block
        self.freedom = int(block.max())
        weights = np.bincount(block, tested.weights_of(tested.scored))
        self.share_left = np.maximum(1 - weights / weights.sum(), ROUNDING)
        # A pair is in the parts of both its rows, so a block that holds whole pools counts it twice.
        holds_pools = counts_pairs and all(np.ptp(block[rows]) == 0 for rows in _pools(tested))
        self.times_counted = 2 if holds_pools else 1

    def variance(self, parts: np.ndarray) -> float:
        moves = np.bincount(self.block, parts) / self.times_counted / self.share_left
        return float(np.square(moves).sum() * self.freedom / (self.freedom + 1))


def _pools(tested: Tested) -> list[np.ndarray]:
    """Return each pool as positions among the scored entries."""
    return rows_by_value(tested.pool[tested.scored])


def _t_test(difference: float, variance: float, freedom: int) -> Outcome:
    t = difference / max(np.sqrt(variance), ROUNDING)
    return Outcome(difference, float(t), float(2 * stdtr(freedom, -abs(t))))


def mcnemar(differences: np.ndarray, patients: Patients) -> Outcome:
    """Return McNemar's test. `differences` is 1 where only the first model is right and -1 where only the second is.

    A patient's rows are weighted and summed first, so that they count as one piece of evidence.
    """
    weights = patients.tested.weights_of(patients.tested.scored)
    leads = np.bincount(patients.number, weights * differences)
    if not leads.any():
        return Outcome(0.0, 0.0, 1.0)
    chi2 = leads.sum() ** 2 / np.square(leads).sum()
    p = sign_test(int((leads > 0).sum()), int((leads < 0).sum())) if patients.count_once else chdtrc(1, chi2)
    return Outcome(float(leads.sum() / weights.sum()), float(chi2), float(p))


def sign_test(wins: int, losses: int) -> float:
    """Return the exact two-sided p of so uneven a count from a fair coin."""
    if wins == losses:
        return 1.0
    return min(2 * float(bdtr(min(wins, losses), wins + losses, 0.5)), 1.0)
