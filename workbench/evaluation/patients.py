"""Which scored entries are one piece of evidence: a row with its repeats, or a group with all its rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from workbench.outcomes.classes.scores import Tested


@dataclass(frozen=True, eq=False)
class Patients:
    tested: Tested
    number: np.ndarray
    """The patient of each scored entry, numbered from 0 without gaps."""

    @classmethod
    def of(cls, tested: Tested) -> Self:
        """Return the patients, of whom each group is one."""
        if tested.units is None:
            return cls.by_row(tested)
        return cls(tested, without_gaps(tested.units[tested.scored]))

    @classmethod
    def by_row(cls, tested: Tested) -> Self:
        """Return the patients as if each row were one."""
        return cls(tested, without_gaps(tested.rows[tested.scored]))

    @cached_property
    def count(self) -> int:
        return int(self.number.max(initial=-1)) + 1

    @property
    def count_once(self) -> bool:
        """Whether every patient has one scored entry, and all weigh the same."""
        return self.tested.weights is None and self.count == len(self.number)

    def typical(self, amounts: np.ndarray) -> float:
        """Return how much of the scored entries' amounts a typical patient holds.

        A group may be one patient's visits or a whole centre. So this runs from a row's amount up to a group's, as
        far as the rows of a group share their outcome.
        """
        if self.tested.units is None:
            return _typical_sum(amounts, self.number)
        of_row = _typical_sum(amounts, self.tested.rows[self.tested.scored])
        return max(of_row, self.likeness * _typical_sum(amounts, self.number))

    @cached_property
    def likeness(self) -> float:
        """How far the rows of a group share their outcome: 1 for a patient's copies, and near 0 for a centre.

        It is the variance of the commonest class's count, over what that would be if no group mixed the classes.
        """
        truth = self.tested.truth[self.tested.scored]
        is_common = truth == np.bincount(truth).argmax()
        if self.tested.units is None or is_common.all():
            return 1.0
        weights = self.tested.weights_of(self.tested.scored)
        gaps = weights * (is_common - np.average(is_common, weights=weights))
        unmixed = np.square(np.bincount(self.number, np.abs(gaps))).sum()
        return float(np.square(np.bincount(self.number, gaps)).sum() / unmixed)


def without_gaps(numbers: np.ndarray) -> np.ndarray:
    """Return the numbers' ranks among those that occur, from 0."""
    return (np.cumsum(np.bincount(numbers) > 0) - 1)[numbers]


def _typical_sum(amounts: np.ndarray, owner: np.ndarray) -> float:
    """Return the mean of the owners' summed amounts, in which each owner counts by that sum."""
    return float(np.square(np.bincount(owner, amounts)).sum() / amounts.sum())
