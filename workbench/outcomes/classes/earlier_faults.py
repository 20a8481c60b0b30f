"""The two ways in which release 0.1.0 got risks wrong, and how to tell the models and the runs that have them."""

from collections.abc import Callable, Sequence

from workbench.data.matrix import Matrix
from workbench.evaluation.records import ModelResult
from workbench.outcomes.classes.correction import follows_weights, weights_move_shares
from workbench.outcomes.classes.model import ClassModel
from workbench.registry import Classifier, Configured, Plugin
from workbench.registry.records import class_names

AFTER_BALANCING = "its correction for balanced classes can make the risks of a rare class far too low"
AFTER_WEIGHTS = "it did not correct risks for the row weights, so they and the decisions may be far off"


def model_fault(model: ClassModel, plugins: Sequence[Plugin], *, is_weighted: bool) -> str | None:
    """Return the fault of a fitted model, if it has one. Its own plugin is the first."""
    if model.learns_correction or model.policy.is_recalibrated:
        return None
    if _is_overcorrected(model, plugins):
        return AFTER_BALANCING
    if is_weighted and not follows_weights(plugins[0]):
        return AFTER_WEIGHTS
    return None


def result_fault(result: ModelResult, weighted_table: Callable[[], Matrix] | None) -> str | None:
    """Return the fault of a model's result, if it has one. `weighted_table` is given if the rows had weights."""
    configured = result.configured
    if configured.learns_correction or configured.recalibrates:
        return None
    if result.scores is None or not result.scores.are_risks:
        return None
    if _was_overcorrected(configured):
        return AFTER_BALANCING
    if weighted_table and not follows_weights(configured.plugin) and weights_move_shares(weighted_table()):
        return AFTER_WEIGHTS
    return None


def _is_overcorrected(model: ClassModel, plugins: Sequence[Plugin]) -> bool:
    """Return whether Bayes' rule was applied to an estimator, or to a member, for which it does not hold."""
    if model.policy.is_recalibrated:
        return False
    if model.policy.offsets.any() and not _follows_shares(model, plugins):
        return True
    # A stack's final classifier has learned what its members' numbers mean.
    final = getattr(model.estimator, "final_", None)
    parts = getattr(model.estimator, "members_", []) if final is None else [final]
    return any(_is_overcorrected(part.model_, plugins) for part in parts if hasattr(part, "model_"))


def _follows_shares(model: ClassModel, plugins: Sequence[Plugin]) -> bool:
    """Return whether the estimator is of a class that belongs to a plugin which follows the class shares."""
    following = [plugin for plugin in plugins if isinstance(plugin, Classifier) and plugin.follows_shares]
    names = class_names(saved for plugin in following for saved in plugin.saved_types)
    return any(name.endswith(f".{type(model.estimator).__name__}") for name in names)


def _was_overcorrected(model: Configured) -> bool:
    """Return what `_is_overcorrected` would, from the settings, since a run need not hold its fitted models."""
    plugin = model.plugin
    if model.recalibrates or not isinstance(plugin, Classifier):
        return False
    if model.undoes_balancing_by_bayes and not plugin.follows_shares:
        return True
    final = model.settings.get("final")
    parts = [final] if isinstance(final, Configured) else model.members
    return any(map(_was_overcorrected, parts))
