"""Keeping what a model learned from a rare label, and so from a few patients, out of a private report."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from workbench.data.privacy import FEWEST_ROWS
from workbench.data.schema import Column
from workbench.display.table import Table
from workbench.registry import TableView
from workbench.wording import quoted


def speaks_of(table: Table, inputs: Sequence[Column]) -> bool:
    """Return whether a heading or a cell of the table is about one of the inputs."""
    texts = [*table.frame.columns, *table.frame.to_numpy().flat]
    return any(_is_about(text, column) for text in texts for column in inputs)


def without_lines_on(view: TableView, inputs: Sequence[Column]) -> TableView:
    """Return a model's table without the lines on these inputs.

    All of an input's lines go, since its other labels may be set against the rare one.
    """
    lines = list(zip(*view.columns.values(), strict=True))
    is_about = np.array(
        [[any(_is_about(cell, column) for cell in line) for column in inputs] for line in lines], bool
    )
    if not is_about.any():
        return view
    kept = [line for line, marks in zip(lines, is_about, strict=True) if not marks.any()]
    columns = {heading: [line[position] for line in kept] for position, heading in enumerate(view.columns)}
    names = quoted([column.name for column in compress(inputs, map(any, is_about.T))])
    note = f"{view.note} Not shown, for a label that under {FEWEST_ROWS} rows have: {names}."
    return replace(view, columns=columns, note=note.strip())


def _is_about(cell: object, column: Column) -> bool:
    """Return whether the cell is the input's name, or holds that name and one of its labels or a number."""
    if not isinstance(cell, str) or column.name not in cell:
        return False
    if cell == column.name:
        return True
    values = "|".join([*map(re.escape, column.labels), r"\d"])
    return re.search(rf"(?<!\w){re.escape(column.name)}\W.*({values})", cell) is not None
