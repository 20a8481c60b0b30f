"""Who was studied: the flow of rows, and their characteristics by class."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits, resolve
from workbench.data.edits.rows import EDITS as ROW_EDITS
from workbench.data.matrix import is_known, numbers
from workbench.data.privacy import FEWEST_ROWS, edit_words, is_few, names_rows
from workbench.data.schema import Column, Kind
from workbench.data.yes_no import is_yes_no
from workbench.display.table import UNDEFINED, Table
from workbench.document.blocks import INDENT
from workbench.outcomes.kinds import outcome_of
from workbench.wording import count, quoted

MOST_INPUTS = 40
MOST_LABELS = 10
MOST_CLASSES = 12


def selects_rows(edit: str) -> bool:
    return resolve(edit)[0] in ROW_EDITS


def flow_table(name: str, data: Dataset, *, is_private: bool, is_used_whole: bool) -> Table:
    """Return how many rows are left after each selection. A table `is_used_whole` by a run that needs no outcome."""
    as_read, *after_edits = _sizes(data)
    edits = [edit_words(data, edit, is_private=is_private) for edit in data.edits if selects_rows(edit)]
    stages = [("As read", as_read), *zip(edits, after_edits, strict=True)]
    if target := data.schema.target:
        stages.append(
            (f"No value for '{target.name}'", int(is_known(outcome_of(data).encode(data, inputs=[]).y).sum()))
        )
        if data.schema.weight:
            stages.append(("Weight of 0", int(_analysed(data).sum())))
    analysed = stages[-1][1]
    stages.append(("Analysed", analysed))

    labels, sizes = zip(*stages, strict=True)
    remaining = pd.Series(sizes, dtype="Int64")
    removed = remaining.shift() - remaining
    frame = pd.DataFrame({"Stage": labels, "Rows removed": removed[:-1], "Rows remaining": remaining})
    notes = [
        f"The rows have {count(data.frame[group.name].nunique(), 'distinct value')} of '{group.name}'."
        for group in data.schema.groups
    ]
    if is_used_whole and analysed != len(data):
        notes.append(f"Clustering and describing need no outcome, and use all {len(data):,} rows.")
    return Table(f"Flow of rows in {name}", frame, " ".join(notes), gap="")


def characteristics_table(name: str, data: Dataset, *, is_private: bool) -> Table:
    """Return the inputs summed up over all analysed rows, and over those of each of the target's labels."""
    target = data.schema.target
    inputs = data.schema.inputs
    title = f"Patient characteristics in {name}"
    notes = ["A label's percentage is of the known values. IQR: the first and third quartiles."]
    analysed = _analysed(data)
    if is_private and is_few(int(analysed.sum())):
        sizes = pd.DataFrame({"Characteristic": ["Rows"], "All": [int(analysed.sum())]})
        return Table(title, sizes, f"Under {FEWEST_ROWS} rows are not described.")
    groups = [("All", analysed)]
    described = inputs[:MOST_INPUTS]
    if target and target.labels:
        title += f", by {target.name}"
        codes = data.codes(target.name)
        classes = [(label, analysed & (codes == code)) for code, label in enumerate(target.labels)]
        present = [(label, rows) for label, rows in classes if rows.any()]
        shown = [(label, rows) for label, rows in present if not is_private or rows.sum() >= FEWEST_ROWS]
        shown = shown[:MOST_CLASSES]
        groups += shown
        if hidden := len(present) - len(shown):
            notes.append(
                f"Counted only under All: {count(hidden, 'class', 'classes')}, too small or too many."
            )
    elif target:  # it heads no columns, so it gets lines of its own
        described = [target, *described]

    if any(is_yes_no(column, data.frame[column.name]) for column in described):
        notes.append("A column of 0 and 1 gives the rows with 1.")
    if group_names := [group.name for group in data.schema.groups]:
        notes.append(f"Rows are counted, and one value of {quoted(group_names)} may have several.")
    if len(inputs) > MOST_INPUTS:
        notes.append(f"The first {MOST_INPUTS} of {len(inputs):,} inputs.")
    masks = [rows for _, rows in groups]
    lines = [line for column in described for line in _lines(data, column, masks, is_private=is_private)]
    header = ["Characteristic", *(f"{label} (n\xa0=\xa0{rows.sum():,})" for label, rows in groups)]
    return Table(title, pd.DataFrame(lines, columns=header), " ".join(notes))


