"""What tuning found, always beside the nested score, which is the one to report."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.display.table import Table, labelled
from workbench.errors import Refusal
from workbench.evaluation.training import Search
from workbench.notation.spec import value_text
from workbench.outcomes.classes.metrics import METRICS


def tuning_verdict(result: ClassifyResult, model: ModelResult) -> str:
    metric, search = model.configured.options.tune_by, search_of(model)
    return (
        f"{METRICS[metric].title}: {result.metrics(model)[metric]:.3f} nested, which is the figure to report; "
        f"{search.scores[search.best]:.3f} in the best cell, which is optimistic."
    )


def grid_table(model: ModelResult) -> Table:
    """Each combination's score in the search on all rows, and how many folds chose it."""
    chosen, cells = Counter(search.best for search in model.searches), range(len(model.configured.cells))
    frame = _settings(model, cells).assign(
        **{
            "Score (optimistic)": search_of(model).scores,
            "Folds that chose it": [chosen[cell] for cell in cells],
        }
    )
    metric = METRICS[model.configured.options.tune_by]
    frame = frame.dropna().sort_values(
        "Score (optimistic)", ascending=not metric.higher_is_better, kind="stable"
    )
    return Table("Tuning grid", frame, f"The search on all rows, best first. Score: {metric.title}.")


def choices_table(model: ModelResult) -> Table:
    """The settings that each fold chose from its own training rows."""
    searches = [*(model.searches if len(model.searches) > 1 else ()), search_of(model)]
    frame = _settings(model, [search.best for search in searches])
    frame["Inner score"] = [search.scores[search.best] for search in searches]
    names = [*(str(fold + 1) for fold in range(len(searches) - 1)), "All rows"]
    return Table("Chosen settings", labelled("Fold", names, frame), "The saved model has those of all rows.")


def search_of(model: ModelResult) -> Search:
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
