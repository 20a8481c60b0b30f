"""From a model's own scores to risks, and from risks to a decision. All of it is fixed on training rows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from workbench.data.matrix import Matrix
from workbench.errors import Refusal

NEVER = -700.0
"""The log-odds of a class that training lacked."""


class Prediction(NamedTuple):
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

    @classmethod
    def undoing(cls, fitted: np.ndarray, real: np.ndarray) -> "Policy":
        """Evening out the classes is meant to shift decisions. Bayes' rule undoes its shift of the risks."""
        return cls(np.log(np.divide(real, fitted, out=np.ones(len(real)), where=(fitted > 0) & (real > 0))))

    def apply(self, scores: np.ndarray) -> Prediction:
        risks = scores
        if self.floor or self.offsets.any():
            risks = softmax(
                self.slope * np.log(np.maximum(scores + self.floor, 1e-300)) + self.offsets, axis=1
            )
        if self.threshold is not None:
            return Prediction(decide(risks, self.label, self.threshold), risks)
        return Prediction((scores if self.favour is None else risks * self.favour).argmax(axis=1), risks)

    def balanced(self, shares: np.ndarray) -> "Policy":
        return replace(self, favour=np.divide(1, shares, out=np.zeros(len(shares)), where=shares > 0))

    def reaching(self, sensitivity: float, scores: np.ndarray, table: Matrix) -> "Policy":
        """With the highest threshold that finds that share of the events, given their out-of-fold `scores`."""
        if table.positive is None:
            raise Refusal("A target sensitivity needs a positive class. Choose one.")
        risks = np.sort(self.apply(scores).probabilities[table.y == table.positive, table.positive])
        # A new event falls below the k-th lowest of n with a chance of k / (n + 1).
        missed = int((1 - sensitivity) * (len(risks) + 1) + 1e-9)
        threshold = float(risks[max(missed - 1, 0)]) if len(risks) else np.inf
        return replace(self, label=table.positive, threshold=threshold)


def recalibrated(scores: np.ndarray, table: Matrix) -> Policy:
    """The slope and offsets that fit the out-of-fold `scores` best. For two classes this is Platt's scaling."""
    shares = table.class_shares()
    present, weights = shares > 0, np.ones(len(table)) if table.weights is None else table.weights
    floor = min(0.01, shares[present].min() / 10)  # a vote of 0 must not count as infinitely sure
    logs, outcomes = np.log(scores[:, present] + floor), (table.y[:, None] == np.flatnonzero(present)) * 1.0
    # Platt's softened outcomes keep the slope finite where the classes do not overlap.
    doubt = 1 / (outcomes @ outcomes.sum(axis=0) + 2)[:, None]
    outcomes = outcomes * (1 - doubt) + (1 - outcomes) * doubt / max(outcomes.shape[1] - 1, 1)
    weights = weights[:, None] / weights.sum()

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        fitted = log_softmax(values[0] * logs + values[1:], axis=1)
        errors = weights * (np.exp(fitted) - outcomes)
        return -(weights * outcomes * fitted).sum(), np.append((errors * logs).sum(), errors.sum(axis=0))

    bounds = [(1e-3, None)] + [(None, None)] * logs.shape[1]  # the order of the patients is kept
    best = minimize(loss, np.eye(len(bounds))[0], jac=True, method="L-BFGS-B", bounds=bounds).x
    offsets = np.full(len(shares), NEVER)
    offsets[present] = best[1:]
    return Policy(offsets, float(best[0]), float(floor), np.ones(len(shares)))


def decide(risks: np.ndarray, label: int, threshold: float) -> np.ndarray:
    others = np.where(np.arange(risks.shape[1]) == label, -1, risks)
    return np.where(risks[:, label] >= threshold, label, others.argmax(axis=1))
