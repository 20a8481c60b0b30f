from functools import partial

from PySide6.QtCore import Qt

from workbench.analyses.classify import Classify
from workbench.analyses.classify_result import ClassifyResult
from workbench.data.dataset import Dataset
from workbench.data.source import Source
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.gui.classify.results import Results
from workbench.gui.session import Session, State
from workbench.gui.widgets.basics import card, label
from workbench.gui.widgets.layout import SplitTab
from workbench.gui.widgets.notices import ErrorBar
from workbench.gui.widgets.options import OptionsBox
from workbench.gui.widgets.picker import Picker
from workbench.gui.widgets.runs import History, Run, RunBar
from workbench.gui.widgets.validation import ValidationBox
from workbench.registry import Classifier, Registry
from workbench.report.profile_tables import by_groups
from workbench.spec import Spec
from workbench.wording import count

INVITATION = "Tick classifiers on the left and press Start.\nTheir scores and confusion matrices appear here."


class ClassifyTab(SplitTab):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.picker, self.validation, self.run_bar = (
            Picker(session.registry, Classifier.kind),
            ValidationBox(),
            RunBar(self),
        )
        self.errors, self.history, self.results = ErrorBar(), History(), Results(session.registry)
        self.options = OptionsBox()
        self.options.tune.toggled.connect(self.picker.set_tuning)
        self._invitation = label(INVITATION, "faint")
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.set_sides(
            card((self.picker, 1), self.options, self.validation, self.run_bar, gap=6),
            card(self.errors, (self._invitation, 1), self.history, (self.results, 1), margin=10, gap=6),
        )

        self.run_bar.start_pressed.connect(self._start)
        self.run_bar.job.finished.connect(self._finished)
        self.run_bar.job.failed.connect(self.errors.set)
        self.history.chosen.connect(self._show_run)
        self.history.reapplied.connect(self._reapply)
        session.changed.connect(self._show_run)
        for signal in (self.picker.changed, session.changed, session.job.running_changed):
            signal.connect(self._show_readiness)
        self._show_run()

    def _start(self) -> None:
        self.errors.hide()
        state, box = self._session.state, self.validation
        try:
            analysis = Classify(
                Source.of(state.data),
                self.options.applied(self.picker.models()),
                state.steps,
                box.validation(),
                box.seed,
            )
        except Refusal as refusal:
            self.errors.set(str(refusal))
        else:
            self.run_bar.job.start(partial(_run, analysis, self._session.registry, state))

    def _finished(self, run: Run) -> None:
        result: ClassifyResult = run.result
        models = ", ".join(model.configured.title for model in result.models)
        self.history.add(run, f"{result.data.name} · {result.analysis.validation} · {models}")
        self.run_bar.status.setText(f"Finished in {result.seconds:.2f} s.")

    def _show_run(self) -> None:
        run = self.history.current
        self._invitation.setVisible(run is None)
        self.history.setVisible(run is not None)
        self.results.setVisible(run is not None)
        if run is None:
            return
        state = self._session.state
        same_table = _learning_from(run.state.data) == _learning_from(state.data)
        if same_table and state.data.positive not in (None, run.result.data.positive):
            run.result = run.result.with_positive(state.data.positive)
        origin = "before your last changes" if run.state.as_read is state.as_read else "another table"
        remark = f"This run is from {origin}."
        self.results.set_result(
            run.result, *([] if same_table and run.state.steps == state.steps else [remark])
        )

    def _reapply(self) -> None:
        if run := self.history.current:
            analysis: Classify = run.result.analysis
            self.picker.set_models(analysis.models)
            self.options.set_from(analysis.models[0])
            self.validation.set(analysis.validation, analysis.seed)
            self._session.restore(run.state)

    def _show_readiness(self) -> None:
        if not self._session.has_table:
            return
        state, ticked = self._session.state, len(self.picker.list.ticked())
        if state.data.schema.target is None:
            self.run_bar.allow(False, "Choose the target above.")
        elif not ticked:
            self.run_bar.allow(False, "Tick a classifier to start.")
        else:
            steps = f" after {count(len(state.steps), 'step')}" if state.steps else ""
            grouped = by_groups(state.data)
            self.run_bar.allow(
                not self._session.job.running, f"{count(ticked, 'classifier')}{steps}{grouped}."
            )


def _run(analysis: Classify, registry: Registry, state: State, control: Control) -> Run:
    return Run(analysis.run(registry, state.data, control=control), state)


def _learning_from(data: Dataset) -> tuple[int, list[str]]:
    """What decides a table's predictions. The positive class does not."""
    return id(data.origin), [edit for edit in data.edits if Spec.parse(edit).id != "positive"]
