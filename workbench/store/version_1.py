"""What must be said of the models and runs that release 0.1.0 made, all of which predict classes.

They are told by what they hold and not by the file's version, because they may have been saved again since.
"""

from collections.abc import Sequence
from functools import partial

from workbench.analyses.analysis import Result
from workbench.analyses.predict.predictor import Predictor
from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix
from workbench.data.notices import Notice, doubt
from workbench.outcomes.classes.earlier_faults import model_fault, result_fault
from workbench.outcomes.classes.model import ClassModel
from workbench.outcomes.kinds import cohort_of
from workbench.wording import quoted


def model_notices(predictor: Predictor) -> list[Notice]:
    """Return a warning if the saved model's risks are wrong. It predicts as it always did."""
    if not predictor.gives_risks or not isinstance(predictor.model, ClassModel):
        return []
    is_weighted = predictor.trained.weight is not None
    fault = model_fault(predictor.model, predictor.plugins, is_weighted=is_weighted)
    if fault is None:
        return []
    return [
        doubt(f"Do not rely on this model's risks. An earlier version made it, and {fault}. Train it again.")
    ]


def run_notices(runs: Sequence[tuple[str, Result]]) -> list[Notice]:
    """Return a warning for each run, and each fault, that gave wrong risks."""
    return [
        doubt(
            f"Do not rely on the risks of {quoted(dict.fromkeys(names))} in the run '{title}'. "
            f"An earlier version made it, and {fault}. Run it again."
        )
        for title, result in runs
        for fault, names in _models_by_fault(result).items()
    ]


def _models_by_fault(result: Result) -> dict[str, list[str]]:
    names_by_fault: dict[str, list[str]] = {}
    for data, model in result.tested_models():
        weighted_table = partial(_matrix, data) if data.schema.weight else None
        if fault := result_fault(model, weighted_table):
            names_by_fault.setdefault(fault, []).append(model.name)
    return names_by_fault


def _matrix(data: Dataset) -> Matrix:
    return cohort_of(data).matrix
