from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal

from workbench.analyses.compare.request import Compare
from workbench.analyses.compare.result import CompareResult, ImportedScores
from workbench.analyses.compare.tables import Comparison
from workbench.data.scores.reading import read_scores
from workbench.data.source import Source
from workbench.engine import Control
from workbench.evaluation.records import Trial
from workbench.evaluation.validation import Method
from workbench.gui.compare.results import Results
from workbench.gui.compare.tables import TableList
from workbench.gui.session import Session
from workbench.gui.widgets.basics import Item, ask_open_path
from workbench.gui.widgets.options import OptionsBox
from workbench.gui.widgets.picker import Picker
from workbench.gui.widgets.run_tab import RunTab, Saveable
from workbench.gui.widgets.runs import Run
from workbench.gui.widgets.validation import ValidationBox
from workbench.gui.workers import chosen_engine
from workbench.registry import Classifier
from workbench.wording import count

INVITATION = (
    "Add tables, tick classifiers and press Start.\nThe scores fill in as they come, and the tests follow."
)


class CompareTab(RunTab):
    follows_the_table = False
    advanced = Signal()
    """Its `unfinished_cells` may differ."""

    def __init__(self, session: Session) -> None:
        self.tables, self.picker = TableList(session), Picker(session.registry, Classifier.kind)
        self.options, self.validation, self.results = (
            OptionsBox(),
            ValidationBox(without=Method.TEST_FILE),
            Results(session.registry),
        )
        settings: list[Item] = [(self.tables, 1), (self.picker, 3), self.options, self.validation]
        super().__init__(session, settings, self.results, INVITATION)
        self.kept: ChainMap[str, list[Trial]] = ChainMap({}, {})
        """The cells that no finished run holds yet, and then the others. New ones go to the first."""
        self._so_far: list[CompareResult] = []
        """The worker leaves its latest grid here."""
        self._watching = QTimer(self, interval=150)
        self._watching.timeout.connect(self._show_so_far)
        self.run_bar.job.running_changed.connect(self._watch)
        self.tables.refused.connect(self.errors.set)
        self.tables.import_scores.triggered.connect(self._import_scores)
        for changed in (self.picker.changed, self.tables.changed, self.tables.job.running_changed):
            changed.connect(self.check_readiness)
        self.check_readiness()

    @property
    def unfinished_cells(self) -> dict[str, list[Trial]]:
        """The cells that were finished by a comparison that was not. A project keeps them."""
        return dict(self.kept.maps[0])

    def set_unfinished_cells(self, cells: Mapping[str, list[Trial]]) -> None:
        # A worker that was stopped may yet write to the old mapping.
        self.kept = ChainMap(dict(cells), dict(self.kept.maps[1]) | self.unfinished_cells)

    def add_run(self, run: Run) -> None:
        if isinstance(run.result, CompareResult) and not self.run_bar.job.running:
            self.set_unfinished_cells({})
        super().add_run(run)

    def work(self) -> Callable[..., Any]:
        tables, box, self._so_far = list(self.tables.tables), self.validation, []
        models = self.options.applied(self.picker.models())
        analysis = Compare(tuple(map(Source.of, tables)), models, (), box.seed, box.validation())
        watch = partial(_keep_latest, self._so_far)
        return partial(
            analysis.run, self.session.registry, tables, chosen_engine(), kept=self.kept, watch=watch
        )

    def readiness(self) -> tuple[bool, str]:
        tables, ticked = len(self.tables.tables), len(self.picker.list.ticked())
        if self.tables.job.running:
            return False, "Reading the tables…"
        if not (tables and ticked):
            return False, "Tick a classifier to start." if tables else "Add a table to start."
        return True, f"{count(ticked, 'classifier')} on {count(tables, 'table')}."

    def title(self, result: Comparison) -> str:
        if isinstance(result, ImportedScores):
            return f"Scores from {Path(result.path).name}"
        models = ", ".join(model.title for model in result.models)
        return f"{count(len(result.tables), 'table')} · {result.analysis.validation} · {models}"

    def show_run(self, run: Run, *remarks: str) -> None:
        self.results.set_result(run.result)

    def controls(self) -> dict[str, Saveable]:
        return {"models": self.picker, "options": self.options, "validation": self.validation}

    def set_analysis(self, analysis: Compare | ImportedScores) -> None:
        if isinstance(analysis, Compare) and (run := self.history.current):
            self.tables.set_tables([table.data for table in run.result.tables if table.data])
            self.picker.set_models(self.options.set_from(analysis.models))
            self.validation.set(analysis.validation, analysis.seed)

    def clear(self) -> None:
        self._so_far = []
        self.tables.job.stop()
        super().clear()

    def _watch(self, running: bool) -> None:
        self._watching.start() if running else self._watching.stop()
        self._show_so_far()

    def _show_so_far(self) -> None:
        if self._so_far:
            so_far = self._so_far.pop()
            self.show_unfinished(f"Unfinished comparison · {count(so_far.waiting, 'cell')} left to run")
            self.results.set_result(so_far)
            self.advanced.emit()

    def _import_scores(self) -> None:
        if path := ask_open_path(
            self, "Open a grid of scores: a row for each table, a column for each model"
        ):
            self.begin(partial(_imported, path))


def _keep_latest(box: list[CompareResult], result: CompareResult) -> None:
    box[:] = [result]


def _imported(path: str, control: Control) -> ImportedScores:
    return ImportedScores(path, read_scores(path))
