"""How much of the evidence on classes one patient holds."""

from functools import cached_property

import numpy as np

from workbench.evaluation.patients import Patients


class ClassPatients(Patients):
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


def _typical_sum(amounts: np.ndarray, owner: np.ndarray) -> float:
    """Return the mean of the owners' summed amounts, in which each owner counts by that sum."""
    return float(np.square(np.bincount(owner, amounts)).sum() / amounts.sum())
