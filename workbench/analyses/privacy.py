"""Whether a run rests on so few patients that its findings would tell of single ones."""

from collections.abc import Iterable

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.privacy import has_names, is_few
from workbench.evaluation.records import ModelResult
from workbench.outcomes.kinds import outcome_of


def could_tell_of_patients(data: Dataset) -> bool:
    """Return whether the table has labels that may be names, or a class or band too small to be described."""
    return has_names(data) or any(map(is_few, _class_sizes(data)))


def _class_sizes(data: Dataset) -> list[int]:
    """Return the rows in each class, or in whatever stands for one. Without a target, all rows are one."""
    if data.schema.target is None:
        return [len(data)]
    outcome = outcome_of(data)
    classes = outcome.as_classes(outcome.encode(data, inputs=[])).y
    return np.bincount(classes[classes >= 0]).tolist()


def has_few_rows(data: Dataset, *, needs_outcome: bool) -> bool:
    """Return whether too few of the table's rows take part in a run for it to be summed up."""
    target = data.schema.target
    if needs_outcome and target:
        return is_few(int(data.frame[target.name].count()))
    return is_few(len(data))


def any_scored_on_few_rows(models: Iterable[ModelResult]) -> bool:
    tested_rows = (model.scores.tested for model in models if model.scores is not None)
    return any(is_few(tested.row_count(tested.scored)) for tested in tested_rows)
