"""Which tables and figures each kind of run contributes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.analyses.classify import tuning
from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.analyses.cluster import tables as cluster_tables
from workbench.analyses.cluster.charts import projection_chart
from workbench.analyses.cluster.request import ClusterResult, Clusters
from workbench.analyses.compare import rank_tables
from workbench.analyses.compare.rank_charts import critical_difference_chart
from workbench.analyses.compare.result import CompareResult, ImportedScores
from workbench.analyses.compare.tables import Comparison, score_table, tests_of
from workbench.analyses.recommend import tables as meta_tables
from workbench.analyses.recommend.charts import ranking_chart
from workbench.analyses.recommend.request import Recommendation
from workbench.analyses.results import Result
from workbench.display.chart import Chart
from workbench.display.table import Table, labelled
from workbench.document.blocks import Part, Plot, Text, capped
from workbench.document.methods import score_name
from workbench.document.privacy import FEWEST_ROWS, has_names, has_tiny_class
from workbench.document.request import Request
from workbench.errors import Refusal
from workbench.outcomes.classes import inference_tables
from workbench.outcomes.classes import tables as classify_tables
from workbench.outcomes.classes.charts import importance_chart, precision_recall_chart, roc_chart
from workbench.outcomes.classes.risk_charts import calibration_chart, decision_chart
from workbench.registry import TableView

MOST_LINES = 45
MOST_PATIENTS = 2_000
MOST_DETAILED = 6
"""With more models in a run than this, none gets tables of its own."""
MAIN_SCORES = ["Model", "Accuracy", "Balanced accuracy", "Sensitivity", "Specificity", "AUC"]


def findings(result: Result, request: Request) -> Iterator[Part]:
    match result:
        case ClassifyResult():
            return _classified(result, request)
        case ClusterResult():
            return _clustered(result, request)
        case Recommendation():
            return _recommended(result, request)
    return _compared(result, request)


def _part(
    title: str, make: Callable[..., Table | Chart], *arguments: Any, height: float = 2.7
) -> Iterator[Part]:
    """The table or figure under a caption, in which {} is its own title; or nothing if it does not apply."""
    with suppress(Refusal):
        made = make(*arguments)
        made = replace(made, title=title.replace("{}", made.title, 1))
        yield capped(made, MOST_LINES) if isinstance(made, Table) else Plot(made, height)


def _classified(result: ClassifyResult, request: Request) -> Iterator[Part]:
    working, label = [model for model in result.models if model.scores], result.positive
    if working and len(result.tested.scored):
        yield _scores(result, request.brief or len(working) > 4)
        if not request.brief:
            yield from _part(
                "Differences between models", inference_tables.paired_table, result, request.metric, True
            )
            yield from () if label is None else _risks(result, label)
            for model in working if len(working) <= MOST_DETAILED else ():
                yield from _classifier(result, model, request)
    for model in working:
        if request.rows and model.scores:
            table = classify_tables.prediction_table(result, model.scores)
            yield capped(replace(table, title=f"Predictions of {model.configured.title}"), MOST_PATIENTS)


def _scores(result: ClassifyResult, brief: bool) -> Table:
    table = classify_tables.summary_table(result, titles=True, intervals=True)
    scores = table.frame.set_index("Model")
    frame = table.frame[MAIN_SCORES] if brief else labelled("Score", scores.columns, scores.T)
    note = f"{classify_tables.headline(result)}. {table.note}"
    return replace(table, title="Performance, with 95% intervals", frame=frame, note=note)


def _risks(result: ClassifyResult, label: int) -> Iterator[Part]:
    event = f"'{result.classes[label]}'"
    yield from _part(f"ROC curves for {event}", roc_chart, result, label)
    yield from _part(f"Precision-recall curves for {event}", precision_recall_chart, result, label)
    yield from _part("Calibration", inference_tables.calibration_table, result, label, True)
    yield from _part(f"Calibration of the risks of {event}", calibration_chart, result, label)
    yield from _part(f"Decision curves for {event}", decision_chart, result, label)


def _classifier(result: ClassifyResult, model: ModelResult, request: Request) -> Iterator[Part]:
    title = f"{{}}: {model.configured.title}"
    yield from _part(title, classify_tables.confusion_table, result, model.scores)
    if len(result.classes) > 2:
        yield from _part(
            f"Scores by class: {model.configured.title}", classify_tables.class_table, result, model.scores
        )
    if model.search:
        yield replace(
            capped(tuning.choices_table(model), MOST_LINES),
            title=f"Settings chosen by tuning: {model.configured.title}",
            note=tuning.tuning_verdict(result, model),
        )
    if model.drops is not None:
        yield from _part(title, importance_chart, model, height=3.2)
    # What a model learned names the inputs' labels, and may describe each class.
    telling = model.configured.plugin.holds_rows or has_names(result.data) or has_tiny_class(result.data)
    views = [view for view in model.views if isinstance(view, TableView)]
    if views and (request.rows or not telling):
        # Its tables restate one another, and the one with intervals, if any, is the last.
        yield from _part(f"{title}, fitted on all rows", _view_table, views[-1])


def _view_table(view: TableView) -> Table:
    return replace(Table.of(view), number_format=".3g")


def _clustered(result: ClusterResult, request: Request) -> Iterator[Part]:
    yield cluster_tables.summary_table(result, titles=True)
    for model in result.models:
        title = f"{{}}: {model.configured.title}"
        if model.partition and not request.brief:
            yield from _part(
                f"Cluster profiles: {model.configured.title}", _profiles, result, model, request.rows
            )
            yield from _part(title, cluster_tables.matching_table, result, model)
            yield from _part(title, projection_chart, result, model, height=3.2)
        if model.partition and request.rows:
            table = cluster_tables.assignment_table(result, model)
            yield capped(replace(table, title=f"Assignments of {model.configured.title}"), MOST_PATIENTS)


def _profiles(result: ClusterResult, model: Clusters, rows: bool) -> Table:
    table, partition = cluster_tables.profile_table(result, model), cluster_tables.partition_of(model)
    if rows:
        return table
    if has_names(result.data):
        raise Refusal("The commonest label could be a name.")
    names = cluster_tables.cluster_names(partition)
    tiny = [name for number, name in names.items() if (partition.labels == number).sum() < FEWEST_ROWS]
    note = f" Clusters of under {FEWEST_ROWS} rows are not described." * bool(tiny)
    return replace(table, frame=table.frame.drop(columns=tiny), note=table.note + note)


def _compared(result: Comparison, request: Request) -> Iterator[Part]:
    imported, metric = isinstance(result, ImportedScores), request.metric
    higher, control = request.higher_is_better or not imported, request.control
    if isinstance(result, CompareResult):
        control = dict(zip(result.names, result.scores(metric, True), strict=True)).get(control or "")
    title = f"{'Scores' if imported else f'The {score_name(metric)}'} of each model on each table, the best in bold"
    tests = tests_of(result, metric, control, True, higher)
    yield tests.verdict
    yield replace(score_table(result, metric, True, higher), title=title)
    if ranks := tests.ranks:
        yield rank_tables.rank_table(ranks)
        yield Plot(critical_difference_chart(ranks), min(6, 0.9 + 0.12 * len(ranks.order)))
        yield from [] if request.brief else [rank_tables.friedman_table(ranks)]
        yield from [rank_tables.control_table(ranks)] if control else []
    if tests.pairs and not request.brief:
        frame = tests.pairs.frame.sort_values("p", kind="stable")
        frame = frame.drop(columns=["z", "Wilcoxon p"], errors="ignore")  # so that it fits the page
        pairs = Table("Pairs of models, the clearest first", frame, tests.pairs.note, number_format=".3g")
        yield capped(pairs, MOST_LINES)
    yield from (Text(notice, "notice") for notice in tests.notices)


def _recommended(result: Recommendation, request: Request) -> Iterator[Part]:
    yield meta_tables.advice(result)
    ranking = meta_tables.ranking_table(result)
    yield replace(ranking, title="Expected balanced accuracy of each classifier")
    if not request.brief:
        yield Plot(ranking_chart(result), min(7, 0.8 + 0.13 * len(result.ranking)))
        yield meta_tables.measures_table(result.character, result.knowledge.characters)
        yield meta_tables.similar_table(result)
        yield meta_tables.record_table(result.knowledge.record)
