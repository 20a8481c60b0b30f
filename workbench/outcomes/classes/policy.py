"""From a model's own scores to risks, and from risks to a decision. All of it is fixed on training rows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy  # it loads `optimize` at first use, which most commands never come to
from scipy.special import log_softmax, softmax

from workbench.data.matrix import Matrix
from workbench.errors import Refusal

NEVER = -700.0
"""The log-odds of a class that training lacked."""
LEAST_SLOPE = 0.01
"""Scores that seem to tell nothing give nearly equal risks, but the patients keep their order."""


class ClassPrediction(NamedTuple):
    classes: np.ndarray
    probabilities: np.ndarray
    """A column for each declared class."""


@dataclass(frozen=True, eq=False)
class Policy:
    """Risks are in proportion to (score + floor) ** slope × exp(offset), with an offset for each class."""

    offsets: np.ndarray
    slope: float = 1.0
    floor: float = 0.0
    favour: np.ndarray | None = None
    """The class with the highest risk × favour is predicted. Without it, the one with the highest score."""
    label: int = 0
    threshold: float | None = None
    """If set, `label` is predicted from this risk up, and the likeliest other class below it."""

    @property
    def is_recalibrated(self) -> bool:
        return self.floor > 0

    def apply(self, scores: np.ndarray) -> ClassPrediction:
        risks = scores
        if self.floor or self.offsets.any():
            risks = softmax(
                self.slope * np.log(np.maximum(scores + self.floor, 1e-300)) + self.offsets, axis=1
            )
        if self.threshold is not None:
            return ClassPrediction(decide(risks, self.label, self.threshold), risks)
        return ClassPrediction((scores if self.favour is None else risks * self.favour).argmax(axis=1), risks)

    def favouring(self, wanted: np.ndarray, real: np.ndarray) -> "Policy":
        """Return this policy, deciding as if the classes had the `wanted` shares. The risks stay as they are."""
        return replace(self, favour=np.divide(wanted, real, out=np.zeros(len(real)), where=real > 0))

    def reaching(self, sensitivity: float, scores: np.ndarray, table: Matrix) -> "Policy":
        """Return this policy with the highest threshold that finds that share of the events' weight.

        `scores` are out of fold. A new event falls below the k-th lowest of n with a chance of k / (n + 1).
        """
        if table.positive is None:
            raise Refusal("A target sensitivity needs a positive class. Choose one.")
        events = table.y == table.positive
        if not events.any():
            return replace(self, label=table.positive, threshold=np.inf)
        risks = self.apply(scores).probabilities[events, table.positive]
        order = np.argsort(risks)
        weights = _weights(table)[events][order]
        chance_below = np.cumsum(weights) / (weights.sum() + weights.mean())
        missed = int(np.count_nonzero(chance_below <= 1 - sensitivity + 1e-12))
        threshold = risks[order[max(missed - 1, 0)]]
        return replace(self, label=table.positive, threshold=float(threshold))


def recalibrated(scores: np.ndarray, table: Matrix) -> Policy:
    """Return the policy whose slope and offsets fit the out-of-fold `scores` with the most likelihood.

    For two classes this is Platt's scaling. Each class's mean risk on these rows equals its share.
    """
    shares = table.class_shares()
    present = shares > 0
    floor = min(0.01, shares[present].min() / 10)  # a vote of 0 must not count as infinitely sure
    logs = np.log(scores[:, present] + floor)
    outcomes = _softened(table.y[:, None] == np.flatnonzero(present), shares[present])
    weights = _weights(table)[:, None]
    weights = weights / weights.sum()
    # Centring parts the slope from the offsets, so the search needs few steps.
    centre = (weights * logs).sum(axis=0)
    logs = logs - centre

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        fitted = log_softmax(values[0] * logs + values[1:], axis=1)
        errors = weights * (np.exp(fitted) - outcomes)
        gradient = np.append((errors * logs).sum(), errors.sum(axis=0))
        return -(weights * outcomes * fitted).sum(), gradient

    start = np.append(1.0, np.log(shares[present]))
    bounds = [(LEAST_SLOPE, None)] + [(None, None)] * logs.shape[1]
    precision = {"ftol": 1e-12, "gtol": 1e-7}
    best = scipy.optimize.minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=precision
    ).x
    slope = float(best[0])
    offsets = np.full(len(shares), NEVER)
    offsets[present] = best[1:] - slope * centre
    return Policy(offsets, slope, float(floor), favour=np.ones(len(shares)))


def _softened(outcomes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return the 0/1 outcomes, moved a little towards the class shares, so that the slope stays finite.

    For two even classes of n rows each, these are Platt's targets (n + 1) / (n + 2) and 1 / (n + 2). For
    uneven or weighted classes his would raise the rare class's mean risk, and these do not.
    """
    impurity = 1 - np.square(outcomes.mean(axis=0)).sum()
    doubt = 2 / (len(outcomes) * impurity + 2)
    return (1 - doubt) * outcomes + doubt * shares


def _weights(table: Matrix) -> np.ndarray:
    return np.ones(len(table)) if table.weights is None else table.weights


def decide(risks: np.ndarray, label: int, threshold: float) -> np.ndarray:
    others = np.where(np.arange(risks.shape[1]) == label, -1, risks)
    return np.where(risks[:, label] >= threshold, label, others.argmax(axis=1))
