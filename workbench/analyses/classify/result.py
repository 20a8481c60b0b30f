"""What a classification run leaves behind: raw predictions, from which all scores are derived."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits, edit_spec
from workbench.data.matrix import Matrix
from workbench.data.source import Source
from workbench.errors import exit_refused, explain
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.model import Model
from workbench.evaluation.training import Search
from workbench.evaluation.trials import Trial
from workbench.evaluation.validation import Method
from workbench.outcomes.classes.correction import needs_correction
from workbench.outcomes.classes.intervals import intervals
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.policy import Prediction
from workbench.outcomes.classes.scores import Scores, Tested
from workbench.registry import Classifier, Configured, View
from workbench.registry.plugin import ANSWERS

if TYPE_CHECKING:
    from workbench.analyses.classify.request import Classify


@dataclass(frozen=True, eq=False)
class ModelResult:
    name: str
    """The SPEC as typed."""
    configured: Configured
    scores: Scores | None = None
    """`None` if the model failed."""
    seconds: float = 0.0
    model: Model | None = None
    """The model fitted on all rows, which `details` and `views` describe."""
    details: Mapping[str, Any] = field(default_factory=dict)
    views: tuple[View, ...] = ()
    error: str | None = None
    notices: tuple[str, ...] = ()
    searches: tuple[Search, ...] = ()
    """What tuning found inside each fold."""
    search: Search | None = None
    """What it found on all rows."""
    drops: pd.DataFrame | None = None
    """Permutation importance, with a column for each input and a row for each fold."""


@dataclass(frozen=True, eq=False)
class ClassifyResult:
    analysis: "Classify"
    data: Dataset
    tested_data: Dataset
    """The table that `tested.rows` point into: the test file, or else `data`."""
    tested: Tested
    models: tuple[ModelResult, ...]
    baseline: ModelResult
    notices: tuple[str, ...]
    seconds: float

    @property
    def test(self) -> Dataset | None:
        """The test file's table, if there was one."""
        return self.tested_data if self.analysis.validation.method is Method.TEST_FILE else None

    @property
    def classes(self) -> list[str]:
        return list(self.data.class_counts)

    @property
    def positive(self) -> int | None:
        """The position of the positive class."""
        return None if self.data.positive is None else self.classes.index(self.data.positive)

    def with_positive(self, label: str) -> "ClassifyResult":
        """The same predictions, scored for another class; unless a model was tuned or thresholded for this one."""
        if any(model.configured.options.depend_on_positive for model in self.models):
            return self
        data = apply_edits(self.data, edit_spec("positive", label=label))
        return replace(self, data=data, analysis=replace(self.analysis, source=Source.of(data)))

    def metrics(self, model: ModelResult) -> dict[str, float]:
        return model.scores.overall(self.positive) if model.scores else dict.fromkeys(METRICS, np.nan)

    def intervals(self, model: ModelResult) -> dict[str, tuple[float, float]]:
        """The 95% interval of each metric."""
        if model.scores is None or not len(self.tested.scored):
            return dict.fromkeys(METRICS, (np.nan, np.nan))
        return intervals(model.scores, self.positive)


def gather(
    name: str, model: Configured, folds: Sequence[Trial], last: Trial, tested: Tested, cohort: Cohort
) -> ModelResult:
    """One model's trials as its result. `last` holds the model of all rows, if there is one."""
    if error := next((trial.error for trial in [*folds, last] if trial.error), None):
        return ModelResult(name, model, error=error, notices=(f"{name} failed. {error}",))
    predictions = [trial.prediction for trial in folds if trial.prediction]
    prediction = Prediction(*map(np.concatenate, zip(*predictions, strict=True)))
    if isinstance(model.plugin, Classifier) and model.plugin.baseline:
        # Holding rows out makes their class the rarer, so with even classes each fold's majority is always wrong.
        prediction.classes[:] = cohort.matrix.class_shares().argmax()
    drops = [trial.drops for trial in folds if trial.drops is not None]
    asked = model
    answers_by = max((trial.answers_by for trial in folds), key=ANSWERS.index)
    if answers_by != asked.answers_by:
        model = asked.answering_by(answers_by)
    notices = [*_labels_only_notices(name, asked, model), *_option_notices(name, model, cohort.matrix)]
    if model.cells and model.gives_risks and model.options.rule == "probable":
        notices += _unpredicted_class_notices(name, prediction, cohort.matrix)
    result = ModelResult(
        name,
        model,
        Scores(tested, prediction, are_risks=model.gives_risks, ranks=model.ranks),
        sum(trial.seconds for trial in folds),
        last.model,
        notices=tuple(notices),
        searches=tuple(trial.search for trial in folds if trial.search),
        search=last.search if last.model else None,
        drops=pd.DataFrame(drops, columns=[column.name for column in cohort.inputs]) if drops else None,
    )
    try:
        return _described(result, cohort)
    except Exception as failure:
        return replace(result, notices=(*notices, f"{name} could not describe itself. {explain(failure)}"))


def _labels_only_notices(name: str, asked: Configured, model: Configured) -> Iterator[str]:
    if model.ranks:
        return
    yield f"{name} gives only classes, so it has no risks, AUC, curves or importance."
    if asked.options.calibrate or asked.options.rule != model.options.rule:
        yield f"The decision rule and recalibration need more than classes, so {name} ran without them."
    if model.cells and not asked.options.picks_score and asked.options.tune_by != model.options.tune_by:
        yield f"{name} was tuned for balanced accuracy, since the score asked for needs more than classes."


def _option_notices(name: str, model: Configured, table: Matrix) -> Iterator[str]:
    if table.weights is not None and not model.plugin.takes.weights:
        notice = f"{name} cannot use row weights, so every row weighed the same in it."
        if model.recalibrates or needs_correction(model, table):
            notice += " Its risks were then recalibrated with the weights."
        yield notice
    if model.options.search and not model.cells:
        yield f"{name} has no settings to tune."
    if model.options.rule == "sensitivity":
        events = int((table.y == table.positive).sum())
        aim = model.options.sensitivity
        if events / (events + 1) < aim - 1e-9:
            yield (
                f"With {events} rows of the positive class, {name} can expect a sensitivity of "
                f"{events / (events + 1):.3f} at best, short of {aim:g}."
            )


def _unpredicted_class_notices(name: str, prediction: Prediction, table: Matrix) -> Iterator[str]:
    """Tuning for good risks does not move the threshold, and a user may expect that it does."""
    if table.positive is not None and table.positive not in prediction.classes:
        yield (
            f"{name} never predicted '{table.classes[table.positive]}', which was no row's most probable class. "
            "Its risks may still be good. To find such rows, choose the decision rule balanced or sensitivity."
        )


@exit_refused()
def _described(result: ModelResult, cohort: Cohort) -> ModelResult:
    plugin, model = result.configured.plugin, result.model
    if model is None or model.estimator is None:
        return result
    fitted = (model.estimator, model.context)
    views = [*plugin.views(*fitted)]
    # Intervals do not allow for what steps or tuning have already learned from these rows.
    if isinstance(plugin, Classifier) and not result.configured.steps and not result.configured.cells:
        views += plugin.inference(cohort.matrix)
    notices = (*result.notices, *(f"{result.name}: {notice}" for notice in plugin.notices(*fitted)))
    return replace(result, details=dict(plugin.details(*fitted)), views=tuple(views), notices=notices)
