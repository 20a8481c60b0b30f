"""The left side of Classify, and its runs."""

from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.question import by_groups
from workbench.data.notices import Notice
from workbench.data.source import Source
from workbench.gui.classify.results import ClassifyResultPane
from workbench.gui.session import Session
from workbench.gui.widgets.options import OptionsBox
from workbench.gui.widgets.picker import Picker
from workbench.gui.widgets.run_tab import RunTab, Saveable
from workbench.gui.widgets.runs import Run
from workbench.gui.widgets.validation import ValidationBox
from workbench.gui.workers import chosen_engine
from workbench.outcomes.kinds import kind_of_outcome, outcome_of
from workbench.registry import Classifier
from workbench.wording import count

INVITATION = "Tick models on the left and press Start.\nTheir scores appear here."


class ClassifyTab(RunTab):
    def __init__(self, session: Session) -> None:
        self.picker = Picker(session.registry, Classifier.kind)
        self.options = OptionsBox()
        self.validation = ValidationBox()
        self.results = ClassifyResultPane(session.registry)
        # This comes before the tab's own connections, so that those find the right models.
        session.changed.connect(lambda: self._offer_models_for(session))
        super().__init__(session, [(self.picker, 1), self.options, self.validation], self.results, INVITATION)
        self.picker.changed.connect(self.check_readiness)

    def work(self) -> Callable[..., Any]:
        state = self.session.state
        analysis = Classify(
            source=Source.of(state.data),
            models=self.options.applied(self.picker.models()),
            steps=state.steps,
            seed=self.validation.seed,
            validation=self.validation.validation(),
        )
        return partial(analysis.run, self.session.registry, state.data, chosen_engine())

    def readiness(self) -> tuple[bool, str]:
        state = self.session.state
        if state.data.schema.target is None:
            return False, "Choose the target above."
        noun = kind_of_outcome(state.data).model_noun
        ticked = len(self.picker.list.ticked())
        if not ticked:
            return False, f"Tick a {noun} to start."
        steps = f" after {count(len(state.steps), 'step')}" if state.steps else ""
        return True, f"{count(ticked, noun)}{steps}{by_groups(state.data)}."

    def title(self, result: ClassifyResult) -> str:
        models = ", ".join(model.configured.title for model in result.models)
        return f"{result.data.name} · {result.validation_used} · {models}"

    def show_run(self, run: Run, *remarks: Notice) -> None:
        data = self.session.state.data
        if not remarks and data.schema.target:
            run.result = run.result.scored_for(outcome_of(data))
        self.results.set_result(run.result, *remarks)

    def controls(self) -> dict[str, Saveable]:
        return {"models": self.picker, "options": self.options, "validation": self.validation}

    def set_analysis(self, analysis: Classify) -> None:
        self.picker.set_models(self.options.set_from(analysis.models))
        self.validation.set(analysis.validation, analysis.seed)

    def _offer_models_for(self, session: Session) -> None:
        """Show only the models and the options that suit the table's outcome."""
        kind = kind_of_outcome(session.state.data if session.has_table else None)
        self.picker.set_kind(kind.model_kind.kind, kind.model_noun)
        self.options.set_outcome(kind)
