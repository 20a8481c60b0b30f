"""Things about a table that its user should know before trusting a score."""

from collections.abc import Collection

import numpy as np

from workbench.analyses.overlap import copies_of_training_rows, rows_of_known_patients
from workbench.analyses.question import question_notices
from workbench.data.dataset import Dataset
from workbench.data.edits.rows import duplicated
from workbench.data.guessing.afterwards import gives_class_away
from workbench.data.guessing.restated_number import near_copies
from workbench.data.guessing.sample import SampledRows, sample_size
from workbench.data.matrix import Matrix
from workbench.data.notices import Fix, Notice, answered, doubt, note
from workbench.data.schema import Kind, Role
from workbench.outcomes.kinds import outcome_of
from workbench.wording import count, quoted

RARE_CLASS = 10
ROWS_CHECKED = 5_000
MOST_NAMED = 10
IGNORE_IT = "If it is not known before the outcome, set its role to ignored."


def table_notices(data: Dataset, matrix: Matrix) -> list[Notice]:
    """Return remarks on the target, on duplicate rows, and on columns and classes that tell little."""
    notices = []
    target = data.schema.target
    if target is None:
        notices.append(note("No column looks like an outcome. To classify, choose the target."))
    elif target.reason and not target.chosen:
        notices.append(note(f"'{target.name}' was taken as the target: it {target.reason}."))
    if repeats := int(duplicated(data).sum()):
        finding = f"The table has {count(repeats, 'duplicate row')}, alike in every column."
        notices.append(Notice(finding, finding, (Fix("Drop them", "drop-duplicates"),)))

    lowest = np.fmin.reduce(matrix.X, axis=0)
    highest = np.fmax.reduce(matrix.X, axis=0)
    names = np.array([feature.name for feature in matrix.features])
    schema = data.schema
    findings = {
        "No values at all": names[np.isnan(lowest)],
        "The same value in every row, so nothing to learn from": names[lowest == highest],
        "Taken as an id, not as an input": [column.name for column in schema.columns_with_role(Role.ID)],
        "Dates, free text and ignored columns are not inputs": [
            column.name for column in schema.columns_with_role(Role.IGNORED) if not column.reason
        ],
        "Most rows have a label of their own, as in an id": [
            column.name for column in schema.inputs if len(data) >= 20 and len(column.labels) > len(data) / 2
        ],
        f"Rare classes, with under {RARE_CLASS} rows": [
            label for label, rows in data.class_counts.items() if 0 < rows < RARE_CLASS
        ],
        "Declared classes with no rows": [label for label, rows in data.class_counts.items() if not rows],
    }
    return notices + [
        note(f"{finding}: {quoted(found)}.") for finding, found in findings.items() if len(found)
    ]


def leak_notices(data: Dataset, matrix: Matrix) -> list[Notice]:
    """Return what bears on whether a score can be believed. The matrix's `y` holds classes."""
    put_back = [column.name for column in data.schema.inputs if column.reason]
    copies = [name for name in _near_copies_of_outcome(data) if name not in put_back]
    notices = [
        doubt(f"'{name}' is nearly a copy of the outcome. {IGNORE_IT}") for name in copies[:MOST_NAMED]
    ]
    notices += giveaway_notices(matrix, [*put_back, *copies]) + question_notices(data)
    for group in data.schema.groups:
        sizes = f"{count(data.frame[group.name].nunique(), 'value')} in {count(len(data), 'row')}"
        notices.append(
            answered(f"'{group.name}' is a group, with {sizes}: rows that share a value stay in one fold.")
        )
    if _seems_oversampled(data, matrix):
        notices.append(
            doubt(
                "The classes are exactly even and the last rows are all of one class, as when SMOTE has been "
                "applied to a file. If so, no score on it can be trusted: open the original, and add the SMOTE "
                "step here."
            )
        )
    return notices


def _near_copies_of_outcome(data: Dataset) -> list[str]:
    """Return the numeric inputs that follow a measurement of the outcome almost without error."""
    measurements = outcome_of(data).measurements if data.schema.target else ()
    inputs = [column for column in data.schema.inputs if column.kind is Kind.NUMERIC]
    copies = []
    for measurement in measurements:
        y = data.frame[measurement].to_numpy(float)
        rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(y)))[: sample_size(len(inputs))]
        copies += near_copies(SampledRows.of_table(data, inputs, rows), y[rows])
    return copies


def _seems_oversampled(data: Dataset, matrix: Matrix) -> bool:
    sizes = {rows for rows in data.class_counts.values() if rows}
    if len(sizes) != 1 or data.edits:
        return False
    starts_of_runs = np.flatnonzero(np.append(True, np.diff(matrix.y) != 0))
    last_run = len(matrix) - 1 - starts_of_runs[-1]
    return bool(30 <= last_run < max(sizes) - 5)


def giveaway_notices(matrix: Matrix, named_already: Collection[str] = ()) -> list[Notice]:
    """Name the inputs that, each alone, predict the outcome almost without error.

    Where the evidence is strong such a column is no input. These are the rest, as in a very small table.
    """
    known = np.flatnonzero(matrix.y >= 0)
    rows = np.random.default_rng(0).permutation(known)[:ROWS_CHECKED]
    y = matrix.y[rows]
    if len(y) < 20 or len(y) - np.bincount(y).max() < 5:
        return []
    telling = [
        matrix.features[position].name for position in np.flatnonzero(gives_class_away(matrix.X[rows], y))
    ]
    return [
        doubt(f"'{name}' alone gives the outcome away. {IGNORE_IT}")
        for name in telling[:MOST_NAMED]
        if name not in named_already
    ]


def shared_rows_notices(data: Dataset, test: Dataset) -> list[Notice]:
    """Return a notice if a test table has patients, or rows, that the training table has too."""
    opening = "These scores are optimistic:"
    for column in data.schema.columns_with_role(Role.GROUP, Role.ID):
        if column.name in test.schema and (seen := rows_of_known_patients(data, test, column.name)):
            finding = f"in {count(seen, 'test row')}, '{column.name}' names a patient who is in the training data too"
            return [doubt(f"{opening} {finding}.")]
    if seen := copies_of_training_rows(data, test):
        return [doubt(f"{opening} the training data has exact copies of {count(seen, 'test row')}.")]
    return []
