"""Which rows of a cohort are tested in which fold."""

from dataclasses import dataclass

import numpy as np

from workbench.data.notices import Notice
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.folds import Split
from workbench.evaluation.tested import TestedRows, unless_all_ones
from workbench.evaluation.validation import Method, Validation


@dataclass(frozen=True, eq=False)
class Plan:
    cohort: Cohort
    validation: Validation
    splits: list[Split]
    """There are none for a test file, whose rows are not the cohort's."""
    notices: list[Notice]

    @classmethod
    def of(cls, cohort: Cohort, validation: Validation, seed: int) -> "Plan":
        splits, notices = validation.splits(cohort.outcome.as_classes(cohort.matrix), seed)
        if validation.method in (Method.K_FOLD, Method.FIVE_BY_TWO):
            folds = sum(split.repeat == 0 for split in splits)
            notices += cohort.outcome.fold_notices(cohort.matrix, folds)
        return cls(cohort, validation, splits, notices)

    def tested(self) -> TestedRows:
        """Return the rows of all the splits, one split after another."""
        cohort = self.cohort
        groups = cohort.matrix.groups
        rows = np.concatenate([split.test for split in self.splits])
        sizes = [len(split.test) for split in self.splits]
        return TestedRows(
            rows=cohort.rows[rows],
            fold=np.repeat(np.arange(len(self.splits)), sizes),
            repeat=np.repeat([split.repeat for split in self.splits], sizes),
            truth=cohort.matrix.y[rows],
            units=None if groups is None else groups[rows],
            ranked=self.validation.method is not Method.LEAVE_ONE_OUT and max(sizes) > 1,
            weights=None if cohort.weights is None else unless_all_ones(cohort.weights[rows]),
        )
