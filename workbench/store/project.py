"""All the work in a window, and running it again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.analyses.analysis import Result
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice
from workbench.engine import Control, Engine
from workbench.evaluation.records import Trial
from workbench.registry import Registry


@dataclass(frozen=True, eq=False)
class Project:
    """What a project file holds."""

    runs: tuple[tuple[str, Result], ...] = ()
    """Each result with its title in the history. They go tab by tab, with the oldest first."""
    data: Dataset | None = None
    """The open table, with its edits."""
    steps: tuple[str, ...] = ()
    """The SPECs of the steps that Preprocess lists."""
    compared: tuple[Dataset, ...] = ()
    """The tables that Compare lists."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Each tab's settings, as plain values."""
    notices: tuple[Notice, ...] = ()
    """What could not be brought back on opening, or has changed since."""
    cells: Mapping[str, list[Trial]] = field(default_factory=dict)
    """The finished cells of an unfinished comparison, from which it can go on."""

    @property
    def results(self) -> list[Result]:
        return [result for _, result in self.runs]


def repeat(
    project: Project, registry: Registry, engine: Engine | None = None, control: Control | None = None
) -> list[Result]:
    """Return the result of running every run again, on the tables in the project. No table is read from its file."""
    return [result.analysis.repeat(result, registry, engine, control) for result in project.results]
