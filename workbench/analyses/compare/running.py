"""Filling the grid, one cell after another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.analyses.checks import leak_notices
from workbench.analyses.compare.kept import Kept, cell_key, table_facts
from workbench.analyses.compare.result import TableResult
from workbench.data.dataset import Dataset
from workbench.data.fingerprints import likeness
from workbench.data.notices import Notice, doubt, note
from workbench.engine import Control, Engine, Task
from workbench.evaluation.gathering import gather
from workbench.evaluation.plan import Plan
from workbench.evaluation.records import ModelResult, Trial
from workbench.evaluation.trials import FoldWork
from workbench.registry import Configured
from workbench.wording import count, quoted


class Entrant(NamedTuple):
    """A model that takes part. It has one column of the grid."""

    name: str
    model: Configured
    facts: str
    """All about it that its numbers depend on."""


class Row:
    """One table's cells while they are being filled. Those that were `kept` are finished from the start."""

    def __init__(
        self, name: str, data: Dataset, plan: Plan, *, entrants: Sequence[Entrant], seed: int, kept: Kept
    ) -> None:
        self.name = name
        self.plan = plan
        self._entrants = entrants
        self._seed = seed
        self._kept = kept
        self._facts = table_facts(plan, seed)
        self._tested = plan.tested()
        self._cells: list[ModelResult | None] = [None] * len(entrants)
        self._trials_by_fold: list[dict[int, Trial]] = [{} for _ in entrants]

        cohort = plan.cohort
        leaks = leak_notices(data, cohort.outcome.as_classes(cohort.matrix))
        notices = (*leaks, *cohort.notices, *plan.notices, *data.notices)
        self._empty = TableResult(name, (), data, self._tested, notices)
        self.reused = 0
        """How many of its cells came from earlier runs."""
        for column in range(len(entrants)):
            if trials := kept.get(self._key(column)):
                self._finish(column, trials)
                self.reused += 1

    def missing_trials(self) -> list[tuple[int, int]]:
        """Return the column and the fold of each trial of the unfinished cells."""
        columns = [column for column, cell in enumerate(self._cells) if cell is None]
        return [(column, fold) for column in columns for fold in range(len(self.plan.splits))]

    def task(self, column: int, fold: int) -> Task:
        cohort = self.plan.cohort
        work = FoldWork(cohort.outcome, self.plan.splits[fold], [self._entrants[column].model], self._seed)
        return Task(work, cohort.matrix)

    def add(self, column: int, fold: int, trial: Trial) -> bool:
        """Take one trial, and return whether it finished its cell."""
        by_fold = self._trials_by_fold[column]
        by_fold[fold] = trial
        if len(by_fold) < len(self.plan.splits):
            return False
        trials = [by_fold.pop(fold) for fold in range(len(self.plan.splits))]
        # A failure is not kept, since it may be the moment's, such as a lack of memory.
        if not any(trial.error for trial in trials):
            self._kept[self._key(column)] = trials
        self._finish(column, trials)
        return True

    def result(self) -> TableResult:
        """Return the row as it stands now."""
        return replace(self._empty, cells=tuple(self._cells))

    def _finish(self, column: int, trials: list[Trial]) -> None:
        name, model, _ = self._entrants[column]
        self._cells[column] = gather(
            name, model, folds=trials, final=Trial(), tested=self._tested, cohort=self.plan.cohort
        )

    def _key(self, column: int) -> str:
        entrant = self._entrants[column]
        question = self.plan.cohort.outcome.fitted_for(entrant.model)
        return cell_key(self._facts, entrant.facts, question)


def fill(rows: Sequence[Row], engine: Engine, control: Control) -> Iterator[None]:
    """Run the cells that the rows lack, and yield whenever one is finished."""
    missing = [(row, column, fold) for row in rows for column, fold in row.missing_trials()]
    tasks = [row.task(column, fold) for row, column, fold in missing]
    for position, (trial,) in engine.run(tasks, control):
        row, column, fold = missing[position]
        if row.add(column, fold, trial):
            yield


def run_notices(rows: Sequence[Row]) -> Iterator[Notice]:
    """Yield which tables seem to be the same data, and how many cells were reused."""
    names_by_likeness: dict[str, list[str]] = {}
    for row in rows:
        names_by_likeness.setdefault(likeness(row.plan.cohort.matrix), []).append(row.name)
    for names in names_by_likeness.values():
        if len(names) > 1:
            yield doubt(
                f"{quoted(names)} seem to be the same data. The tests count them as separate evidence, "
                "so keep just one."
            )
    if reused := sum(row.reused for row in rows):
        yield note(f"{count(reused, 'cell')} came from earlier runs with the same data and settings.")
