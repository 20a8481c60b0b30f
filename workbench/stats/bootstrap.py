"""A bootstrap over patients, each with all their rows and repeats.

A draw gives every patient a random exponential weight (Rubin's Bayesian bootstrap), so no draw loses a rare class.
Reweighting alone cannot imagine an error that was never seen, and would make 10 of 10 certain. So the draws for the
low end also hold an imagined patient of each class who is got wrong, and those for the high end one who is got
right. For a proportion, that gives Clopper and Pearson's interval.
"""

import numpy as np
from scipy.sparse import csr_array

from workbench.evaluation.metrics import overall_scores
from workbench.evaluation.scores import Scores, Tested

DRAWS = 1000
FEWEST_DRAWS = 40
MOST_BUNDLES = 500
"""More patients than this are dealt into bundles that share a weight. That keeps the variance and bounds the work."""
CELLS_AT_ONCE = 1_000_000
MOST_CELLS = 20 * CELLS_AT_ONCE
"""Confusion cells in all draws together. Hundreds of classes get fewer draws."""


def patients(tested: Tested) -> np.ndarray:
    """The patient of each scored entry, numbered from 0 without gaps."""
    numbers = (tested.rows if tested.units is None else tested.units)[tested.scored]
    return (np.cumsum(np.bincount(numbers) > 0) - 1)[numbers]


class PatientBootstrap:
    def __init__(self, scores: Scores, positive: int | None) -> None:
        self.scores, self.positive, self.rng = scores, positive, np.random.default_rng(0)
        self.truth, self.patient = scores.tested.truth[scores.tested.scored], patients(scores.tested)
        number = int(self.patient.max()) + 1
        self.bundles = min(number, MOST_BUNDLES)
        self.bundle = (self.rng.permutation(number) % self.bundles)[self.patient]
        self.weights = self.rng.standard_exponential((DRAWS, self.bundles))

    def confusion_ends(self) -> dict[str, tuple[float, float]]:
        """The intervals of all metrics but AUC."""
        classes, predicted = self.scores.classes, self.scores.prediction.classes[self.scores.tested.scored]
        cells = self.truth * classes + predicted
        tally = csr_array((np.ones(len(cells)), (self.bundle, cells)), (self.bundles, classes**2))
        labels, fractions = self._imagined()
        entries = np.square(np.bincount(self.patient)).sum() / len(self.patient)  # of a typical patient

        draws, step = max(MOST_CELLS // classes**2, FEWEST_DRAWS), max(CELLS_AT_ONCE // classes**2, 1)
        lows, highs = [], []
        for start in range(0, min(draws, DRAWS), step):
            worse = (self.weights[start : start + step] @ tally).reshape(-1, classes, classes)
            better, imagined = worse.copy(), self.rng.gamma(fractions, entries, (len(worse), len(labels)))
            worse[:, labels, np.roll(labels, 1)] += imagined
            better[:, labels, labels] += imagined
            lows.append(overall_scores(worse, self.positive))
            highs.append(overall_scores(better, self.positive))
        return {
            name: _ends(*(np.concatenate([part[name] for part in side]) for side in (lows, highs)))
            for name in lows[0]
        }

    def loss_ends(self, name: str) -> tuple[float, float]:
        """The interval of a mean loss, which must be defined."""
        losses = self.scores.losses(name, self.scores.tested.scored)
        total = self.weights @ np.bincount(self.bundle)
        means = self.weights @ np.bincount(self.bundle, losses) / total
        return _ends(means, means)

    def auc_ends(self) -> tuple[float, float]:
        """The interval of the AUC, which must be defined.

        AUC is the mean placement of the events, and also that of the others. To first order, a draw moves it by the
        sum of what it does to these two means, so nothing has to be ranked again.
        """
        ranked = ~np.isnan(self.scores.fold_auc)
        labels = np.flatnonzero(ranked.any(axis=0)).tolist() if self.positive is None else [self.positive]
        # Events and others each get half an imagined patient.
        scored, fraction = self.scores.tested.scored, _fraction(2 * len(labels)) / 2
        fold = self.scores.tested.fold[scored]
        low, high = np.zeros((2, DRAWS))
        for label in labels:
            is_event = self.truth == label
            placed, share = _placements(is_event, self.scores.prediction.probabilities[scored, label], fold)
            area = placed[is_event] @ share[is_event]
            for side in (is_event, ~is_event):
                total, won = (
                    self.weights @ np.bincount(self.bundle[side], values[side], self.bundles)
                    for values in (share, share * placed)
                )
                typical = np.square(np.bincount(self.patient[side], share[side])).sum()
                imagined = self.rng.gamma(fraction, typical, DRAWS)
                low += won / (total + imagined) - area / 2
                high += (won + imagined) / (total + imagined) - area / 2
        return _ends(*np.clip(np.array([low, high]) / len(labels), 0, 1))

    def _imagined(self) -> tuple[np.ndarray, np.ndarray]:
        """The classes that get an imagined patient, and how much of one. A wrong one is taken for the class before."""
        labels = np.flatnonzero(self.scores.confusion.any(axis=1))
        if self.positive is not None:
            labels = np.union1d(labels, [self.positive])
        if len(labels) == 1:
            labels = np.append(labels, (labels + 1) % self.scores.classes)
        # The positive class's own scores rest on its misses and false alarms, however many classes there are.
        concerned = (labels == self.positive) | (np.roll(labels, 1) == self.positive)
        return labels, np.where(concerned, 1.0, _fraction(len(labels)))


def _fraction(classes: int) -> float:
    """Of an imagined patient in each class: a whole one with two, and less with more, lest they swamp the real."""
    return (2 / classes) ** 0.5


def _ends(lows: np.ndarray, highs: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(lows, 0.025, method="weibull"), np.quantile(highs, 0.975, method="weibull")
    return float(low), float(high)


def _placements(is_event: np.ndarray, scores: np.ndarray, fold: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each entry, the share of its pairs within the fold that are ranked rightly, and its weight in the AUC."""
    order = np.argsort(scores)
    order = order[
        np.argsort(fold[order].astype(np.min_scalar_type(fold.max())), kind="stable")
    ]  # a radix sort
    event, fold = is_event[order], fold[order]
    tie = np.append(0, np.cumsum((np.diff(scores[order]) != 0) | (np.diff(fold) != 0)))

    def below(side: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How many of a side each entry outscores in its fold, with ties as halves; and how many the fold has."""
        tied, sizes = np.bincount(tie, side), np.bincount(fold, side)
        return (np.cumsum(tied) - tied / 2)[tie] - (np.cumsum(sizes) - sizes)[fold], sizes

    (events_below, events), (others_below, others) = below(event), below(~event)
    usable = (events > 0) & (others > 0)
    events, others = np.maximum(events, 1)[fold], np.maximum(others, 1)[fold]
    placed, share = np.empty((2, len(order)))
    placed[order] = np.where(event, others_below / others, 1 - events_below / events)
    share[order] = usable[fold] / usable.sum() / np.where(event, events, others)
    return placed, share
