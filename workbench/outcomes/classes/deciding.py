"""Choosing a classifier's policy from its options, and telling the user what came of those."""

from collections.abc import Callable, Iterator

import numpy as np

from workbench.data.matrix import Matrix
from workbench.evaluation.records import HeldOut
from workbench.outcomes.classes.correction import needs_correction
from workbench.outcomes.classes.policy import ClassPrediction, Policy, recalibrated
from workbench.registry import Configured


def chosen_policy(
    model: Configured,
    table: Matrix,
    *,
    learned_shares: np.ndarray,
    held_out: Callable[[], HeldOut],
    recalibrates: bool,
) -> Policy:
    """Return the policy that the model's options ask for. `held_out` is called at most once, and only if needed."""
    options = model.options
    policy = Policy(np.zeros(len(learned_shares)))
    risk_shares = learned_shares
    if recalibrates or options.rule == "sensitivity":
        scores = held_out().answers
        if recalibrates:
            policy = recalibrated(scores, table)
            risk_shares = table.class_shares()
        if options.rule == "sensitivity":
            return policy.reaching(options.sensitivity, scores, table)
    if options.rule == "balanced":
        return policy.favouring(np.ones(len(risk_shares)), risk_shares)
    if model.balances and recalibrates:
        # Balancing is meant to shift the decisions, which the corrected risks alone would undo.
        return policy.favouring(learned_shares, risk_shares)
    return policy


def remarks_on_options(
    name: str, *, asked: Configured, model: Configured, prediction: ClassPrediction, table: Matrix
) -> Iterator[str]:
    """Yield where the `model` as it ran falls short of what was `asked` for."""
    if not model.ranks:
        yield from _remarks_on_labels_only(name, asked, model)
    if table.weights is not None and not model.plugin.takes.weights:
        remark = f"{name} cannot use row weights, so every row weighed the same in it."
        if model.recalibrates or needs_correction(model, table):
            remark += " Its risks were then recalibrated with the weights."
        yield remark
    if model.options.rule == "sensitivity":
        events = int((table.y == table.positive).sum())
        reachable = events / (events + 1)
        if reachable < model.options.sensitivity - 1e-9:
            yield (
                f"With {events} rows of the positive class, {name} can expect a sensitivity of "
                f"{reachable:.3f} at best, short of {model.options.sensitivity:g}."
            )
    # Tuning for good risks does not move the threshold, and a user may expect that it does.
    tuned_for_risks = model.combinations and model.gives_risks and model.options.rule == "probable"
    if tuned_for_risks and table.positive is not None and table.positive not in prediction.classes:
        yield (
            f"{name} never predicted '{table.classes[table.positive]}', which was no row's most probable class. "
            "Its risks may still be good. To find such rows, choose the decision rule balanced or sensitivity."
        )


def _remarks_on_labels_only(name: str, asked: Configured, model: Configured) -> Iterator[str]:
    yield f"{name} gives only classes, so it has no risks, AUC, curves or importance."
    if asked.options.calibrate or asked.options.rule != model.options.rule:
        yield f"The decision rule and recalibration need more than classes, so {name} ran without them."
    if (
        model.combinations
        and not asked.options.picks_score
        and asked.options.tune_by != model.options.tune_by
    ):
        yield f"{name} was tuned for balanced accuracy, since the score asked for needs more than classes."
