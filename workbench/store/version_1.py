"""What must be said of the models and runs that release 0.1.0 made.

They are told by what they hold and not by the file's version, because they may have been saved again since.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from workbench.analyses.analysis import Result
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.predict.predictor import Predictor
from workbench.data.dataset import Dataset
from workbench.evaluation.model import Model
from workbench.evaluation.records import ModelResult
from workbench.outcomes.classes.correction import follows_weights, weights_move_shares
from workbench.outcomes.classes.member import Member
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Classifier, Configured, Plugin
from workbench.store.serialiser import full_name, short_name
from workbench.wording import quoted

AFTER_BALANCING = "its correction for balanced classes can make the risks of a rare class far too low"
AFTER_WEIGHTS = "it did not correct risks for the row weights, so they and the decisions may be far off"


def model_notices(predictor: Predictor) -> list[str]:
    """A warning if the saved model's risks are wrong. It predicts as it always did."""
    model = predictor.model
    if model.learns_correction or model.policy.is_recalibrated or not predictor.gives_risks:
        return []
    if _is_overcorrected(model, predictor.plugins):
        fault = AFTER_BALANCING
    elif predictor.trained.weight and not follows_weights(predictor.plugins[0]):
        fault = AFTER_WEIGHTS
    else:
        return []
    return [f"Do not rely on this model's risks. An earlier version made it, and {fault}. Train it again."]


def run_notices(runs: Sequence[tuple[str, Result]]) -> list[str]:
    """A warning for each run, and each fault, that gave wrong risks."""
    notices = []
    for title, result in runs:
        names_by_fault: dict[str, dict[str, None]] = {}
        for fault, name in _faults(result):
            names_by_fault.setdefault(fault, {})[name] = None
        notices += [
            f"Do not rely on the risks of {quoted(names)} in the run '{title}'. An earlier version made it, "
            f"and {fault}. Run it again."
            for fault, names in names_by_fault.items()
        ]
    return notices


def _is_overcorrected(model: Model, plugins: Sequence[Plugin]) -> bool:
    """Whether Bayes' rule was applied to an estimator, or to a member, for which it does not hold."""
    if model.policy.is_recalibrated:
        return False
    exact_types = {
        short_name(name)
        for plugin in plugins
        if isinstance(plugin, Classifier) and plugin.follows_shares
        for name in plugin.saved_types
    }
    if model.policy.offsets.any() and short_name(full_name(type(model.estimator))) not in exact_types:
        return True
    # A stack's final classifier has learned what its members' numbers mean.
    final = getattr(model.estimator, "final_", None)
    parts = getattr(model.estimator, "members_", []) if final is None else [final]
    return any(_is_overcorrected(part.model_, plugins) for part in parts if isinstance(part, Member))


def _faults(result: Result) -> Iterator[tuple[str, str]]:
    """Each fault with the name of a model that has it."""
    tables: list[tuple[Any, Sequence[ModelResult | None]]] = []
    if isinstance(result, ClassifyResult):
        tables = [(result.data, result.models)]
    elif isinstance(result, CompareResult):
        tables = [(table.data, table.cells) for table in result.tables]
    for data, models in tables:
        for model in filter(None, models):
            configured = model.configured
            if configured.learns_correction or configured.recalibrates:
                continue
            if model.scores is None or not model.scores.are_risks:
                continue
            if _was_overcorrected(configured):
                yield AFTER_BALANCING, model.name
            elif not follows_weights(configured.plugin) and _weights_matter(data):
                yield AFTER_WEIGHTS, model.name


def _weights_matter(data: Dataset) -> bool:
    return data.schema.weight is not None and weights_move_shares(cohort_of(data).matrix)


def _was_overcorrected(model: Configured) -> bool:
    """As `_is_overcorrected`, from the settings, since a run need not hold its fitted models."""
    plugin = model.plugin
    if model.recalibrates or not isinstance(plugin, Classifier):
        return False
    if model.undoes_balancing_by_bayes and not plugin.follows_shares:
        return True
    final = model.settings.get("final")
    return any(map(_was_overcorrected, [final] if isinstance(final, Configured) else model.members))
