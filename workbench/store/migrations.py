"""Each function turns the stored fields of one version of a record into those of the next."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, Severity, note
from workbench.registry.records import State


def read_percent_as_fraction(predictor: State) -> State:
    """Keep reading a workbook's 40% as 0.4, which is how a model of version 1 learned it."""
    return predictor | {"options": replace(predictor["options"], percent="fraction")}


# Version 1 stored notices as plain strings. What was said on reading a table may quote its cells.


def withhold_table_notices(table: State) -> State:
    """Give a table's notices no shareable wording."""
    return table | {"notices": tuple(Notice(text) for text in table["notices"])}


def share_model_notices(model: State) -> State:
    """Make each notice of a model its own shareable wording."""
    return model | {"notices": tuple(note(text) for text in model["notices"])}


def word_run_notices(run: State) -> State:
    """Make each notice of a run its own shareable wording, unless it repeats a notice of the run's tables."""
    tables = [run["data"], run.get("tested_data")]
    return run | {"notices": _as_notices(run["notices"], tables)}


def word_compared_table_notices(table: State) -> State:
    """Do as for a run, and withhold why a file could not be read, since that may quote a line or a folder."""
    error = table["error"]
    if error and table["data"] is None:
        error = Notice(error, severity=Severity.FAILURE)
    elif error:
        (notice,) = _as_notices([error], [table["data"]])
        error = Notice(error, notice.shareable, severity=Severity.FAILURE)
    return word_run_notices(table) | {"error": error}


def word_comparison_remarks(comparison: State) -> State:
    """Do as for a run, with the notices of all the compared tables."""
    tables = [table.data for table in comparison["tables"]]
    return comparison | {"remarks": _as_notices(comparison["remarks"], tables)}


def share_imported_notices(imported: State) -> State:
    """Make each notice of imported scores its own shareable wording, since they hold no patients."""
    notes = imported["frame"].attrs
    if "notices" in notes:
        notes["notices"] = [note(text) for text in notes["notices"]]
    return imported


def _as_notices(texts: Iterable[str], tables: Sequence[Dataset | None]) -> tuple[Notice, ...]:
    may_quote_cells = tuple(notice for table in tables if table is not None for notice in table.notices)
    return tuple(Notice(text) if text.endswith(may_quote_cells) else note(text) for text in texts)
