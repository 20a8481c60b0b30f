"""All the work in a window, and running it again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.cluster.request import ClusterResult
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.recommend.request import Recommendation
from workbench.analyses.results import Result
from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits
from workbench.engine import Control, Engine
from workbench.errors import Refusal
from workbench.evaluation.trials import Trial
from workbench.registry import Registry


@dataclass(frozen=True, eq=False)
class Project:
    runs: tuple[tuple[str, Result], ...] = ()
    """Each with its title in the history: tab by tab, the oldest first."""
    data: Dataset | None = None
    """The open table, with its edits."""
    steps: tuple[str, ...] = ()
    compared: tuple[Dataset, ...] = ()
    """The tables that Compare lists."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Each tab's, as plain values."""
    notices: tuple[str, ...] = ()
    """What could not be brought back on opening, or has changed since."""
    cells: Mapping[str, list[Trial]] = field(default_factory=dict)
    """The finished cells of a comparison that is not, from which it can go on."""

    @property
    def results(self) -> list[Result]:
        return [result for _, result in self.runs]


def repeat(
    project: Project, registry: Registry, engine: Engine | None = None, control: Control | None = None
) -> list[Result]:
    """Every run again, on the tables in the project. No table is read from its file."""
    return [_again(result, registry, engine, control) for result in project.results]


def _again(result: Result, registry: Registry, engine: Engine | None, control: Control | None) -> Result:
    match result:
        case ClassifyResult():
            return _classified_again(result, registry, engine, control)
        case ClusterResult():
            return result.analysis.run(registry, result.data, engine, control)
        case CompareResult():
            tables = [Refusal(table.error) if table.error else table.data for table in result.tables]
            return result.analysis.run(registry, tables, engine, control)
        case Recommendation():
            return result.analysis.run(registry, result.data, control)
    return result  # scores from elsewhere have nothing to run


def _classified_again(
    result: ClassifyResult, registry: Registry, engine: Engine | None, control: Control | None
) -> ClassifyResult:
    analysis, data, test = result.analysis, result.data, result.test
    if data.positive is None or data.edits == analysis.source.edits:
        return analysis.run(registry, data, engine, control, test=test)
    # Its decision rules were fitted for one positive class, and it was then scored for another.
    as_fitted = apply_edits(data.as_read, *analysis.source.edits)
    return analysis.run(registry, as_fitted, engine, control, test=test).with_positive(data.positive)
