"""The left side of Compare, and its runs."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal

from workbench.analyses.compare.comparison import Comparison
from workbench.analyses.compare.imported import ImportScores
from workbench.analyses.compare.request import Compare, commonest_outcome, other_outcome_reason
from workbench.analyses.compare.result import CompareResult
from workbench.data.notices import Notice
from workbench.data.source import Source
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.records import Trial
from workbench.evaluation.validation import Method
from workbench.gui.compare.results import CompareResultPane
from workbench.gui.compare.tables import TableList
from workbench.gui.session import Session
from workbench.gui.widgets.basics import Item, ask_open_path
from workbench.gui.widgets.options import OptionsBox
from workbench.gui.widgets.picker import Picker
from workbench.gui.widgets.run_tab import RunTab, Saveable
from workbench.gui.widgets.runs import Run
from workbench.gui.widgets.validation import ValidationBox
from workbench.gui.workers import chosen_engine
from workbench.outcomes.kinds import kind_of_outcome
from workbench.registry import Classifier
from workbench.wording import count

INVITATION = (
    "Add tables, tick models and press Start.\nThe scores fill in as they come, and the tests follow."
)
WATCH_MILLISECONDS = 150


class CompareTab(RunTab):
    follows_the_table = False
    advanced = Signal()
    """The run has moved on, so `unfinished_cells` may have changed."""

    def __init__(self, session: Session) -> None:
        self.tables = TableList(session)
        self.picker = Picker(session.registry, Classifier.kind)
        self.options = OptionsBox()
        self.validation = ValidationBox(without=Method.TEST_FILE)
        self.results = CompareResultPane(session.registry)
        settings: list[Item] = [(self.tables, 1), (self.picker, 3), self.options, self.validation]
        super().__init__(session, settings, self.results, INVITATION)
        self.kept: ChainMap[str, list[Trial]] = ChainMap({}, {})
        """The cells that no finished run holds yet, and then the others. New ones go to the first."""
        self._so_far: list[CompareResult] = []
        """The worker leaves its latest grid here."""
        self._watching = QTimer(self, interval=WATCH_MILLISECONDS)
        self._watching.timeout.connect(self._show_so_far)
        self.run_bar.job.running_changed.connect(self._watch)
        self.tables.refused.connect(self.errors.set)
        self.tables.import_scores.triggered.connect(self._import_scores)
        self.tables.changed.connect(self._offer_models)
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
        # Imported scores have no tables, and finish no comparison.
        if run.result.datasets and not self.run_bar.job.running:
            self.set_unfinished_cells({})
        super().add_run(run)

    def work(self) -> Callable[..., Any]:
        tables = list(self.tables.tables)
        analysis = Compare(
            sources=tuple(map(Source.of, tables)),
            models=self.options.applied(self.picker.models()),
            seed=self.validation.seed,
            validation=self.validation.validation(),
        )
        self._so_far = []
        watch = partial(_keep_latest, self._so_far)
        return partial(
            analysis.run, self.session.registry, tables, chosen_engine(), kept=self.kept, watch=watch
        )

    def readiness(self) -> tuple[bool, str]:
        tables = self.tables.tables
        if self.tables.job.running:
            return False, "Reading the tables…"
        if not tables:
            return False, "Add a table to start."
        kind = self._kind_of_outcome()
        ticked = len(self.picker.list.ticked())
        if not ticked:
            return False, f"Tick a {kind.model_noun} to start."
        outcome = commonest_outcome(tables)
        suitable = sum(not other_outcome_reason(data, outcome) for data in tables)
        share = f"{suitable} of " if suitable < len(tables) else ""
        return True, f"{count(ticked, kind.model_noun)} on {share}{count(len(tables), 'table')}."

    def title(self, result: Comparison) -> str:
        return result.caption

    def show_run(self, run: Run, *remarks: Notice) -> None:
        self.results.set_result(run.result)

    def controls(self) -> dict[str, Saveable]:
        return {"models": self.picker, "options": self.options, "validation": self.validation}

    def set_analysis(self, analysis: Compare) -> None:
        run = self.history.current
        if run and run.result.datasets:  # imported scores have no settings
            self.tables.set_tables(run.result.datasets)
            self.picker.set_models(self.options.set_from(analysis.models))
            self.validation.set(analysis.validation, analysis.seed)

    def clear(self) -> None:
        self._so_far = []
        self.tables.job.stop()
        super().clear()

    def _kind_of_outcome(self) -> type[Outcome]:
        outcome = commonest_outcome(self.tables.tables)
        return type(outcome) if outcome else kind_of_outcome(None)

    def _offer_models(self) -> None:
        """Show only the models and the options that suit the tables' outcome."""
        kind = self._kind_of_outcome()
        self.picker.set_kind(kind.model_kind.kind, kind.model_noun)
        self.options.set_outcome(kind)

    def _watch(self, running: bool) -> None:
        if running:
            self._watching.start()
        else:
            self._watching.stop()
        self._show_so_far()

    def _show_so_far(self) -> None:
        if self._so_far:
            so_far = self._so_far.pop()
            self.show_unfinished(f"Unfinished comparison · {count(so_far.waiting, 'cell')} left to run")
            self.results.set_result(so_far)
            self.advanced.emit()

    def _import_scores(self) -> None:
        path = ask_open_path(self, "Open a grid of scores: a row for each table, a column for each model")
        if path:
            self.begin(lambda control: ImportScores(path).run())


def _keep_latest(latest: list[CompareResult], result: CompareResult) -> None:
    latest[:] = [result]
