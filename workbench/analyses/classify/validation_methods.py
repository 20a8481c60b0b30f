"""The sentences on how a run's models were tested, scored and compared."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.results import Result
from workbench.document.phrases import listed, score_name
from workbench.document.privacy import file_name
from workbench.document.request import tables_of
from workbench.errors import Refusal
from workbench.evaluation.paired import paired_tests
from workbench.evaluation.patients import Patients
from workbench.evaluation.validation import Method, Validation
from workbench.outcomes.classes.bootstrap import DRAWS
from workbench.outcomes.classes.intervals import FEW_GROUPS, proportions
from workbench.outcomes.classes.scores import Tested
from workbench.wording import count, quoted


def design_sentences(result: Result, validation: Validation, tested: Sequence[Tested]) -> Iterator[str]:
    """`tested` has the tested rows of each table."""
    if validation.method is Method.TRAINING:
        yield "The models were tested on the rows that they learned from, so the scores are optimistic."
    elif validation.method is Method.TEST_FILE:
        yield f"The models learned from all analysed rows, and {_use_of_test_file(validation, tested[0])}."
    else:
        yield from _resampling(result, validation, tested)
    if any(rows.weights is not None for rows in tested):
        yield "Each row counted in the scores by its weight."
    elif any(data.schema.weight for data in tables_of(result)):
        yield "Every row counted the same in the scores."


def _use_of_test_file(validation: Validation, tested: Tested) -> str:
    name = file_name(validation.test or "")
    scored = len(tested.scored)
    if not scored:
        return f"were applied to {name}"
    which = " that could be scored" if scored < len(tested.rows) else ""
    return f"were tested on the {count(scored, 'row')} of {name}{which}"


def _resampling(result: Result, validation: Validation, tested: Sequence[Tested]) -> Iterator[str]:
    groups = dict.fromkeys(group.name for data in tables_of(result) for group in data.schema.groups)
    has_units = any(rows.units is not None for rows in tested)
    if validation.method is Method.LEAVE_ONE_OUT:
        design = "leave-one-group-out cross-validation" if groups else "leave-one-out cross-validation"
    elif validation.method is Method.SPLIT:
        design = f"a stratified training:test {validation}"
    else:
        design = f"stratified {validation}"
    yield f"Performance was estimated by {design}, with the same parts for every model."
    fewest = min((len(rows.folds) // validation.repeats for rows in tested), default=validation.folds)
    if validation.method is Method.K_FOLD and fewest < validation.folds:
        yield f"For want of {'groups' if has_units else 'rows'}, as few as {fewest} folds were used."
    if groups:
        yield f"Rows that share a value of {quoted(groups)} were kept in one part."
    elif has_units:
        yield "Exact copies of a row were kept in one part."
    if any(len(rows.folds) > 1 for rows in tested):
        yield from _pooling(tested)


def _pooling(tested: Sequence[Tested]) -> Iterator[str]:
    if not any(rows.ranked for rows in tested):
        yield "Scores come from the pooled predictions of all parts, and no AUC was computed."
        return
    yield (
        "AUC was computed within each part and averaged, with each part weighted by its number of pairs of a "
        "row with the class and a row without; other scores come from the pooled predictions."
    )


def scored_rows_sentences(result: ClassifyResult) -> Iterator[str]:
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


def interval_sentences(result: ClassifyResult) -> Iterator[str]:
    scores = next((model.scores for model in result.models if model.scores), None)
    tested = result.tested
    if scores is None or not len(tested.scored):
        return
    drawn = "rows" if tested.units is None else "groups"
    bootstrap = (
        f"a Bayesian bootstrap (up to {DRAWS:,} draws of random weights for the tested {drawn}, without "
        "refitting), widened by imagined patients who are all predicted wrongly for the lower bound and rightly "
        "for the upper"
    )
    if counted := [score_name(metric) for metric in proportions(scores, result.positive)]:
        correction = ", with a continuity correction" if len(tested.folds) > 1 else ""
        yield f"The 95% intervals of {listed(counted)} are Wilson's{correction}. The others come from {bootstrap}."
    else:
        yield f"The 95% intervals come from {bootstrap}."
    if tested.units is not None and Patients.of(tested).count < FEW_GROUPS:
        yield "As the groups are few, each interval also spans the one that single rows would give."


def calibration_sentences(result: ClassifyResult) -> Iterator[str]:
    has_risks = any(model.scores and model.scores.has_risks for model in result.models)
    tested = result.tested
    is_cross_validated = len(tested.folds) > tested.repeat.max(initial=0) + 1
    if has_risks and is_cross_validated and result.positive is not None:
        yield "The calibration slope allows for how holding out a part shifts the share of events in training."


def paired_test_sentences(result: ClassifyResult, metric: str) -> Iterator[str]:
    """Nothing, if the run allows no such test. A single model is tested against the baseline."""
    working = [model.scores for model in result.models if model.scores]
    subject = "Each pair of models was compared"
    if len(working) == 1 and result.baseline.scores:
        working.append(result.baseline.scores)
        subject = "The model and a baseline that always predicts the commonest class were compared"
    models = {str(number): scores for number, scores in enumerate(working)}
    with suppress(Refusal):
        tests = paired_tests(models, result.analysis.validation, metric, result.positive)
        test = (
            tests.test if tests.test.startswith("McNemar") else f"a {tests.test[0].lower()}{tests.test[1:]}"
        )
        holm = ", with Holm's correction" if len(tests.pairs) > 1 else ""
        yield f"{subject} on {score_name(tests.metric)} by {test} (two-sided){holm}."
