"""A bootstrap over patients, each with all their rows and repeats.

A draw gives every patient a random exponential weight (Rubin's Bayesian bootstrap), so no draw loses a rare class.
Reweighting alone cannot imagine an error that was never seen, and would make 10 of 10 certain. So the draws for the
low end also hold an imagined patient of each class who is got wrong, and those for the high end one who is got
right. For a proportion, that gives Clopper and Pearson's interval.

A row's own weight multiplies the drawn one. It says how much the row counts, and never makes it several patients.
"""

import numpy as np
from scipy.sparse import csr_array

from workbench.outcomes.classes.confusion import overall_scores
from workbench.outcomes.classes.curves import placements
from workbench.outcomes.classes.patients import ClassPatients
from workbench.outcomes.classes.scores import ClassScores

DRAWS = 1000
FEWEST_DRAWS = 40
MOST_BUNDLES = 500
"""More patients than this are dealt into bundles that share a weight. That keeps the variance and bounds the work."""
CELLS_AT_ONCE = 1_000_000
MOST_CELLS = 20 * CELLS_AT_ONCE
"""Confusion cells in all draws together. Hundreds of classes get fewer draws."""


class PatientBootstrap:
    def __init__(self, scores: ClassScores, positive: int | None, patients: ClassPatients) -> None:
        self.scores = scores
        self.positive = positive
        self.patients = patients
        self.scored = scores.tested.scored
        self.truth = scores.tested.truth[self.scored]
        self.weights = scores.tested.weights_of(self.scored)

        self.rng = np.random.default_rng(0)
        self.bundles = min(patients.count, MOST_BUNDLES)
        self.bundle = (self.rng.permutation(patients.count) % self.bundles)[patients.number]
        self.draws = self.rng.standard_exponential((DRAWS, self.bundles))
        if patients.likeness < 1:
            # A few centres may all draw little weight, but hold as many patients as ever beside the imagined one.
            drawn_share = self._drawn_sums(self.weights) / self.weights.sum()
            self.draws /= drawn_share[:, None] ** (1 - patients.likeness)

    def confusion_ends(self) -> dict[str, tuple[float, float]]:
        """Return the intervals of the scores of the confusion matrix."""
        classes = self.scores.classes
        cells = self.truth * classes + self.scores.prediction.classes[self.scored]
        tally = csr_array((self.weights, (self.bundle, cells)), (self.bundles, classes**2))
        labels, fractions = self._imagined_classes()
        sizes = np.full(len(labels), self.patients.typical(self.weights))
        if self.positive is not None and self.positive in self.truth:
            # Events may weigh less than the others, as where controls were sampled.
            sizes[labels == self.positive] = self.patients.typical(
                self.weights * (self.truth == self.positive)
            )

        draws = min(max(MOST_CELLS // classes**2, FEWEST_DRAWS), DRAWS)
        step = max(CELLS_AT_ONCE // classes**2, 1)
        lows = []
        highs = []
        for start in range(0, draws, step):
            worse = (self.draws[start : start + step] @ tally).reshape(-1, classes, classes)
            better = worse.copy()
            imagined = self.rng.gamma(fractions, sizes, (len(worse), len(labels)))
            worse[:, labels, np.roll(labels, 1)] += imagined
            better[:, labels, labels] += imagined
            lows.append(overall_scores(worse, self.positive))
            highs.append(overall_scores(better, self.positive))
        return {
            name: _ends(*(np.concatenate([part[name] for part in side]) for side in (lows, highs)))
            for name in lows[0]
        }

    def loss_ends(self, name: str) -> tuple[float, float]:
        """Return the interval of a mean loss, which must be defined."""
        losses = self.scores.losses(name, self.scored)
        # The log loss has no bound. Its imagined error is as sure as the rows could justify, or the worst seen.
        worst = 1.0 if name == "brier" else max(losses.max(), np.log(self.patients.count + 1))
        imagined = self.rng.exponential(self.patients.typical(self.weights), DRAWS)
        total = self._drawn_sums(self.weights) + imagined
        lost = self._drawn_sums(self.weights * losses)
        return _ends(lost / total, (lost + worst * imagined) / total)

    def auc_ends(self) -> tuple[float, float]:
        """Return the interval of the AUC, which must be defined.

        AUC is the mean placement of the events, and also that of the others. To first order, a draw moves it by the
        sum of what it does to these two means, so nothing has to be ranked again.
        """
        labels = self.scores.ranked_labels(self.positive)
        fraction = _fraction(2 * len(labels)) / 2  # events and others each get half an imagined patient
        pool = self.scores.pools.number[self.scored]
        low = np.zeros(DRAWS)
        high = np.zeros(DRAWS)
        for label in labels:
            is_event = self.truth == label
            risks = self.scores.prediction.probabilities[self.scored, label]
            placed, share = placements(is_event, risks, pool, self.weights)
            area = self.scores.class_auc[label]
            for side in (share * is_event, share * ~is_event):
                imagined = self.rng.gamma(fraction, self.patients.typical(side), DRAWS)
                total = self._drawn_sums(side) + imagined
                won = self._drawn_sums(side * placed)
                low += won / total - area / 2
                high += (won + imagined) / total - area / 2
        return _ends(*np.clip(np.array([low, high]) / len(labels), 0, 1))

    def _drawn_sums(self, amounts: np.ndarray) -> np.ndarray:
        """Return the sum of the scored entries' amounts in each draw."""
        return self.draws @ np.bincount(self.bundle, amounts, self.bundles)

    def _imagined_classes(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the classes that get an imagined patient, and how much of one.

        One who is got wrong is taken for the class before.
        """
        labels = np.flatnonzero(self.scores.confusion.any(axis=1))
        if self.positive is not None:
            labels = np.union1d(labels, [self.positive])
        if len(labels) == 1:
            labels = np.append(labels, (labels + 1) % self.scores.classes)
        # The positive class's own scores rest on its misses and false alarms, however many classes there are.
        concerned = (labels == self.positive) | (np.roll(labels, 1) == self.positive)
        return labels, np.where(concerned, 1.0, _fraction(len(labels)))


def _fraction(classes: int) -> float:
    """Return how much of an imagined patient each class gets. With many, whole ones would swamp the real."""
    return (2 / classes) ** 0.5


def _ends(lows: np.ndarray, highs: np.ndarray) -> tuple[float, float]:
    low = np.quantile(lows, 0.025, method="weibull")
    high = np.quantile(highs, 0.975, method="weibull")
    return float(low), float(high)
