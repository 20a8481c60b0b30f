"""What a report is made from."""

from dataclasses import dataclass

from workbench.analyses.compare.result import CompareResult, ImportedScores
from workbench.analyses.results import Result
from workbench.data.dataset import Dataset


@dataclass(frozen=True)
class Request:
    rows: bool
    metric: str
    control: str | None
    higher_is_better: bool
    brief: bool = False
    """Whether each run gets only its main results."""


def tables_of(result: Result) -> list[Dataset]:
    """The tables that a run learned from."""
    if isinstance(result, CompareResult):
        return [table.data for table in result.tables if table.data is not None and not table.error]
    return [] if isinstance(result, ImportedScores) else [result.data]
