"""Each function turns the stored fields of one version of a record into those of the next."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, Severity, failure, note
from workbench.data.source import Source
from workbench.registry.records import State
from workbench.store.old_edits import keeping_classes


def in_turn(*changes: Callable[[State], State]) -> Callable[[State], State]:
    """Return one migration that makes all these changes."""

    def migrate(state: State) -> State:
        for change in changes:
            state = change(state)
        return state

    return migrate


def read_percent_as_fraction(predictor: State) -> State:
    """Keep reading a workbook's 40% as 0.4, which is how a model of version 1 learned it."""
    return predictor | {"options": replace(predictor["options"], percent="fraction")}


# In version 1 every target held classes. Edits are made again on undoing and on repeating a run.


def keep_table_classes(table: State) -> State:
    if table["unedited"] is None:
        return table
    return table | {"edits": keeping_classes(table["unedited"], table["edits"])}


def keep_run_classes(run: State) -> State:
    request = run["analysis"]
    return run | {"analysis": replace(request, source=_keeping_classes(request.source, run["data"]))}


def keep_compared_classes(comparison: State) -> State:
    request = comparison["analysis"]
    tables = [table.data for table in comparison["tables"]]
    if len(tables) != len(request.sources):
        return comparison
    return comparison | {
        "analysis": replace(request, sources=tuple(map(_keeping_classes, request.sources, tables)))
    }


def _keeping_classes(source: Source, data: Dataset | None) -> Source:
    if data is None:
        return source
    return replace(source, edits=keeping_classes(data.as_read, source.edits))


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
