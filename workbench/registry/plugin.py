"""What a plugin declares. The core knows an algorithm only by this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np

from workbench.data.encoding import Scaling
from workbench.data.matrix import Feature, Matrix
from workbench.engine import StopFlag
from workbench.engine.parcels import Installed
from workbench.notation.parameters import Parameter, Settings
from workbench.registry.model_spec import INNER_FOLDS, OPTIONS, TUNE, TUNING
from workbench.registry.records import SavedType
from workbench.registry.reference import Reference
from workbench.registry.views import PluginView, TableView
from workbench.wording import how_to_install


@dataclass(frozen=True, kw_only=True)
class Takes:
    """What an estimator can cope with. The core deals with the rest, inside each fold."""

    nominal: bool = False
    """Whether it takes nominal columns as label positions. Otherwise it gets 0/1 indicators."""
    missing: bool = False
    """Whether it takes gaps as NaN. Otherwise they are filled."""
    scaling: Scaling | None = None
    """The scaling that it wants for numeric columns."""
    weights: bool = False
    """Whether it takes `fit(sample_weight=)`, which it gets when the table has row weights."""
    groups: bool = False
    """Whether it takes `fit(groups=)`, which it gets when inner folds must keep some rows together."""
    stop: bool = False
    """Whether it takes `fit(stop=)`, a `StopFlag` to poll."""


@dataclass(frozen=True)
class Context:
    """The columns that an estimator is about to be fitted on."""

    features: tuple[Feature, ...]
    classes: tuple[str, ...]
    """`y` holds positions in these. A training part may lack some. A regressor gets none."""
    rows: int
    seed: int

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def label_counts(self) -> tuple[int, ...]:
        """The number of labels of each column; 0 for a numeric one."""
        return tuple(len(feature.labels) for feature in self.features)


PROBABILITIES = "predict_proba"
MARGINS = "decision_function"
LABELS = "predict"
ANSWERS = (PROBABILITIES, MARGINS, LABELS)
"""The methods by which a classifier's estimator may answer, from the one that tells most."""


@dataclass(frozen=True, kw_only=True)
class Plugin(Installed):
    """What every kind of plugin declares. A plugin is declared as one of the subclasses in `KINDS`."""

    id: str
    title: str
    help: str
    make: Callable[[Settings, Context], Any]
    """It returns an unfitted scikit-learn estimator. Import heavy libraries inside it."""
    parameters: tuple[Parameter, ...] = ()
    takes: Takes = Takes()
    citation: str = ""
    version: int = 1
    """Raise it whenever the same settings would give other results."""
    views: Callable[[Any, Context], Sequence[PluginView]] = lambda fitted, context: ()
    """What the Model view shows of a fitted estimator."""
    details: Callable[[Any, Context], Mapping[str, Any]] = lambda fitted, context: {}
    """A few JSON-able facts about a fitted estimator."""
    notices: Callable[[Any, Context], Sequence[str]] = lambda fitted, context: ()
    """What the user should know about a fitted estimator, in sentences."""
    saved_types: tuple[SavedType, ...] = ()
    """The classes that a fitted estimator is made of: each by its full name, or as a `Record`."""
    holds_rows: bool = False
    """Whether a fitted estimator contains training rows."""
    compiled: bool = False
    """Whether the first `make` after installing compiles code. The wait is then announced."""
    needs: tuple[str, str] | None = None
    """An optional module that it needs, and the command that installs it."""

    kind: ClassVar[str]
    options: ClassVar[tuple[Parameter, ...]] = ()
    """What any plugin of its kind can be asked for, beside its own parameters."""

    @property
    def unavailable(self) -> str | None:
        """The reason that it cannot run here, or `None` if it can."""
        if not self.needs:
            return None
        module, command = self.needs
        if find_spec(module) is None:
            return f"{self.title} needs '{module}'. {how_to_install(command)}"
        return None

    def reference(self) -> Reference:
        return Reference(base=Plugin, kind=self.kind, id=self.id, version=self.version)


@dataclass(frozen=True, kw_only=True)
class Supervised(Plugin):
    """A model that learns to predict an outcome. Each kind of outcome has a subclass."""

    baseline: bool = False
    """Whether every result is shown beside this model's."""
    inference: Callable[[Matrix], Sequence[PluginView]] = lambda table: ()
    """Views that need the table itself, such as confidence intervals. Withheld after steps or tuning."""
    explain: Callable[[Any, Context, np.ndarray], PluginView] | None = None
    """Why a fitted estimator answers as it does for one prepared row."""

    options: ClassVar[tuple[Parameter, ...]] = (TUNE, *TUNING, INNER_FOLDS)


@dataclass(frozen=True, kw_only=True)
class Regressor(Supervised):
    """It predicts a number. Its estimator gets the numbers as `y`, and has `predict`."""

    kind: ClassVar[str] = "regressor"


@dataclass(frozen=True, kw_only=True)
class Classifier(Supervised):
    """Its estimator has `predict_proba`, `decision_function` or at least `predict`."""

    gives_risks: bool = True
    """Whether its class probabilities are meant as risks, and not only as a ranking. Without
    `predict_proba` they never are."""
    gives_risks_with: Callable[[Settings], bool] = lambda settings: True
    """Whether it still gives risks with these settings."""
    follows_shares: bool = False
    """Whether other class shares only shift its log-odds, as in logistic regression. If it also takes row
    weights, its risks then need no correction for them."""
    evens_classes: Callable[[Settings], bool] = lambda settings: False
    """Whether it is fitted as if the classes were equally common. Its risks are then corrected."""

    kind: ClassVar[str] = "classifier"
    options: ClassVar[tuple[Parameter, ...]] = OPTIONS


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
    """Return the columns that a fitted selector keeps, or that another transformer names."""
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
    """Whether it learns from the classes with these settings."""
    keeps_top: Callable[[str, int], Settings] | None = None
    """For a step that selects attributes: its settings for keeping the best k by a ranker."""

    kind: ClassVar[str] = "step"


@dataclass(frozen=True, kw_only=True)
class Ranker(Plugin):
    """Its estimator takes label positions and gaps as they are, and sets `feature_importances_`."""

    takes: Takes = Takes(nominal=True, missing=True)

    kind: ClassVar[str] = "ranker"


KINDS: tuple[type[Plugin], ...] = (Classifier, Regressor, Clusterer, Step, Ranker)
