"""The part of a table that a classifier can learn from."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.data.copies import copied_rows
from workbench.data.dataset import Dataset
from workbench.data.edits.columns import MOST_CLASSES
from workbench.data.groups import joined
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.schema import Column
from workbench.errors import Refusal
from workbench.wording import count, quoted


@dataclass(frozen=True, eq=False)
class Cohort:
    matrix: Matrix
    rows: np.ndarray
    """The matrix's rows as positions in the table."""
    inputs: list[Column]
    notices: list[str]
    weights: np.ndarray | None = None
    """The rows' weights as the table gives them, which the scores use. The matrix's may be scaled up."""


def cohort_of(data: Dataset) -> Cohort:
    target, notices = data.schema.target, []
    if target is None:
        raise Refusal(f"'{data.name}' has no target. Choose the column that holds the outcome.")
    if len(present := [label for label, rows in data.class_counts.items() if rows]) < 2:
        found = f"only the class {quoted(present)}" if present else "no values"
        raise Refusal(f"The target '{target.name}' has {found}. Classifying needs two classes or more.")
    if len(target.labels) > MOST_CLASSES:  # a file can name its own target
        raise Refusal(
            f"'{target.name}' has {len(target.labels):,} labels, and the limit is {MOST_CLASSES:,} classes."
        )
    if unused := [label for label, rows in data.class_counts.items() if not rows]:
        notices.append(f"No row has the declared class {quoted(unused)}, so it is never predicted.")

    matrix = to_matrix(data)
    usable = matrix.y >= 0
    if not usable.all():
        notices.append(f"{count((~usable).sum(), 'row')} with no value for '{target.name}' took no part.")
    if matrix.weights is not None:
        notices.append("Rows count by their weights, in training and in every score.")
        if (weightless := usable & (matrix.weights == 0)).any():
            notices.append(f"{count(weightless.sum(), 'row')} with weight 0 took no part.")
            usable &= ~weightless
        if len(np.unique(matrix.y[usable])) < 2:
            raise Refusal("Fewer than two classes have rows with a weight above 0.")
    rows = np.flatnonzero(usable)
    if not usable.all():
        matrix = matrix.take(rows)
    weights = matrix.weights
    if weights is not None and weights.mean() < 1:
        # Algorithms count weights as rows. Weights that add up to 1 must not make the table look empty.
        matrix = replace(matrix, weights=weights / weights.mean())

    matrix, inputs, empty = without_empty_columns(data, matrix)
    notices += empty
    if (copies := copied_rows(matrix)) is not None:
        notices.append(
            f"The table has {count(len(copies) - copies.max() - 1, 'repeated row')}, too exact to be chance. "
            "Folds keep copies together."
        )
    return Cohort(replace(matrix, groups=joined(matrix.groups, copies)), rows, inputs, notices, weights)


def without_empty_columns(data: Dataset, matrix: Matrix) -> tuple[Matrix, list[Column], list[str]]:
    """The matrix without the inputs that have no values, the inputs that are left, and a notice."""
    inputs, notices = data.schema.inputs, []
    if (empty := np.isnan(matrix.X).all(axis=0)).any():
        names = [column.name for column, is_empty in zip(inputs, empty, strict=True) if is_empty]
        notices.append(f"The column {quoted(names)} has no values and was left out.")
        kept = np.flatnonzero(~empty)
        inputs = [inputs[position] for position in kept]
        features = tuple(matrix.features[position] for position in kept)
        matrix = replace(matrix, X=matrix.X.take(kept, axis=1), features=features)
    if not inputs:
        raise Refusal(f"'{data.name}' has no input column with values. Give a column the role input.")
    return matrix, inputs, notices
