"""The methods of a run in words, from what it really did."""

import platform
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version

from workbench import __version__
from workbench.analyses.classify.model_methods import (
    classifier_sentences,
    encoding_sentences,
    named,
    step_sentences,
)
from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.analyses.classify.validation_methods import (
    calibration_sentences,
    design_sentences,
    interval_sentences,
    paired_test_sentences,
    scored_rows_sentences,
)
from workbench.analyses.cluster.request import ClusterResult, Clusters
from workbench.analyses.compare.result import CompareResult, ImportedScores
from workbench.analyses.recommend.request import Recommendation
from workbench.analyses.results import Result
from workbench.document.phrases import References, listed, score_name
from workbench.document.privacy import file_name
from workbench.document.request import Request
from workbench.errors import Refusal
from workbench.evaluation.importance import MOST_ROWS, SHUFFLES
from workbench.registry import Clusterer, Configured
from workbench.stats.ranks import rank_tests
from workbench.wording import count

__all__ = ["References", "listed", "methods", "score_name", "software"]

LIBRARIES = ("scikit-learn", "imbalanced-learn", "numpy", "scipy", "pandas", "numba")


def methods(result: Result, request: Request, references: References) -> str:
    match result:
        case ClassifyResult():
            sentences = _classified(result, request, references)
        case ClusterResult():
            sentences = _clustered(result, references)
        case Recommendation():
            sentences = _recommended(result)
        case _:
            sentences = _compared(result, request, references)
    seed = [] if isinstance(result, ImportedScores) else [f"The random seed was {result.analysis.seed}."]
    return " ".join([*sentences, *seed])


def software() -> str:
    libraries = listed([f"{name} {version(name)}" for name in LIBRARIES])
    return (
        f"This report was made by Clinical ML Workbench {__version__} on Python {platform.python_version()}, "
        f"with {libraries}."
    )


def _classified(result: ClassifyResult, request: Request, references: References) -> Iterator[str]:
    data = result.data
    # In a brief report many runs share one paragraph, and each one's table names its outcome and its rows.
    if not request.brief and data.schema.target:
        positive = f", with '{data.positive}' as the positive class" if data.positive else ""
        yield f"The outcome was '{data.schema.target.name}'{positive}."
    yield from classifier_sentences(result, [model.configured for model in result.models], references)
    yield from _failures(result.models)
    yield from design_sentences(result, result.analysis.validation, [result.tested])
    if not request.brief:
        yield from scored_rows_sentences(result)
    yield from interval_sentences(result)
    if not request.brief:
        yield from calibration_sentences(result)
        yield from paired_test_sentences(result, request.metric)
    if any(model.drops is not None and model.drops.notna().any(axis=None) for model in result.models):
        yield (
            f"An input's importance is the mean drop in AUC over {SHUFFLES} shuffles of it among up to "
            f"{MOST_ROWS:,} tested rows of each part."
        )


def _failures(models: Sequence[ModelResult | Clusters]) -> Iterator[str]:
    if failed := [model.configured.title for model in models if model.error]:
        yield f"{listed(failed)} failed, and gave no results."


def _clustered(result: ClusterResult, references: References) -> Iterator[str]:
    models = [model.configured for model in result.models]
    yield f"Rows were clustered on their inputs by {listed([named(model, references) for model in models])}."
    yield from step_sentences(models, references, "")
    yield from encoding_sentences(result, models, "")
    for model in models:
        most_rows = model.plugin.most_rows if isinstance(model.plugin, Clusterer) else None
        if most_rows and len(result.data) > most_rows:
            yield (
                f"{model.title} ran on a random sample of {most_rows:,} rows, and each other row joined the "
                "cluster of its nearest row in that sample."
            )
    yield from _failures(result.models)
    if result.data.schema.weight:
        yield "Each row counted once, whatever its weight."
    if result.data.schema.target:
        yield "The outcome took no part in the clustering, and was only compared with the clusters."


def _compared(
    result: CompareResult | ImportedScores, request: Request, references: References
) -> Iterator[str]:
    if isinstance(result, ImportedScores):
        best = "higher" if request.higher_is_better else "lower"
        yield f"Scores made elsewhere were read from {file_name(result.path)}; {best} is better."
        yield from _rank_tests(result, request)
        return
    yield from classifier_sentences(result, _as_run(result), references)
    tested = [table.tested for table in result.tables if table.tested]
    yield from design_sentences(result, result.analysis.validation, tested)
    if result.waiting:
        yield "The run was stopped before every model had been tested on every table, so no test was made."
        return
    has_two_scores = result.scores(request.metric).count(axis=1) > 1
    if has_two_scores.sum() == 1 and (only := result.classified(int(has_two_scores.argmax()))):
        yield from paired_test_sentences(only, request.metric)
    else:
        yield f"The models were compared on {score_name(request.metric)}."
        yield from _rank_tests(result, request)


def _as_run(result: CompareResult) -> list[Configured]:
    """The models with the options that they ran with, which suit what their estimators turned out to give."""
    models = []
    for place, asked in enumerate(result.models):
        cells = [table.cells[place] for table in result.tables if table.cells]
        models.append(next((cell.configured for cell in cells if cell and cell.scores), asked))
    return models


def _rank_tests(result: CompareResult | ImportedScores, request: Request) -> Iterator[str]:
    with suppress(Refusal):
        tests = rank_tests(result.scores(request.metric))
        tables = count(tests.tables, "table")
        if len(tests.ranks) == 2:
            yield f"Their wins over {tables} were tested by the exact sign test, which is Friedman's test for two."
        else:
            yield (
                f"Their ranks over {tables} were tested by Friedman's test, and pairs by the difference of their "
                "mean ranks, with Holm's correction."
            )


def _recommended(result: Recommendation) -> Iterator[str]:
    yield (
        f"The balanced accuracy of {count(len(result.ranking), 'classifier')} was forecast from the table's "
        "complexity measures, its shape and the scores of a few quick models, set against those of "
        f"{count(len(result.knowledge.scores), 'known table')}. The forecast is no validation on these patients."
    )
    yield "Whether any of the quick models beat chance was judged by a permutation test at 5%."
    yield (
        "The forecast assumes the settings that each had on those tables, which for most includes a balanced "
        "decision rule."
    )
