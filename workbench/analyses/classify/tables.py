"""The tables of a run's scores, whatever its outcome."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.question import by_groups
from workbench.display.table import Table, interval_text, labelled
from workbench.evaluation.metric import column_formats, help_by_title, line_format, titled
from workbench.evaluation.records import ModelResult
from workbench.evaluation.validation import Method
from workbench.wording import count


def headline(result: ClassifyResult) -> str:
    """Return what was tested, and how."""
    target = result.data.schema.target
    tested = result.tested
    parts = [
        f"Predicting {target.name if target else ''} in {result.data.name}",
        f"{result.validation_used}{by_groups(result.data)}",
    ]
    if result.is_scored:
        parts.append(f"{count(tested.row_count(tested.scored), 'row')} tested")
    else:
        parts.append(f"{count(tested.row_count(), 'row')} predicted")
    weight = result.tested_data.schema.weight
    if weight and tested.weights is not None:
        parts.append(f"weighted by {weight.name}")
    if result.analysis.steps:
        parts.append(f"steps: {', '.join(result.analysis.steps)}")
    return ", ".join(parts)


def summary_table(result: ClassifyResult, titles: bool = False, intervals: bool = False) -> Table:
    """Return a row of scores for each model, and one for the baseline."""
    metrics = result.outcome.metrics
    models = result.named_models(titles)
    values = pd.DataFrame([result.metrics(model) for model in models])
    formats = {name: metrics[name].format_for(values[name]) for name in values}
    cells = values
    if intervals:
        rows = []
        for model, (_, scores) in zip(models, values.iterrows(), strict=True):
            ends = result.intervals(model)
            rows.append({name: interval_text(scores[name], *ends[name], formats[name]) for name in metrics})
        cells = pd.DataFrame(rows)
    frame = labelled("Model", [model.name for model in models], titled(cells, metrics))
    by_position = dict(enumerate(formats.values(), start=1))
    return Table("Scores", frame, result.outcome.scores_note(), help_by_title(metrics), formats=by_position)


def main_scores_first(result: ClassifyResult, summary: Table) -> Table:
    """Return a summary with intervals, whose wide cells would otherwise push the main scores out of sight."""
    first = ["Model", *_main_titles(result)]
    return replace(summary, frame=summary.frame[[*first, *summary.frame.columns.drop(first)]])


def performance_table(result: ClassifyResult, *, is_brief: bool) -> Table:
    """Return the scores with their intervals, in a shape that fits a page."""
    summary = summary_table(result, titles=True, intervals=True)
    if is_brief:
        kept = {"Model", *_main_titles(result)}
        frame = summary.frame[[title for title in summary.frame if title in kept]]
    else:
        by_model = summary.frame.set_index("Model")
        frame = labelled("Score", by_model.columns, by_model.T)
    return Table(
        "Performance, with 95% intervals", frame, f"{headline(result)}. {summary.note}", summary.help
    )


def _main_titles(result: ClassifyResult) -> list[str]:
    return [result.outcome.metrics[name].title for name in result.outcome.main_metrics]


def interval_table(result: ClassifyResult, model: ModelResult) -> Table:
    result.require_scores()
    values = result.metrics(model)
    ends = result.intervals(model)
    methods, explanation = result.outcome.interval_methods(model.scores)
    help = {
        "Value": "The score on the tested rows.",
        "Low": "The lower end of the 95% interval.",
        "High": "The upper end of the 95% interval.",
        "Method": explanation,
    }
    rows = [
        (metric.title, values[name], *ends[name], None if np.isnan(values[name]) else methods[name])
        for name, metric in result.outcome.metrics.items()
    ]
    note = "95% intervals for patients like those tested. They do not allow for choosing the best of several models."
    if result.validation.method is Method.TRAINING:
        note = "These 95% intervals surround optimistic scores, and do not hold for new patients."
    return Table(
        "Intervals",
        pd.DataFrame(rows, columns=["Metric", *help]),
        note,
        help,
        line_format(values, result.outcome.metrics),
    )


def fold_table(result: ClassifyResult, model: ModelResult) -> Table:
    tested = result.tested
    metrics = result.outcome.metrics
    scores = titled(pd.DataFrame(result.outcome.by_fold(model.scores)), metrics)
    repeats = pd.Series([tested.repeat[entries[0]] + 1 for entries in tested.folds])
    names = (repeats.groupby(repeats).cumcount() + 1).astype(str)
    if repeats.max() > 1:
        names = repeats.astype(str) + "." + names
    frame = labelled("Fold", [*names, "Mean", "SD"], pd.concat([scores, scores.agg(["mean", "std"])]))
    frame.insert(1, "Rows", pd.array([*map(len, tested.folds), None, None], "Int64"))
    note = (
        "The folds share training rows, so their SD is not a standard error. "
        "In this mean a small fold counts as much as a large one, unlike in the run's scores."
    )
    return Table("By fold", frame, note, help_by_title(metrics), formats=column_formats(frame, metrics))
