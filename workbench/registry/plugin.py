"""What a plugin declares. The core knows an algorithm only by this."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np

from workbench.data.encoding import Scaling
from workbench.data.matrix import Feature, Matrix
from workbench.engine import StopFlag
from workbench.engine.parcels import Installed, LoadsCode
from workbench.errors import Refusal, exit_refused
from workbench.notation.parameters import Parameter, Settings
from workbench.notation.spec import Spec, Value
from workbench.registry.model_spec import Options
from workbench.registry.views import TableView, View
from workbench.wording import how_to_install


@dataclass(frozen=True, kw_only=True)
class Takes:
    """What an estimator can cope with. The core deals with the rest, inside each fold."""

    nominal: bool = False
    """Nominal columns as label positions; otherwise it gets 0/1 indicators."""
    missing: bool = False
    """Gaps as NaN; otherwise they are filled."""
    scaling: Scaling | None = None
    """The scaling that it wants for numeric columns."""
    weights: bool = False
    """`fit(sample_weight=)`, when the table has row weights."""
    groups: bool = False
    """`fit(groups=)`, when there are rows that inner folds must keep together."""
    stop: bool = False
    """`fit(stop=)`, a `StopFlag` to poll."""


@dataclass(frozen=True)
class Context:
    """The columns that an estimator is about to be fitted on."""

    features: tuple[Feature, ...]
    classes: tuple[str, ...]
    """`y` holds positions in these. A training part may lack some."""
    rows: int
    seed: int

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def label_counts(self) -> tuple[int, ...]:
        """The number of labels of each column; 0 for a numeric one."""
        return tuple(len(feature.labels) for feature in self.features)


_ANY_TABLE = Context((Feature("x"),), ("no", "yes"), rows=100, seed=0)

PROBABILITIES = "predict_proba"
MARGINS = "decision_function"
LABELS = "predict"
ANSWERS = (PROBABILITIES, MARGINS, LABELS)
"""The methods by which a classifier's estimator may answer, from the one that tells most."""
SCORES_OF_RISKS = ("brier", "log_loss")


@dataclass(frozen=True, kw_only=True)
class Plugin(Installed):
    id: str
    title: str
    help: str
    make: Callable[[Settings, Context], Any]
    """Returns an unfitted scikit-learn estimator. Import heavy libraries inside it."""
    parameters: tuple[Parameter, ...] = ()
    takes: Takes = Takes()
    citation: str = ""
    version: int = 1
    """Raise it whenever the same settings would give other results."""
    views: Callable[[Any, Context], Sequence[View]] = lambda fitted, context: ()
    details: Callable[[Any, Context], Mapping[str, Any]] = lambda fitted, context: {}
    """A few JSON-able facts about a fitted estimator."""
    notices: Callable[[Any, Context], Sequence[str]] = lambda fitted, context: ()
    saved_types: tuple[str, ...] = ()
    """Full names of the classes that a fitted estimator is made of."""
    holds_rows: bool = False
    """Whether a fitted estimator contains training rows."""
    compiled: bool = False
    """Whether the first `make` after installing compiles code. The wait is then announced."""
    needs: tuple[str, str] | None = None
    """An optional module that it needs, and the command that installs it."""

    kind: ClassVar[str]

    @property
    def unavailable(self) -> str | None:
        """Why it cannot run here, if so."""
        if self.needs and find_spec(self.needs[0]) is None:
            return f"{self.title} needs '{self.needs[0]}'. {how_to_install(self.needs[1])}"
        return None

    def reference(self) -> Callable[[], "Plugin"]:
        from workbench.registry.reference import Reference  # it needs the registry, which needs this module

        return Reference(self.kind, self.id, self.version)


@dataclass(frozen=True, kw_only=True)
class Classifier(Plugin):
    """Its estimator has `predict_proba`, `decision_function` or at least `predict`."""

    baseline: bool = False
    """Whether every result is shown beside this classifier's."""
    gives_risks: bool = True
    """Whether its class probabilities are meant as risks, and not only as a ranking. Without
    `predict_proba` they never are."""
    gives_risks_with: Callable[[Settings], bool] = lambda settings: True
    """Whether it still does with these settings."""
    follows_shares: bool = False
    """Whether other class shares only shift its log-odds, as in logistic regression. If it also takes row
    weights, its risks then need no correction for them."""
    evens_classes: Callable[[Settings], bool] = lambda settings: False
    """Whether it is fitted as if the classes were equally common. Its risks are then corrected."""
    inference: Callable[[Matrix], Sequence[View]] = lambda table: ()
    """Views that need the table itself, such as confidence intervals. Withheld after steps or tuning."""
    explain: Callable[[Any, Context, np.ndarray], View] | None = None
    """Why a fitted estimator answers as it does for one prepared row."""

    kind: ClassVar[str] = "classifier"


