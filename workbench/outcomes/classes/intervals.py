"""95% intervals for the headline scores."""

from collections.abc import Collection

import numpy as np

from workbench.outcomes.classes.bootstrap import PatientBootstrap
from workbench.outcomes.classes.losses import LOSSES
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.patients import ClassPatients
from workbench.outcomes.classes.scores import ClassScores

Z = 1.959963984540054
FEW_GROUPS = 30
"""Fewer groups than this may agree by chance, so their interval is widened to hold that of the rows."""
METHODS_HELP = (
    "Wilson's interval where each patient counts once in a proportion, with a continuity correction when folds are "
    "pooled. Otherwise a bootstrap over patients, with all their rows and repeats. A weight never makes a row more "
    "than one patient."
)


def intervals(scores: ClassScores, positive: int | None) -> dict[str, tuple[float, float]]:
    """Return the low and the high end for each metric, which are NaN where the metric is undefined."""
    found = dict.fromkeys(METRICS, (np.nan, np.nan))
    tested = scores.tested
    if not len(tested.scored):
        return found
    values = {name: value for name, value in scores.overall(positive).items() if not np.isnan(value)}
    patients = ClassPatients.of(tested)
    candidates = [_bootstrapped(PatientBootstrap(scores, positive, patients), values)]
    if tested.units is not None and patients.count < FEW_GROUPS:
        rows = ClassPatients.by_row(tested)
        candidates.append(_bootstrapped(PatientBootstrap(scores, positive, rows), values))

    plain = proportions(scores, positive)
    for name, value in values.items():
        if name in plain:
            ends = list(wilson(*plain[name], corrected=len(tested.folds) > 1))
        else:
            ends = [end for candidate in candidates for end in candidate[name]]
        found[name] = (float(min(value, *ends)), float(max(value, *ends)))
    return found


def _bootstrapped(bootstrap: PatientBootstrap, metrics: Collection[str]) -> dict[str, tuple[float, float]]:
    ends = bootstrap.confusion_ends()
    if "auc" in metrics:
        ends["auc"] = bootstrap.auc_ends()
    return ends | {name: bootstrap.loss_ends(name) for name in LOSSES if name in metrics}


def proportions(scores: ClassScores, positive: int | None) -> dict[str, tuple[int, int]]:
    """Return the successes and trials of the metrics that count each patient once. These get Wilson's interval."""
    if not ClassPatients.of(scores.tested).count_once:
        return {}
    confusion = scores.confusion
    total = confusion.sum()
    counts = {"accuracy": (confusion.trace(), total)}
    if positive is None:
        return counts
    hits = confusion[positive, positive]
    actual = confusion[positive].sum()
    said = confusion[:, positive].sum()
    cleared = total - actual - said + hits
    return counts | {
        "sensitivity": (hits, actual),
        "specificity": (cleared, total - actual),
        "ppv": (hits, said),
        "npv": (cleared, total - said),
    }


def wilson(successes: int, trials: int, corrected: bool = False) -> tuple[float, float]:
    """Return the shares that a score test would not reject (Wilson, 1927).

    The continuity correction is for pooled folds: they come from different models, and the plain interval then
    covers too seldom on small tables.
    """

    def low(hits: float) -> float:
        if corrected:
            hits = max(hits - 0.5, 0)
        centre = hits + Z**2 / 2
        reach = Z * (hits * (1 - hits / trials) + Z**2 / 4) ** 0.5
        return max((centre - reach) / (trials + Z**2), 0)

    return low(successes), 1 - low(trials - successes)
