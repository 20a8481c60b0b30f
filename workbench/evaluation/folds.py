"""Dividing rows into folds that have like class shares and never split a group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Split:
    test: np.ndarray
    """Positions of the rows to predict."""
    held_out: bool = True
    """Whether those rows are kept from training."""
    repeat: int = 0

    def train(self, rows: int) -> np.ndarray:
        used = np.ones(rows, bool)
        used[self.test] = not self.held_out
        return np.flatnonzero(used)


def units(rows: int, groups: np.ndarray | None) -> np.ndarray:
    """Return each row's number among the units that folds are made of: groups, or else single rows."""
    return np.arange(rows) if groups is None else pd.factorize(groups)[0]


def stratified_folds(
    y: np.ndarray, groups: np.ndarray | None, folds: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Return the test rows of each fold. Units are dealt out class by class, like cards."""
    unit = units(len(y), groups)
    order = _shuffled_by_class(y, unit, rng)
    fold = np.empty(len(order), np.intp)
    fold[order] = np.arange(len(order)) % folds
    return rows_by_value(fold[unit])


def stratified_sample(
    y: np.ndarray, groups: np.ndarray | None, share: float, rng: np.random.Generator
) -> np.ndarray:
    """Return the rows of about `share` of the units of each class. At least one unit is in, and one is out."""
    unit = units(len(y), groups)
    order = _shuffled_by_class(y, unit, rng)
    size = min(max(round(len(order) * share), 1), len(order) - 1)
    evenly_spaced = ((np.arange(size) + 0.5) * len(order) / size).astype(np.intp)
    return np.flatnonzero(np.isin(unit, order[evenly_spaced]))


def rows_by_value(numbers: np.ndarray) -> list[np.ndarray]:
    """Return the positions of each number that occurs, from the lowest number up."""
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)


def _shuffled_by_class(y: np.ndarray, unit: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    # Classes go by size, then by first appearance, so that folds do not depend on how labels are spelled.
    appearance = pd.factorize(y)[0]
    rarity = np.argsort(np.argsort(np.bincount(appearance), kind="stable"))[appearance]
    # A unit counts for the rarest class among its rows, which spreads that class over the folds.
    stratum = np.full(unit.max() + 1, rarity.max())
    np.minimum.at(stratum, unit, rarity)
    shuffled = rng.permutation(len(stratum))
    return shuffled[np.argsort(stratum[shuffled], kind="stable")]
