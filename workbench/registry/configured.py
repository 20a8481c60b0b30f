"""A plugin with its settings, ready to make an estimator."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from workbench.data.matrix import Feature
from workbench.engine.parcels import LoadsCode
from workbench.errors import Refusal, exit_refused
from workbench.notation.parameters import Settings
from workbench.notation.spec import Spec, value_text
from workbench.registry.grids import TuningGrid
from workbench.registry.model_spec import Options
from workbench.registry.plugin import LABELS, PROBABILITIES, Classifier, Context, Plugin, Step, Supervised

SCORES_OF_RISKS = ("brier", "log_loss")
_ANY_TABLE = Context((Feature("x"),), ("no", "yes"), rows=100, seed=0)
"""It serves to make an estimator that is only looked at, and never fitted."""


@dataclass(frozen=True, eq=False)
class Configured(LoadsCode):
    """A plugin with checked settings, and the steps that go before it."""

    plugin: Plugin
    settings: Settings
    spec: Spec
    steps: tuple["Configured", ...] = ()
    options: Options = field(default_factory=Options)
    grid: TuningGrid = field(default_factory=dict)
    """The values that tuning tries for each parameter; empty if the model is not tuned."""
    combinations: tuple["Configured", ...] = ()
    """The grid's distinct combinations. The `spec` of each holds just its values of the grid."""
    learns_correction: bool = False
    """Whether risks are corrected on inner folds after balancing or row weights. In version 1 they were not."""
    answers_by: str = PROBABILITIES
    """The best of `ANSWERS` that its estimator has. That shows only once one is made."""

    @property
    def title(self) -> str:
        """The plugin's title, followed by whatever the SPEC sets."""
        words = []
        for key, value in self.spec.values.items():
            if key == "tune":
                words.append("tuned" if self.combinations else "not tuned")
            else:
                words.append(f"{key}={value_text(value)}")
        arguments = ",".join(words).replace(",", ", ")
        return f"{self.plugin.title} ({arguments})" if arguments else self.plugin.title

    @property
    def is_baseline(self) -> bool:
        return isinstance(self.plugin, Supervised) and self.plugin.baseline

    @property
    def uses_classes(self) -> bool:
        """Whether it is a step that looks at the classes of its training rows."""
        return isinstance(self.plugin, Step) and self.plugin.uses_classes(self.settings)

    @property
    def ranks(self) -> bool:
        """Whether it orders the patients, and gives more than their classes."""
        return self.answers_by != LABELS

    @property
    def gives_risks(self) -> bool:
        """Whether its scores are risks, either as it gives them or after recalibrating."""
        return self._estimates_risks or self.recalibrates

    @property
    def _estimates_risks(self) -> bool:
        return (
            isinstance(self.plugin, Classifier)
            and self.plugin.gives_risks
            and self.plugin.gives_risks_with(self.settings)
            and self.answers_by == PROBABILITIES
        )

    @property
    def recalibrates(self) -> bool:
        """Whether recalibrating was asked for, or the model only ranks and its rule or tuning needs risks."""
        if self.options.calibrate:
            return True
        if self._estimates_risks:
            return False
        tunes_risks = bool(self.combinations) and self.options.tune_by in SCORES_OF_RISKS
        return self.options.rule == "balanced" or tunes_risks

    def answering_by(self, method: str) -> "Configured":
        """Return this model with the options that suit an estimator whose best of `ANSWERS` is `method`."""
        model = replace(self, answers_by=method)
        options = self.options
        if not model.ranks:
            options = replace(options, rule="probable", calibrate=False)
        will_give_risks = model._estimates_risks or options.calibrate or options.rule == "balanced"
        cannot_be_scored = not model.ranks and options.tune_by in ("auc", *SCORES_OF_RISKS)
        if cannot_be_scored or (options.picks_score and not will_give_risks):
            # Its own decisions are what it is used for. A score of its ranking would not see that they
            # find no event, and nor would accuracy.
            options = replace(options, tune_by="balanced_accuracy")
        return replace(model, options=options)

    @property
    def members(self) -> list["Configured"]:
        """The classifiers among its settings."""
        parts: list[Any] = []
        for setting in self.settings.values():
            parts += setting if isinstance(setting, tuple) else [setting]
        return [
            part for part in parts if isinstance(part, Configured) and isinstance(part.plugin, Classifier)
        ]

    @property
    def evens_classes(self) -> bool:
        """Whether it weighs the classes equally, or has a member that is balanced."""
        if isinstance(self.plugin, Classifier) and self.plugin.evens_classes(self.settings):
            return True
        return any(member.balances for member in self.members)

    @property
    def balances(self) -> bool:
        """Whether it learns from other class shares than the table's, by class weights or by resampling."""
        return self.evens_classes or any(step.resamples for step in self.steps)

    @property
    def undoes_balancing_by_bayes(self) -> bool:
        """Whether it is of a version-1 run, which corrected its own balancing by Bayes' rule alone."""
        if self.learns_correction or self.recalibrates or not isinstance(self.plugin, Classifier):
            return False
        weighs_classes = self.plugin.gives_risks and self.plugin.evens_classes(self.settings)
        return weighs_classes or any(step.resamples for step in self.steps)

    @cached_property
    def resamples(self) -> bool:
        """Whether this step adds or leaves out rows."""
        try:
            return hasattr(self.make(_ANY_TABLE), "fit_resample")
        except Exception:  # the folds will meet the same fault, and report it
            return False

    def make(self, context: Context) -> Any:
        """Return an unfitted estimator for the columns in `context`."""
        if reason := self.plugin.unavailable:
            raise Refusal(reason)
        with exit_refused():
            return self.plugin.make(self.settings, context)

    def load_code(self) -> None:
        with suppress(Exception):  # the folds will meet the same fault, and report it
            self.make(_ANY_TABLE)
