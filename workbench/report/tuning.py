"""What tuning found, always beside the nested score, which is the one to report."""

from collections import Counter
from collections.abc import Sequence
from math import prod

import pandas as pd
from matplotlib.figure import Figure

from workbench.analyses.classify_result import ClassifyResult, ModelResult
from workbench.errors import Refusal
from workbench.evaluation.training import Search
from workbench.glossary import METRICS
from workbench.report.chart import Chart, heat_map
from workbench.report.table import Table, labelled
from workbench.spec import value_text


def tuning_verdict(result: ClassifyResult, model: ModelResult) -> str:
    metric, search = model.configured.options.tune_by, _search(model)
    return (
        f"{METRICS[metric].title}: {result.metrics(model)[metric]:.3f} nested, which is the figure to report; "
        f"{search.scores[search.best]:.3f} in the best cell, which is optimistic."
    )


def grid_table(model: ModelResult) -> Table:
    """Each combination's score in the search on all rows, and how many folds chose it."""
    chosen, cells = Counter(search.best for search in model.searches), range(len(model.configured.cells))
    frame = _settings(model, cells).assign(
        **{
            "Score (optimistic)": _search(model).scores,
            "Folds that chose it": [chosen[cell] for cell in cells],
        }
    )
    frame = frame.dropna().sort_values("Score (optimistic)", ascending=False, kind="stable")
    return Table("Tuning grid", frame, "The search on all rows.")


def choices_table(model: ModelResult) -> Table:
    """The settings that each fold chose from its own training rows."""
    searches = [*(model.searches if len(model.searches) > 1 else ()), _search(model)]
    frame = _settings(model, [search.best for search in searches])
    frame["Inner score"] = [search.scores[search.best] for search in searches]
    names = [*(str(fold + 1) for fold in range(len(searches) - 1)), "All rows"]
    return Table("Chosen settings", labelled("Fold", names, frame), "The saved model has those of all rows.")


def has_heat_map(model: ModelResult) -> bool:
    cells, grid = model.configured.cells, model.configured.grid
    return len(grid) == 2 and len(cells) == prod(map(len, grid.values())) <= 400


def grid_chart(model: ModelResult) -> Chart:
    (down, rows), (across, columns) = model.configured.grid.items()
    scores = _search(model).scores.reshape(len(rows), len(columns))
    title = METRICS[model.configured.options.tune_by].title

    def draw(figure: Figure) -> None:
        axes = heat_map(
            figure, scores, [*map(value_text, rows)], [*map(value_text, columns)], f"{title} (optimistic)"
        )
        axes.set(xlabel=across, ylabel=down)

    return Chart("Tuning grid", draw, "The search on all rows.")


def _search(model: ModelResult) -> Search:
    if model.search is None:
        raise Refusal("This model was not tuned.")
    return model.search


def _settings(model: ModelResult, cells: Sequence[int]) -> pd.DataFrame:
    values = [model.configured.cells[cell].spec.values for cell in cells]
    return pd.DataFrame(
        {
            name: [value_text(own[name]) if name in own else "–" for own in values]
            for name in model.configured.grid
        }
    )