def overview_table(tables: dict[str, Dataset]) -> Table:
    """Return a line for each of many tables."""
    lines = []
    for name, data in tables.items():
        inputs = data.frame[[column.name for column in data.schema.inputs]]
        lines.append(
            {
                "Table": name,
                "Rows read": len(data.as_read),
                "Rows analysed": int(_analysed(data).sum()),
                "Inputs": len(data.schema.inputs),
                "Classes": sum(rows > 0 for rows in data.class_counts.values()) or None,
                "Outcome": data.schema.target and data.schema.target.name,
                "Positive class": data.positive,
                "Missing": float(inputs.isna().to_numpy().mean()),
            }
        )
    frame = pd.DataFrame(lines).astype({"Classes": "Int64"})
    return Table("The tables", frame, "Missing is the share of the inputs' cells.", number_format=".1%")


def _analysed(data: Dataset) -> np.ndarray:
    """Return whether each row has an outcome and a weight above 0. Without a target, all rows count."""
    if data.schema.target is None:
        return np.ones(len(data), bool)
    table = outcome_of(data).encode(data, inputs=[])
    return is_known(table.y) if table.weights is None else is_known(table.y) & (table.weights != 0)


def _sizes(data: Dataset) -> list[int | None]:
    """Return the rows as read and after each row edit. A table keeps only the last, so the edits are replayed."""
    replayed = data.as_read
    sizes: list[int | None] = [len(replayed)]
    if not any(map(selects_rows, data.edits)):
        return sizes
    for edit in data.edits:
        replayed = apply_edits(replayed, edit)
        if selects_rows(edit):
            sizes.append(len(replayed))
    if len(replayed) != len(data):  # an earlier release made the edits, by rules of its own
        unknown = [None] * (len(sizes) - 2)
        sizes[1:] = [*unknown, len(data)]
    return sizes


def _lines(
    data: Dataset, column: Column, masks: list[np.ndarray], *, is_private: bool
) -> Iterator[list[str]]:
    """Yield the lines of one column, with a cell for the rows of each mask. The first mask holds all rows."""
    name = column.name
    values = numbers(data, column)
    if column.kind is Kind.DATE:
        values = data.frame[name].dt.year.to_numpy(float)
        name = f"{name} (year)"
    gaps = np.isnan(values)
    groups = [values[mask & ~gaps] for mask in masks]
    if is_yes_no(column, data.frame[column.name]):
        yield [f"{name}, n (%)", *(_share(answers == 1) for answers in groups)]
    elif column.kind is not Kind.NOMINAL:
        digits = _decimals(groups[0])
        groups = [group[:0] if is_private and len(group) < FEWEST_ROWS else group for group in groups]
        yield [f"{name}, mean (SD)", *(_mean(group, digits) for group in groups)]
        yield [f"{INDENT}median [IQR]", *(_median(group, digits) for group in groups)]
    elif is_private and names_rows(data, column):
        yield [f"{name}, distinct labels", *(f"{len(np.unique(group)):,}" for group in groups)]
    else:
        yield from _label_lines(column, groups)
    if gaps[masks[0]].any():
        yield [f"{INDENT}missing, n (%)", *(_share(gaps[mask]) for mask in masks)]


def _label_lines(column: Column, groups: list[np.ndarray]) -> Iterator[list[str]]:
    """Yield a line for each of the commonest labels, in their own order, and one for the rest."""
    yield [f"{column.name}, n (%)", *("" for _ in groups)]
    counts = np.bincount(groups[0].astype(np.intp), minlength=len(column.labels))
    present = int(np.count_nonzero(counts))
    commonest = np.argsort(-counts, kind="stable")[: min(MOST_LABELS, present)]
    for code in np.sort(commonest):
        yield [INDENT + column.labels[code], *(_share(codes == code) for codes in groups)]
    if others := present - len(commonest):
        yield [INDENT + count(others, "other"), *(_share(~np.isin(codes, commonest)) for codes in groups)]


def _decimals(values: np.ndarray) -> int:
    """Return enough decimals to show two digits of the spread. They are the same across a line."""
    spread = values.std() if len(values) else 0
    if not 0 < spread < np.inf:
        return 1
    fewest = 1 if spread < 100 else 0
    return int(np.clip(1 - np.floor(np.log10(spread)), fewest, 8))


def _mean(values: np.ndarray, digits: int) -> str:
    if len(values) < 2:
        return f"{values[0]:z.{digits}f}" if len(values) else UNDEFINED
    return f"{values.mean():z.{digits}f} ({values.std(ddof=1):.{digits}f})"


def _median(values: np.ndarray, digits: int) -> str:
    if not len(values):
        return UNDEFINED
    median, low, high = (f"{value:z.{digits}f}" for value in np.percentile(values, [50, 25, 75]))
    return f"{median} [{low}, {high}]"


def _share(hits: np.ndarray) -> str:
    return f"{hits.sum():,} ({100 * hits.mean():.1f})" if len(hits) else UNDEFINED
