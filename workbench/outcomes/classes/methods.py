"""What a methods text says only of classes: risks, decisions, the AUC and the intervals."""

from collections.abc import Iterator, Sequence

from workbench.evaluation.patients import Patients
from workbench.evaluation.sentences import by_models
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.warm_up import with_parts
from workbench.outcomes.classes.bootstrap import DRAWS
from workbench.outcomes.classes.correction import SLIGHT_CHANGE, follows_weights
from workbench.outcomes.classes.intervals import FEW_GROUPS, proportions
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import ClassScores
from workbench.registry import Configured
from workbench.wording import listed


def model_sentences(models: Sequence[Configured], *, is_weighted: bool) -> Iterator[str]:
    yield from by_models(models, [_correction(model, is_weighted) for model in models])
    yield from by_models(models, [_decision(model) for model in models])


def _correction(model: Configured, is_weighted: bool) -> str:
    """Return what was done to the model's probabilities to make them risks, if anything."""
    platt = f"by Platt's scaling on {model.options.inner_folds} inner folds"
    if not model.gives_risks:
        return ""
    if model.balances and (model.learns_correction or model.recalibrates):
        return f"after balancing, risks were corrected to the real class shares {platt}"
    if model.recalibrates:
        return f"risks were recalibrated {platt}"
    if model.undoes_balancing_by_bayes:
        return "after balancing, risks were corrected to the real class shares by Bayes' rule"
    if any(part.undoes_balancing_by_bayes for part in with_parts(model.members)):
        return "the risks of balanced members were corrected to the real class shares by Bayes' rule"
    if is_weighted and model.learns_correction and not follows_weights(model.plugin):
        return (
            f"risks were recalibrated with the weights {platt} wherever the weights changed a class's share "
            f"of the training rows by more than {SLIGHT_CHANGE:.0%} of itself"
        )
    return ""


def _decision(model: Configured) -> str:
    options = model.options
    if model.is_baseline:
        return "the commonest class of the whole training table was predicted"
    if not model.ranks:
        return "only classes were predicted, with no risks or scores"
    if options.rule == "sensitivity":
        return f"the threshold aimed at a sensitivity of {options.sensitivity:g} on {options.inner_folds} inner folds"
    if options.rule == "balanced":
        return "the class with the highest risk relative to its training share was predicted"
    if not model.gives_risks:
        return "the class with the highest score was predicted, and the scores are not risks"
    if model.undoes_balancing_by_bayes:
        return "the class with the highest probability before that correction was predicted"
    if model.balances and model.learns_correction:
        return (
            "the predicted class was the one with the highest risk after reweighting to the balanced class "
            "shares, so its own risk may be under one half"
        )
    return "the most probable class was predicted"


def pooling_sentences(tested: Sequence[TestedRows]) -> Iterator[str]:
    if not any(rows.ranked for rows in tested):
        yield "Scores come from the pooled predictions of all parts, and no AUC was computed."
        return
    yield (
        "AUC was computed within each part and averaged, with each part weighted by its number of pairs of a "
        "row with the class and a row without; other scores come from the pooled predictions."
    )


def interval_sentences(scores: ClassScores, positive: int | None) -> Iterator[str]:
    tested = scores.tested
    drawn = "rows" if tested.units is None else "groups"
    bootstrap = (
        f"a Bayesian bootstrap (up to {DRAWS:,} draws of random weights for the tested {drawn}, without "
        "refitting), widened by imagined patients who are all predicted wrongly for the lower bound and rightly "
        "for the upper"
    )
    if counted := [METRICS[metric].in_sentence for metric in proportions(scores, positive)]:
        correction = ", with a continuity correction" if len(tested.folds) > 1 else ""
        yield f"The 95% intervals of {listed(counted)} are Wilson's{correction}. The others come from {bootstrap}."
    else:
        yield f"The 95% intervals come from {bootstrap}."
    if tested.units is not None and Patients.of(tested).count < FEW_GROUPS:
        yield "As the groups are few, each interval also spans the one that single rows would give."


def calibration_sentences(models: Sequence[ClassScores]) -> Iterator[str]:
    tested = models[0].tested
    is_cross_validated = len(tested.folds) > tested.repeat.max(initial=0) + 1
    if is_cross_validated and any(scores.has_risks for scores in models):
        yield "The calibration slope allows for how holding out a part shifts the share of events in training."
