"""Things about a table that its user should know before trusting a score."""

import numpy as np

from workbench.data.copies import copied_rows
from workbench.data.dataset import Dataset
from workbench.data.edits.rows import duplicated
from workbench.data.identifiers import counts_rows
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.schema import Role
from workbench.wording import count, quoted

RARE_CLASS = 10
ROWS_CHECKED = 5_000


def table_notices(data: Dataset, matrix: Matrix) -> list[str]:
    notices = []
    if data.schema.target is None:
        notices.append("No column looks like an outcome. To classify, choose the target.")
    elif (target := data.schema.target.name) != data.schema.having(Role.INPUT, Role.TARGET)[
        -1
    ].name and not data.edits:
        notices.append(f"'{target}' was taken as the target, though it is not the last column.")
    if repeats := int(duplicated(data).sum()):
        notices.append(f"The table has {count(repeats, 'duplicate row')}, alike in every input and in class.")

    low, high = np.fmin.reduce(matrix.X, axis=0), np.fmax.reduce(matrix.X, axis=0)
    names = np.array([feature.name for feature in matrix.features])
    near_unique = [c.name for c in data.schema.inputs if len(data) >= 20 and len(c.labels) > len(data) / 2]
    listed = {
        "No values at all": names[np.isnan(low)],
        "The same value in every row, so nothing to learn from": names[low == high],
        "Taken as an id, not as an input": [column.name for column in data.schema.having(Role.ID)],
        "Dates, free text and ignored columns are not inputs": [
            c.name for c in data.schema.having(Role.IGNORED)
        ],
        "Most rows have a label of their own, as in an id": near_unique,
        f"Rare classes, with under {RARE_CLASS} rows": [
            label for label, rows in data.class_counts.items() if 0 < rows < RARE_CLASS
        ],
        "Declared classes with no rows": [label for label, rows in data.class_counts.items() if not rows],
    }
    return notices + [f"{finding}: {quoted(found)}." for finding, found in listed.items() if len(found)]


def leak_notices(data: Dataset, matrix: Matrix) -> list[str]:
    """What bears on whether a score can be believed."""
    notices = giveaway_notices(matrix)
    notices += [
        f"'{group.name}' is a group, with {count(data.frame[group.name].nunique(), 'value')} in "
        f"{count(len(data), 'row')}: rows that share a value stay in one fold."
        for group in data.schema.groups
    ]
    sizes = {rows for rows in data.class_counts.values() if rows}
    last_run = len(matrix) - 1 - np.flatnonzero(np.append(True, np.diff(matrix.y) != 0))[-1]
    if len(sizes) == 1 and not data.edits and 30 <= last_run < max(sizes) - 5:
        notices.append(
            "The classes are exactly even and the last rows are all of one class, as when SMOTE has been applied "
            "to a file. If so, no score on it can be trusted: open the original, and add the SMOTE step here."
        )
    return notices


def giveaway_notices(matrix: Matrix) -> list[str]:
    """Name the columns that, each alone, predict the class almost without error."""
    known = np.flatnonzero(matrix.y >= 0)
    rows = np.random.default_rng(0).permutation(known)[:ROWS_CHECKED]
    y = matrix.y[rows]
    if len(y) < 20 or (guessing_errors := len(y) - np.bincount(y).max()) < 5:
        return []
    # Sorted by such a column, the rows fall into a few runs of one class each. Ties stay in random order.
    by_value = y[np.argsort(matrix.X[rows].T, axis=1, kind="stable")]
    changes = (by_value[:, 1:] != by_value[:, :-1]).sum(axis=1)
    runs = np.maximum([len(feature.labels) for feature in matrix.features], len(np.unique(y)))
    telling = (changes - runs <= 0.05 * guessing_errors) & (runs <= guessing_errors / 2)
    return [
        f"'{matrix.features[column].name}' alone gives the class away. If it is not known before the "
        "outcome, set its role to ignored."
        for column in np.flatnonzero(telling)[:10]
    ]


def shared_rows_notices(data: Dataset, test: Dataset) -> list[str]:
    """Whether a test table has patients, or rows, that the training table has too."""
    for column in data.schema.having(Role.GROUP, Role.ID):
        ours = data.frame[column.name]
        if (
            column.name in test.schema
            and not counts_rows(ours)
            and (seen := test.frame[column.name].dropna().isin(ours).sum())
        ):
            return [
                f"These scores are optimistic: in {count(seen, 'test row')}, '{column.name}' names a patient who is "
                "in the training data too."
            ]
    train, new = to_matrix(data), to_matrix(test, data.schema.inputs)
    patterns = copied_rows(
        Matrix(np.vstack([train.X, new.X]), train.features, np.append(train.y, new.y), train.classes)
    )
    if patterns is not None and (seen := np.isin(patterns[len(train) :], patterns[: len(train)]).sum()):
        return [
            f"These scores are optimistic: the training data has exact copies of {count(seen, 'test row')}."
        ]
    return []
