"""The part of a table that a model can learn from."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.data.copies import copied_rows
from workbench.data.dataset import Dataset
from workbench.data.groups import joined
from workbench.data.matrix import Matrix, is_known
from workbench.data.notices import Notice, note
from workbench.data.schema import Column
from workbench.errors import Refusal
from workbench.evaluation.outcome import Outcome
from workbench.wording import count, quoted


@dataclass(frozen=True, eq=False)
class Cohort:
    outcome: Outcome
    matrix: Matrix
    rows: np.ndarray
    """The matrix's rows as positions in the table."""
    inputs: list[Column]
    notices: list[Notice]
    weights: np.ndarray | None = None
    """The rows' weights as the table gives them, which the scores use. The matrix's may be scaled up."""

    @classmethod
    def of(cls, data: Dataset, outcome: Outcome) -> "Cohort":
        """Return the rows that have an outcome and a weight above 0, and the inputs that have values."""
        matrix = outcome.encode(data)
        rows, row_notices = _usable_rows(data, matrix)
        if len(rows) < len(matrix):
            matrix = matrix.take(rows)
        notices = outcome.check_table(data, matrix) + row_notices

        weights = matrix.weights
        if weights is not None and weights.mean() < 1:
            # Algorithms count weights as rows. Weights that add up to 1 must not make the table look empty.
            matrix = replace(matrix, weights=weights / weights.mean())

        matrix, inputs, column_notices = without_empty_columns(data, matrix)
        notices += column_notices
        copies = copied_rows(matrix, outcome.as_classes(matrix).y)
        if copies is not None:
            repeated = count(len(copies) - copies.max() - 1, "repeated row")
            notices.append(
                note(f"The table has {repeated}, too exact to be chance. Folds keep copies together.")
            )
        matrix = replace(matrix, groups=joined(matrix.groups, copies))
        return cls(outcome, matrix, rows, inputs, notices, weights)


def _usable_rows(data: Dataset, matrix: Matrix) -> tuple[np.ndarray, list[Notice]]:
    assert data.schema.target is not None
    usable = is_known(matrix.y)
    remarks = []
    if not usable.all():
        unknown = count((~usable).sum(), "row")
        remarks.append(f"{unknown} with no value for '{data.schema.target.name}' took no part.")
    if matrix.weights is not None:
        remarks.append("Rows count by their weights, in training and in every score.")
        weightless = usable & (matrix.weights == 0)
        if weightless.any():
            remarks.append(f"{count(weightless.sum(), 'row')} with weight 0 took no part.")
            usable &= ~weightless
    return np.flatnonzero(usable), list(map(note, remarks))


def without_empty_columns(data: Dataset, matrix: Matrix) -> tuple[Matrix, list[Column], list[Notice]]:
    """Return the matrix without the inputs that have no values, the inputs that are left, and a notice."""
    inputs = data.schema.inputs
    notices = []
    is_empty = np.isnan(matrix.X).all(axis=0)
    if is_empty.any():
        names = [inputs[position].name for position in np.flatnonzero(is_empty)]
        notices.append(note(f"The column {quoted(names)} has no values and was left out."))
        kept = np.flatnonzero(~is_empty)
        inputs = [inputs[position] for position in kept]
        features = tuple(matrix.features[position] for position in kept)
        matrix = replace(matrix, X=matrix.X.take(kept, axis=1), features=features)
    if not inputs:
        raise Refusal(f"'{data.name}' has no input column with values. Give a column the role input.")
    return matrix, inputs, notices
