"""Who was studied: the flow of rows, and their characteristics by class."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits, resolve
from workbench.data.edits.rows import EDITS as ROW_EDITS
from workbench.data.matrix import numbers
from workbench.data.privacy import FEWEST_ROWS, edit_words, names_rows
from workbench.data.schema import Column, Kind
from workbench.data.yes_no import is_yes_no
from workbench.display.table import UNDEFINED, Table
from workbench.document.blocks import INDENT
from workbench.wording import count, quoted

MOST_INPUTS = 40
MOST_LABELS = 10
MOST_CLASSES = 12


def selects_rows(edit: str) -> bool:
    return resolve(edit)[0] in ROW_EDITS


def flow_table(name: str, data: Dataset, rows: bool, clustered: bool) -> Table:
    read, *after = _sizes(data)
    edits = [edit_words(data, edit, is_private=not rows) for edit in data.edits if selects_rows(edit)]
    stages = [("As read", read), *zip(edits, after, strict=True)]
    if target := data.schema.target:
        stages.append((f"No value for '{target.name}'", int(data.frame[target.name].count())))
        if data.schema.weight:
            stages.append(("Weight of 0", int(_analysed(data).sum())))
    stages.append(("Analysed", stages[-1][1]))
    labels, left = zip(*stages, strict=True)
    remaining = pd.Series(left, dtype="Int64")
    removed = remaining.shift() - remaining
    frame = pd.DataFrame({"Stage": labels, "Rows removed": removed[:-1], "Rows remaining": remaining})
    notes = [
        f"The rows have {count(data.frame[group.name].nunique(), 'distinct value')} of '{group.name}'."
        for group in data.schema.groups
    ]
    if clustered and left[-1] != len(data):
        notes.append(f"Clustering needs no class, and uses all {len(data):,} rows.")
    return Table(f"Flow of rows in {name}", frame, " ".join(notes), gap="")


def characteristics_table(name: str, data: Dataset, rows: bool) -> Table:
    analysed, target, inputs = _analysed(data), data.schema.target, data.schema.inputs
    groups, notes = (
        [("All", analysed)],
        ["A label's percentage is of the known values. IQR: the first and third quartiles."],
    )
    if target and target.labels:
        codes = data.codes(target.name)
        classes = [(label, analysed & (codes == code)) for code, label in enumerate(target.labels)]
        fewest = 1 if rows else FEWEST_ROWS
        groups += [(label, own) for label, own in classes if own.sum() >= fewest][:MOST_CLASSES]
        if hidden := sum(own.any() for _, own in classes) - len(groups) + 1:
            notes.append(
                f"Counted only under All: {count(hidden, 'class', 'classes')}, too small or too many."
            )
    if any(is_yes_no(column, data.frame[column.name]) for column in inputs[:MOST_INPUTS]):
        notes.append("A column of 0 and 1 gives the rows with 1.")
    if group_names := [group.name for group in data.schema.groups]:
        notes.append(f"Rows are counted, and one value of {quoted(group_names)} may have several.")
    if len(inputs) > MOST_INPUTS:
        notes.append(f"The first {MOST_INPUTS} of {len(inputs):,} inputs.")
    masks = [mask for _, mask in groups]
    described = inputs[:MOST_INPUTS]
    if target and not target.labels:  # it heads no columns, so it gets lines of its own
        described = [target, *described]
    lines = [line for column in described for line in _lines(data, column, masks, rows)]
    header = ["Characteristic", *(f"{label} (n\xa0=\xa0{mask.sum():,})" for label, mask in groups)]
    title = f"Patient characteristics in {name}" + (f", by {target.name}" if target and target.labels else "")
    return Table(title, pd.DataFrame(lines, columns=header), " ".join(notes))


def overview_table(tables: dict[str, Dataset]) -> Table:
    """A line for each of many tables."""
    lines = [
        (
            name,
            len(data.as_read),
            int(_analysed(data).sum()),
            len(data.schema.inputs),
            sum(map(bool, data.class_counts.values())),
            data.schema.target and data.schema.target.name,
            data.positive,
            float(data.frame[[column.name for column in data.schema.inputs]].isna().to_numpy().mean()),
        )
        for name, data in tables.items()
    ]
    header = [
        "Table",
        "Rows read",
        "Rows analysed",
        "Inputs",
        "Classes",
        "Outcome",
        "Positive class",
        "Missing",
    ]
    frame = pd.DataFrame(lines, columns=header)
    return Table("The tables", frame, "Missing is the share of the inputs' cells.", number_format=".1%")


def _analysed(data: Dataset) -> np.ndarray:
    if data.schema.target is None:
        return np.ones(len(data), bool)
    analysed = data.frame[data.schema.target.name].notna()
    if weight := data.schema.weight:
        analysed &= data.frame[weight.name] != 0
    return analysed.to_numpy()


def _sizes(data: Dataset) -> list[int | None]:
    """The rows as read and after each row edit. A table keeps only the last, so the edits are replayed."""
    again = data.as_read
    sizes: list[int | None] = [len(again)]
    for edit in data.edits if any(map(selects_rows, data.edits)) else ():
        again = apply_edits(again, edit)
        if selects_rows(edit):
            sizes.append(len(again))
    if len(sizes) > 1 and len(again) != len(data):  # an earlier release made the edits, by rules of its own
        sizes[1:] = [*[None] * (len(sizes) - 2), len(data)]
    return sizes


def _lines(data: Dataset, column: Column, masks: list[np.ndarray], rows: bool) -> Iterator[list[str]]:
    values, name, blank = numbers(data, column), column.name, [""] * len(masks)
    if column.kind is Kind.DATE:
        values, name = data.frame[name].dt.year.to_numpy(float), f"{name} (year)"
    gaps = np.isnan(values)
    known = [values[mask & ~gaps] for mask in masks]
    if is_yes_no(column, data.frame[column.name]):
        yield [f"{name}, n (%)", *(_share(answers == 1) for answers in known)]
    elif column.kind is not Kind.NOMINAL:
        digits = _decimals(known[0])
        known = [own if rows or len(own) >= FEWEST_ROWS else own[:0] for own in known]
        yield [f"{name}, mean (SD)", *(_mean(own, digits) for own in known)]
        yield [f"{INDENT}median [IQR]", *(_median(own, digits) for own in known)]
    elif names_rows(data, column) and not rows:
        yield [f"{name}, distinct labels", *(f"{len(np.unique(own)):,}" for own in known)]
    else:
        yield [f"{name}, n (%)", *blank]
        counts = np.bincount(known[0].astype(np.intp), minlength=len(column.labels))
        shown = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_LABELS, np.count_nonzero(counts))])
        for code in shown:
            yield [INDENT + column.labels[code], *(_share(own == code) for own in known)]
        if others := np.count_nonzero(counts) - len(shown):
            yield [INDENT + count(int(others), "other"), *(_share(~np.isin(own, shown)) for own in known)]
    if gaps[masks[0]].any():
        yield [f"{INDENT}missing, n (%)", *(_share(gaps[mask]) for mask in masks)]


def _decimals(values: np.ndarray) -> int:
    """Enough to show two digits of the spread, and the same across a line."""
    spread = values.std() if len(values) else 0
    return int(np.clip(1 - np.floor(np.log10(spread)), spread < 100, 8)) if 0 < spread < np.inf else 1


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
