"""From one model's trials to its result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.notices import Notice, note, reason_of
from workbench.errors import exit_refused
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.records import ModelResult, Trial
from workbench.evaluation.tested import TestedRows
from workbench.registry import Configured, Supervised


def gather(
    name: str,
    model: Configured,
    *,
    folds: Sequence[Trial],
    final: Trial,
    tested: TestedRows,
    cohort: Cohort,
) -> ModelResult:
    """Return one model's trials as its result. `final` holds the model of all rows, if there is one."""
    errors = [trial.error for trial in [*folds, final] if trial.error]
    if errors:
        return ModelResult(name, model, error=str(errors[0]), notices=(errors[0].after(f"{name} failed."),))
    drops = [trial.drops for trial in folds if trial.drops is not None]
    is_measured = not np.isnan(drops).all()
    result = ModelResult(
        name,
        model,
        seconds=sum(trial.seconds for trial in folds),
        model=final.model,
        searches=tuple(trial.search for trial in folds if trial.search),
        search=final.search if final.model else None,
        drops=pd.DataFrame(drops, columns=[column.name for column in cohort.inputs]) if is_measured else None,
    )
    result = cohort.outcome.score_trials(result, folds, tested, cohort.matrix)
    result = _with_notices(result, *_option_notices(name, model))
    try:
        return _described(result, cohort)
    except Exception as error:
        return _with_notices(result, reason_of(error).after(f"{name} could not describe itself."))


def _option_notices(name: str, model: Configured) -> Iterator[Notice]:
    if model.options.search and not model.combinations:
        yield note(f"{name} has no settings to tune.")


@exit_refused()
def _described(result: ModelResult, cohort: Cohort) -> ModelResult:
    """Return the result with all that its plugin tells of the model of all rows."""
    model = result.model
    if model is None or model.estimator is None:
        return result
    configured = result.configured
    plugin = configured.plugin
    views = [*plugin.views(model.estimator, model.context)]
    # Intervals do not allow for what steps or tuning have already learned from these rows.
    if isinstance(plugin, Supervised) and not configured.steps and not configured.combinations:
        views += plugin.inference(cohort.matrix)
    details = dict(plugin.details(model.estimator, model.context))
    notices = [note(f"{result.name}: {text}") for text in plugin.notices(model.estimator, model.context)]
    return _with_notices(replace(result, details=details, views=tuple(views)), *notices)


def _with_notices(result: ModelResult, *notices: Notice) -> ModelResult:
    return replace(result, notices=(*result.notices, *notices))
