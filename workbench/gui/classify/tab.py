from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.profile.tables import by_groups
from workbench.data.source import Source
from workbench.gui.classify.results import Results
from workbench.gui.session import Session
from workbench.gui.widgets.options import OptionsBox
from workbench.gui.widgets.picker import Picker
from workbench.gui.widgets.run_tab import RunTab, Saveable
from workbench.gui.widgets.runs import Run
from workbench.gui.widgets.validation import ValidationBox
from workbench.gui.workers import chosen_engine
from workbench.registry import Classifier
from workbench.wording import count

INVITATION = "Tick classifiers on the left and press Start.\nTheir scores and confusion matrices appear here."


class ClassifyTab(RunTab):
    def __init__(self, session: Session) -> None:
        self.picker, self.results = Picker(session.registry, Classifier.kind), Results(session.registry)
        self.options, self.validation = OptionsBox(), ValidationBox()
        super().__init__(session, [(self.picker, 1), self.options, self.validation], self.results, INVITATION)
        self.picker.changed.connect(self.check_readiness)

    def work(self) -> Callable[..., Any]:
        state, box, models = self.session.state, self.validation, self.options.applied(self.picker.models())
        analysis = Classify(Source.of(state.data), models, state.steps, box.seed, box.validation())
        return partial(analysis.run, self.session.registry, state.data, chosen_engine())

    def readiness(self) -> tuple[bool, str]:
        state, ticked = self.session.state, len(self.picker.list.ticked())
        if state.data.schema.target is None:
            return False, "Choose the target above."
        if not ticked:
            return False, "Tick a classifier to start."
        steps = f" after {count(len(state.steps), 'step')}" if state.steps else ""
        return True, f"{count(ticked, 'classifier')}{steps}{by_groups(state.data)}."

    def title(self, result: ClassifyResult) -> str:
        models = ", ".join(model.configured.title for model in result.models)
        return f"{result.data.name} · {result.analysis.validation} · {models}"

    def show_run(self, run: Run, *remarks: str) -> None:
        positive = self.session.state.data.positive
        if not remarks and positive not in (None, run.result.data.positive):
            run.result = run.result.with_positive(positive)
        self.results.set_result(run.result, *remarks)

    def controls(self) -> dict[str, Saveable]:
        return {"models": self.picker, "options": self.options, "validation": self.validation}

    def set_analysis(self, analysis: Classify) -> None:
        self.picker.set_models(self.options.set_from(analysis.models))
        self.validation.set(analysis.validation, analysis.seed)
