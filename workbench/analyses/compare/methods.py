"""The methods of a comparison in words, from what it really did."""

from collections.abc import Iterator
from typing import Any

from workbench.analyses.classify.methods import paired_test_sentences
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.design_methods import design_sentences
from workbench.analyses.model_methods import learner_sentences
from workbench.analyses.options import chosen_metric
from workbench.display.references import References
from workbench.display.view import Subject
from workbench.registry import Configured
from workbench.wording import count


def methods(subject: Subject[CompareResult], references: References) -> Iterator[str]:
    result = subject.result
    tables = [table for table in result.tables if not table.error]
    if not tables:
        yield "Every table was left out, so no model was tested."
        return
    # These sentences depend on the kind of outcome alone, which all the tables share.
    outcome = tables[0].outcome
    tested = [table.tested for table in tables if table.tested]
    yield from learner_sentences(outcome, _models_as_run(result), result.datasets, references)
    yield from design_sentences(outcome, result.datasets, result.analysis.validation, tested)

    metric = chosen_metric(subject)
    if result.waiting:
        yield "The run was stopped before every model had been tested on every table, so no test was made."
    elif only := result.only_compared_table(metric):
        yield from paired_test_sentences(only, metric)
    else:
        yield f"The models were compared on {outcome.metrics[metric].in_sentence}."
        yield from rank_test_sentences(subject)
    yield f"The random seed was {result.analysis.seed}."


def rank_test_sentences(subject: Subject[Any]) -> Iterator[str]:
    """Yield how the models' ranks were tested, if they could be."""
    tests = subject.result.tests(subject.picks, subject.titles).ranks
    if tests is None:
        return
    tables = count(tests.tables, "table")
    if len(tests.ranks) == 2:
        yield f"Their wins over {tables} were tested by the exact sign test, which is Friedman's test for two."
    else:
        yield (
            f"Their ranks over {tables} were tested by Friedman's test, and pairs by the difference of their "
            "mean ranks, with Holm's correction."
        )


def _models_as_run(result: CompareResult) -> list[Configured]:
    """Return the models with the options that they ran with, which suit what their estimators turned out to give."""
    models = []
    for column, asked in enumerate(result.models):
        cells = [table.cells[column] for table in result.tables]
        models.append(next((cell.configured for cell in cells if cell and cell.scores), asked))
    return models