@dataclass(frozen=True, kw_only=True)
class Clusterer(Plugin):
    """Its estimator has `fit_predict`, with -1 for noise. If it has `predict_proba`, that gives memberships."""

    count: str | None = None
    """The parameter that sets the number of clusters."""
    objective: Callable[[Any], float] = lambda fitted: np.nan
    """What the fitted estimator made as small as it could."""
    most_rows: int | None = None
    """If its cost is quadratic, the size of the sample that it gets from a larger table."""
    replicate: Callable[[Matrix, Settings, int, StopFlag], TableView] | None = None
    """A published procedure that uses the labels, beside its control. A classifier must have the same id."""

    kind: ClassVar[str] = "clusterer"


def _named_outputs(fitted: Any, context: Context) -> Sequence[Feature]:
    if hasattr(fitted, "get_support"):
        return [context.features[position] for position in fitted.get_support(indices=True)]
    return [Feature(name) for name in fitted.get_feature_names_out(context.names)]


@dataclass(frozen=True, kw_only=True)
class Step(Plugin):
    """Its estimator is a transformer, or a resampler with `fit_resample`.

    A resampler that only repeats or leaves out rows says which by `sample_indices_`; any other puts its new
    rows last.
    """

    outputs: Callable[[Any, Context], Sequence[Feature]] = _named_outputs
    """The columns that the fitted transformer makes."""
    uses_classes: Callable[[Settings], bool] = lambda settings: False
    keeps_top: Callable[[str, int], Settings] | None = None
    """For a step that selects attributes: its settings for keeping the best k by a ranker."""

    kind: ClassVar[str] = "step"


@dataclass(frozen=True, kw_only=True)
class Ranker(Plugin):
    """Its estimator takes label positions and gaps as they are, and sets `feature_importances_`."""

    takes: Takes = Takes(nominal=True, missing=True)

    kind: ClassVar[str] = "ranker"


@dataclass(frozen=True, eq=False)
class Configured(LoadsCode):
    """A plugin with checked settings, and the steps that go before it."""

    plugin: Plugin
    settings: Settings
    spec: Spec
    steps: tuple["Configured", ...] = ()
    options: Options = field(default_factory=Options)
    grid: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)
    """The values that tuning tries for each parameter; empty if the model is not tuned."""
    cells: tuple["Configured", ...] = ()
    """The grid's distinct combinations. A cell's `spec` holds just its values of the grid."""
    learns_correction: bool = False
    """Whether risks are corrected on inner folds after balancing or row weights. In version 1 they were not."""
    answers_by: str = PROBABILITIES
    """The best of `ANSWERS` that its estimator has. That shows only once one is made."""

    @property
    def title(self) -> str:
        tuned = {"tune": "tuned" if self.cells else "not tuned"}
        words = [
            tuned.get(key) or Spec("", {key: value}).arguments for key, value in self.spec.values.items()
        ]
        arguments = ",".join(words).replace(",", ", ")
        return f"{self.plugin.title} ({arguments})" if arguments else self.plugin.title

    @property
    def ranks(self) -> bool:
        """Whether it orders the patients, and gives more than their classes."""
        return self.answers_by != LABELS

    @property
    def gives_risks(self) -> bool:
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
        """Whether that was asked for, or the model only ranks and its rule or its tuning needs risks."""
        if self.options.calibrate:
            return True
        if self._estimates_risks:
            return False
        tunes_risks = bool(self.cells) and self.options.tune_by in SCORES_OF_RISKS
        return self.options.rule == "balanced" or tunes_risks

    def answering_by(self, method: str) -> "Configured":
        """This model with the options that suit an estimator whose best method, of `ANSWERS`, is that one."""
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
        settings = [value if isinstance(value, tuple) else (value,) for value in self.settings.values()]
        parts = [part for values in settings for part in values if isinstance(part, Configured)]
        return [part for part in parts if isinstance(part.plugin, Classifier)]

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
        if reason := self.plugin.unavailable:
            raise Refusal(reason)
        with exit_refused():
            return self.plugin.make(self.settings, context)

    def load_code(self) -> None:
        with suppress(Exception):  # the folds will meet the same fault, and report it
            self.make(_ANY_TABLE)
