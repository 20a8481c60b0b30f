"""Opening a table with the choices that users most often make about it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits, edit_spec
from workbench.data.options import ReadOptions
from workbench.data.reading import from_frame, read_table
from workbench.data.schema import Role


def open_table(
    table: str | Path | pd.DataFrame,
    target: str | None = None,
    *,
    ignore: Sequence[str] = (),
    group: str | None = None,
    positive: str | None = None,
    time: str | None = None,
    inputs: Sequence[str] = (),
    edits: Sequence[str] = (),
    options: ReadOptions | None = None,
) -> Dataset:
    """Read a file or take a data frame. Whatever is not given is guessed.

    The columns in `inputs` are used even if a guess would leave them out.
    """
    if isinstance(table, pd.DataFrame):
        data = from_frame(table, "table")
    else:
        data = read_table(table, options or ReadOptions())
    roles = [(target, Role.TARGET), (group, Role.GROUP), (time, Role.TIME)]
    roles += [(name, Role.IGNORED) for name in ignore]
    roles += [(name, Role.INPUT) for name in inputs]
    # Roles go first, as edits may depend on them, unless they name a column that an edit has yet to rename.
    before_edits: list[str] = []
    after_edits: list[str] = []
    for name, role in roles:
        if name:
            stage = before_edits if name in data.schema else after_edits
            stage.append(edit_spec("role", column=name, role=role))
    if positive is not None:
        after_edits.append(edit_spec("positive", label=positive))
    return apply_edits(data, *before_edits, *edits, *after_edits)
