"""The sentences of a methods text on how a run's models were tested."""

from collections.abc import Iterator, Sequence

from workbench.data.dataset import Dataset
from workbench.data.privacy import file_name
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.tested import TestedRows
from workbench.evaluation.validation import Method, Validation
from workbench.wording import count, quoted


def design_sentences(
    outcome: Outcome, tables: Sequence[Dataset], validation: Validation, tested: Sequence[TestedRows]
) -> Iterator[str]:
    """Yield how the models were tested. `tested` has the tested rows of each table."""
    if validation.method is Method.TRAINING:
        yield "The models were tested on the rows that they learned from, so the scores are optimistic."
    elif validation.method is Method.TEST_FILE:
        yield f"The models learned from all analysed rows, and {_use_of_test_file(validation, tested[0])}."
    else:
        yield from _resampling(outcome, tables, validation, tested)
    if any(rows.weights is not None for rows in tested):
        yield "Each row counted in the scores by its weight."
    elif any(data.schema.weight for data in tables):
        yield "Every row counted the same in the scores."


def _use_of_test_file(validation: Validation, tested: TestedRows) -> str:
    name = file_name(validation.test or "")
    scored = len(tested.scored)
    if not scored:
        return f"were applied to {name}"
    which = " that could be scored" if scored < len(tested.rows) else ""
    return f"were tested on the {count(scored, 'row')} of {name}{which}"


def _resampling(
    outcome: Outcome, tables: Sequence[Dataset], validation: Validation, tested: Sequence[TestedRows]
) -> Iterator[str]:
    groups = dict.fromkeys(group.name for data in tables for group in data.schema.groups)
    has_units = any(rows.units is not None for rows in tested)
    if validation.method is Method.LEAVE_ONE_OUT:
        design = "leave-one-group-out cross-validation" if groups else "leave-one-out cross-validation"
    elif validation.method is Method.SPLIT:
        design = f"a stratified training:test {validation}"
    else:
        design = f"stratified {validation}"
    yield f"Performance was estimated by {design}, with the same parts for every model."
    if validation.method is not Method.LEAVE_ONE_OUT:
        yield from outcome.strata_sentences()
    fewest = min((len(rows.folds) // validation.repeats for rows in tested), default=validation.folds)
    if validation.method is Method.K_FOLD and fewest < validation.folds:
        yield f"For want of {'groups' if has_units else 'rows'}, as few as {fewest} folds were used."
    if groups:
        yield f"Rows that share a value of {quoted(groups)} were kept in one part."
    elif has_units:
        yield "Exact copies of a row were kept in one part."
    if any(len(rows.folds) > 1 for rows in tested):
        yield from outcome.design_sentences(tested)
