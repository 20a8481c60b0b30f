"""Which rows a run predicts, and what their true outcomes are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.data.matrix import Matrix, is_known
from workbench.evaluation.folds import rows_by_value


@dataclass(frozen=True, eq=False)
class TestedRows:
    """The rows that were predicted. An entry is one row in one repeat. All models of a run share them."""

    __test__ = False  # its name is no sign of a test

    rows: np.ndarray
    """Each entry's position in the table."""
    fold: np.ndarray
    """Folds are numbered on through the repeats."""
    repeat: np.ndarray
    truth: np.ndarray
    """The outcome, as a matrix's `y` holds it. An entry whose outcome is unknown is predicted but not scored."""
    units: np.ndarray | None = None
    """The patient of each entry, where several rows may be one patient's. Otherwise each row is one."""
    ranked: bool = True
    """Whether folds are large enough to rank their rows. Rows that are tested one at a time are not."""
    weights: np.ndarray | None = None
    """The weight of each entry in every score, if the table has row weights."""
    chosen: np.ndarray | None = None
    """Whether each entry is in the subgroup, if only a subgroup is scored."""

    @classmethod
    def all_of(cls, table: Matrix) -> "TestedRows":
        """Return every row of a table of new patients, as one fold."""
        zeros = np.zeros(len(table), np.intp)
        weights = unless_all_ones(table.weights)
        return cls(np.arange(len(table)), zeros, zeros, table.y, table.groups, weights=weights)

    @cached_property
    def scored(self) -> np.ndarray:
        """The positions of the entries that count in the scores."""
        counts = is_known(self.truth)
        if self.weights is not None:
            counts &= self.weights > 0
        if self.chosen is not None:
            counts &= self.chosen
        return np.flatnonzero(counts)

    @cached_property
    def folds(self) -> list[np.ndarray]:
        """The scored entries of each fold."""
        return self.scored_by(self.fold)

    def scored_by(self, numbers: np.ndarray) -> list[np.ndarray]:
        """Return the scored entries that share each of these numbers, of which every entry has one."""
        return [self.scored[positions] for positions in rows_by_value(numbers[self.scored]) if len(positions)]

    def weights_of(self, entries: np.ndarray) -> np.ndarray:
        """Return the weights of these entries, which are 1 in a table without weights."""
        return np.ones(len(entries)) if self.weights is None else self.weights[entries]

    def row_count(self, entries: np.ndarray | slice = slice(None)) -> int:
        """Return how many different rows the entries are."""
        # `np.unique` would hold the GIL for long on many rows.
        return int(np.count_nonzero(np.bincount(self.rows[entries])))


def unless_all_ones(weights: np.ndarray | None) -> np.ndarray | None:
    """Return the weights, or `None` if all are 1, as in a test file that lacks the training table's weights."""
    if weights is None or (weights == 1).all():
        return None
    return weights
