"""Each function turns the stored fields of one version of a record into those of the next."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, Severity, failure, note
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
    """Do as for a run, and also for the reason why the table was left out.

    That reason gets no shareable wording if it may quote a cell, a line or a folder.
    """
    error = table["error"]
    if error is not None:
        was_unread = table["data"] is None
        if was_unread or _repeats_notice_of([table["data"]], error):
            error = Notice(error, severity=Severity.FAILURE)
        else:
            error = failure(error)
    return word_run_notices(table) | {"error": error}


def word_comparison_remarks(comparison: State) -> State:
    """Do as for a run, with the notices of all the compared tables."""
    tables = [table.data for table in comparison["tables"]]
    return comparison | {"remarks": _as_notices(comparison["remarks"], tables)}


def _as_notices(texts: Iterable[str], tables: Sequence[Dataset | None]) -> tuple[Notice, ...]:
    return tuple(Notice(text) if _repeats_notice_of(tables, text) else note(text) for text in texts)


def _repeats_notice_of(tables: Sequence[Dataset | None], text: str) -> bool:
    """Return whether the text is one of the tables' own notices, or ends in one."""
    return any(text.endswith(table.notices) for table in tables if table is not None)
