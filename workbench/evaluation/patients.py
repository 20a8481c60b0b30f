"""Which scored entries are one piece of evidence: a row with its repeats, or a group with all its rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from workbench.evaluation.tested import TestedRows


@dataclass(frozen=True, eq=False)
class Patients:
    tested: TestedRows
    number: np.ndarray
    """The patient of each scored entry, numbered from 0 without gaps."""

    @classmethod
    def of(cls, tested: TestedRows) -> Self:
        """Return the patients, of whom each group is one."""
        if tested.units is None:
            return cls.by_row(tested)
        return cls(tested, without_gaps(tested.units[tested.scored]))

    @classmethod
    def by_row(cls, tested: TestedRows) -> Self:
        """Return the patients as if each row were one."""
        return cls(tested, without_gaps(tested.rows[tested.scored]))

    @cached_property
    def count(self) -> int:
        return int(self.number.max(initial=-1)) + 1

    @property
    def count_once(self) -> bool:
        """Whether every patient has one scored entry, and all weigh the same."""
        return self.tested.weights is None and self.count == len(self.number)


def without_gaps(numbers: np.ndarray) -> np.ndarray:
    """Return the numbers' ranks among those that occur, from 0."""
    return (np.cumsum(np.bincount(numbers) > 0) - 1)[numbers]
