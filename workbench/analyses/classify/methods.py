"""The methods of a run of Classify in words, from what it really did."""

from collections.abc import Iterator
from contextlib import suppress

from workbench.analyses.classify.differences import tests_between_models
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.classify.subgroups import SUBGROUPS
from workbench.analyses.design_methods import design_sentences
from workbench.analyses.model_methods import failure_sentences, learner_sentences
from workbench.analyses.options import chosen_metric
from workbench.display.references import References
from workbench.display.view import Subject
from workbench.errors import Refusal
from workbench.evaluation.importance import MOST_ROWS, SHUFFLES
from workbench.evaluation.patients import Patients
from workbench.wording import count, quoted


def methods(subject: Subject[ClassifyResult], references: References) -> Iterator[str]:
    result = subject.result
    outcome = result.outcome
    # In a brief report many runs share one paragraph, and each one's table names its outcome and its rows.
    in_full = not subject.is_brief
    if in_full:
        yield outcome.question_sentence()
    models = [model.configured for model in result.models]
    yield from learner_sentences(outcome, models, result.datasets, references, tested=[result.tested_data])
    yield from failure_sentences(result.models)
    yield from design_sentences(outcome, result.datasets, result.validation, [result.tested])
    if in_full:
        yield from _scored_rows_sentences(result)
    scores = [model.scores for model in result.models if model.scores]
    if scores and result.is_scored:
        yield from outcome.score_sentences(scores, is_brief=subject.is_brief)
        if in_full:
            yield from paired_test_sentences(result, chosen_metric(subject))
        yield from _further_sentences(subject)
    yield f"The random seed was {result.analysis.seed}."


def _scored_rows_sentences(result: ClassifyResult) -> Iterator[str]:
    tested = result.tested
    scored = tested.row_count(tested.scored)
    if not scored:
        yield f"Its {count(tested.row_count(), 'row')} could be predicted but not scored."
        return
    groups = "" if tested.units is None else f", in {count(Patients.of(tested).count, 'group')}"
    yield f"The scores rest on {count(scored, 'tested row')}{groups}."
    if unscored := tested.row_count() - scored:
        lack = "no known outcome" if tested.weights is None else "no known outcome or no weight"
        yield f"Predictions for {count(unscored, 'further row')} with {lack} were not scored."


def paired_test_sentences(result: ClassifyResult, metric: str) -> Iterator[str]:
    """Yield nothing if the run allows no such test. A single model is tested against the baseline."""
    compared = "Each pair of models was compared"
    if sum(model.scores is not None for model in result.models) == 1:
        compared = f"The model and {result.outcome.baseline_phrase} were compared"
    with suppress(Refusal):
        tests = tests_between_models(result, metric)
        test = tests.test
        if not test.startswith("McNemar"):
            test = f"a {test[0].lower()}{test[1:]}"
        holm = ", with Holm's correction" if len(tests.pairs) > 1 else ""
        yield f"{compared} on {result.outcome.metrics[tests.metric].in_sentence} by {test} (two-sided){holm}."


def _further_sentences(subject: Subject[ClassifyResult]) -> Iterator[str]:
    """Yield the methods of the views that the report has only because they were asked for."""
    outcome = subject.result.outcome
    choices = subject.choices
    can_rank = subject.result.tested.ranked and any(
        outcome.has_importance(model.configured) for model in subject.result.models
    )
    if choices.asks_for("importance") and can_rank:
        yield (
            f"An input's importance is the mean drop in {outcome.metrics[outcome.importance_metric].in_sentence} "
            f"over {SHUFFLES} shuffles of it among up to {MOST_ROWS:,} tested rows of each part."
        )
    if choices.asks_for("subgroups"):
        offered = SUBGROUPS.offered(subject)
        if columns := [name for name in choices.picks.get(SUBGROUPS.id, offered) if name in offered]:
            yield (
                f"The same predictions were scored within subgroups by {quoted(columns)}, without refitting or a "
                "test between them."
            )
