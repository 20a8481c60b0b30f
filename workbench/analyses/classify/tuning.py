"""What tuning found, always beside the nested score, which is the one to report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.analyses.classify.result import ClassifyResult
from workbench.display.chart import Chart, heat_map
from workbench.display.table import Table, labelled
from workbench.display.view import Reported, Subject, View
from workbench.errors import Refusal
from workbench.evaluation.metric import Metric
from workbench.evaluation.records import ModelResult, Search
from workbench.notation.spec import value_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_HEAT_CELLS = 400


def tuning_verdict(result: ClassifyResult, model: ModelResult) -> str:
    search = _search(model)
    nested = result.metrics(model)[model.configured.options.tune_by]
    metric = _metric(result, model)
    digits = _score_format(result, model)
    return (
        f"{metric.title}: {nested:{digits}} nested, which is the figure to report; "
        f"{search.scores[search.best]:{digits}} in the best cell, which is optimistic."
    )


def grid_table(result: ClassifyResult, model: ModelResult) -> Table:
    """Return each combination's score in the search on all rows, and how many folds chose it."""
    times_chosen = Counter(search.best for search in model.searches)
    combinations = range(len(model.configured.combinations))
    frame = _settings(model, combinations)
    frame["Score (optimistic)"] = _search(model).scores
    frame["Folds that chose it"] = [times_chosen[combination] for combination in combinations]
    lowest_first = not _metric(result, model).higher_is_better
    frame = frame.dropna().sort_values("Score (optimistic)", ascending=lowest_first, kind="stable")
    note = f"{tuning_verdict(result, model)} This is the search on all rows."
    return Table("Tuning grid", frame, note, number_format=_score_format(result, model))


def grid_chart(result: ClassifyResult, model: ModelResult) -> Chart | None:
    """Return the search as a heat map, if it has every combination of two parameters."""
    grid = model.configured.grid
    if (
        len(grid) != 2
        or not len(model.configured.combinations) == prod(map(len, grid.values())) <= MOST_HEAT_CELLS
    ):
        return None
    (down, rows), (across, columns) = grid.items()
    scores = _search(model).scores.reshape(len(rows), len(columns))
    metric = _metric(result, model)

    def draw(figure: Figure) -> None:
        axes = heat_map(
            figure,
            scores,
            rows=[value_text(value) for value in rows],
            columns=[value_text(value) for value in columns],
            meaning=f"{metric.title} (optimistic)",
            number_format=_score_format(result, model),
            cmap="Blues" if metric.higher_is_better else "Blues_r",  # the best is the darkest
        )
        axes.set(xlabel=across, ylabel=down)

    return Chart("Tuning grid", draw, f"{tuning_verdict(result, model)} This is the search on all rows.")


def choices_table(result: ClassifyResult, model: ModelResult) -> Table:
    """Return the settings that each fold chose from its own training rows."""
    of_folds = model.searches if len(model.searches) > 1 else ()
    searches = [*of_folds, _search(model)]
    frame = _settings(model, [search.best for search in searches])
    frame["Inner score"] = [search.scores[search.best] for search in searches]
    names = [*(str(fold + 1) for fold in range(len(of_folds))), "All rows"]
    note = f"{tuning_verdict(result, model)} The saved model has the settings of all rows."
    return Table(
        "Settings chosen by tuning",
        labelled("Fold", names, frame),
        note,
        number_format=_score_format(result, model),
    )


def _search(model: ModelResult) -> Search:
    if model.search is None:
        raise Refusal("This model was not tuned.")
    return model.search


def _metric(result: ClassifyResult, model: ModelResult) -> Metric:
    return result.outcome.metrics[model.configured.options.tune_by]


def _score_format(result: ClassifyResult, model: ModelResult) -> str:
    search = _search(model)
    return _metric(result, model).format_for([search.scores[search.best]])


def _settings(model: ModelResult, combinations: Sequence[int]) -> pd.DataFrame:
    chosen = [model.configured.combinations[combination].spec.values for combination in combinations]
    columns = {
        name: [value_text(values[name]) if name in values else "–" for values in chosen]
        for name in model.configured.grid
    }
    return pd.DataFrame(columns)


def _record(subject: Subject[ClassifyResult]) -> dict[str, Any]:
    model = subject.model
    configured = model.configured
    search = _search(model)
    tried = [{name: each.settings[name] for name in configured.grid} for each in configured.combinations]
    scored = zip(tried, search.scores, strict=True)
    tuning = {
        "metric": configured.options.tune_by,
        "nested_score": subject.result.metrics(model)[configured.options.tune_by],
        "best_cell_score": search.scores[search.best],
        "best_cell": tried[search.best],
        "cells": [{"settings": settings, "score": score} for settings, score in scored],
        "chosen_by_fold": [tried[of_fold.best] for of_fold in model.searches],
    }
    return {"tuning": tuning}


def _was_tuned(subject: Subject[ClassifyResult]) -> bool:
    return subject.model.search is not None


TUNING_VIEWS: tuple[View[ClassifyResult], ...] = (
    View(
        id="tuning",
        title="Grid",
        page="Tuning",
        content=lambda subject: grid_table(subject.result, subject.model),
        figure=lambda subject: grid_chart(subject.result, subject.model),
        record=_record,
        applies=_was_tuned,
        of_model=True,
        printed=True,
        reported=Reported.IF_ASKED,
        reports_numbers=True,
        leads_with_note=True,
    ),
    View(
        id="chosen-settings",
        title="Chosen settings",
        page="Tuning",
        content=lambda subject: choices_table(subject.result, subject.model),
        applies=_was_tuned,
        of_model=True,
        printed=True,
        leads_with_note=True,
    ),
)
