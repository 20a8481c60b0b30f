"""STAC and its baselines with every bit written out: slow, plain, and the oracle for the fast forms."""

import math
import statistics
from fractions import Fraction

import numpy as np


def johnson_moebius(train, queries, label_counts, decimals="auto"):
    """The bits of the training rows, and those of the queries."""
    extra = [0] * len(label_counts)
    if decimals == "auto":
        seen = train[~np.isnan(train)]
        exact = [d for d in (0, 1) if all(abs(x * 10**d - round(x * 10**d)) <= 1e-7 for x in seen)]
        decimals = min(exact, default=2)
        extra = extra_decimals(train * 10.0**decimals)
    rows = np.vstack([train, queries])
    bits = [[] for _ in rows]
    for column, labels in enumerate(label_counts):
        seen = [x for x in train[:, column] if not math.isnan(x)]
        # Summed as numpy sums it, since a last digit can decide how a mean of x.5 is rounded.
        mean = np.nansum(train, axis=0)[column] / max(len(seen), 1)
        fill = max(range(labels), key=seen.count) if labels else mean
        values = [fill if math.isnan(x) or (labels and not 0 <= x < labels) else x for x in rows[:, column]]
        whole = [round(x * 10 ** (decimals + extra[column])) for x in values]
        low, high = min(whole[: len(train)]), max(whole[: len(train)])
        for own, value in zip(bits, whole, strict=True):
            own += [int(value >= level) for level in range(high, low, -1)]
    return np.split(np.array(bits, dtype=int), [len(train)])


def extra_decimals(steps):
    """A column that rounding changes, and whose bulk spans under 3 steps, is made about as wide as the others."""
    spreads, erased = [], []
    for column in steps.T:
        seen = sorted(x for x in column if not math.isnan(x)) or [0]
        outer = math.ceil((len(seen) - 1) / 100)
        spread = max(seen[-1 - outer] - seen[outer], 0) or seen[-1] - seen[0]
        spreads.append(spread)
        erased.append(0 < spread < 3 and any(abs(x - round(x)) > 1e-6 for x in seen))
    usual = statistics.median([s for s, lost in zip(spreads, erased, strict=True) if s and not lost] or [100])
    return [
        max(round(math.log10(usual / spread)), math.ceil(math.log10(10 / spread))) if lost else 0
        for spread, lost in zip(spreads, erased, strict=True)
    ]


def tau9(bits):
    return np.stack([bits, 1 - bits], axis=2).reshape(len(bits), -1)


def stac(patterns, y, queries, margin="log2", vote="balanced"):
    """For each query, which patterns are admitted; and each class's support, as exact fractions."""
    memory = np.where(tau9(patterns), 1, -1)
    n = memory.shape[1]
    margin = {"log2": math.log2(n or 1), "sqrt": math.sqrt(n / 2)}.get(margin, margin)
    scores = tau9(queries) @ memory.T
    admitted = scores >= scores.max(axis=1, keepdims=True) - margin
    members = [y == label for label in np.unique(y)]
    support = [
        [Fraction(int(row[own].sum()), int(own.sum()) if vote == "balanced" else 1) for own in members]
        for row in admitted
    ]
    return admitted, np.array(support)


def lernmatrix(patterns, y, queries):
    """The scores, and the positions of the winning classes."""
    memory = np.array([np.where(patterns[y == label], 1, -1).sum(axis=0) for label in np.unique(y)])
    scores = queries @ memory.T
    return scores, scores.argmax(axis=1)


def correlograph(patterns, y, queries):
    """The scores, and the positions of the winning classes."""
    memory = np.array([patterns[y == label].any(axis=0) for label in np.unique(y)])
    scores = queries @ memory.T
    reached = scores >= math.log2(patterns.shape[1] or 1)
    return scores, np.where(reached.any(axis=1), reached.argmax(axis=1), scores.argmax(axis=1))
