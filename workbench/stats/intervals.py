"""95% intervals for the headline scores."""

import numpy as np

from workbench.evaluation.losses import LOSSES
from workbench.evaluation.scores import Scores
from workbench.glossary import METRICS
from workbench.stats.bootstrap import PatientBootstrap, patients

Z = 1.959963984540054


def intervals(scores: Scores, positive: int | None) -> dict[str, tuple[float, float]]:
    """The low and high end for each metric; NaN where the metric is undefined."""
    found = dict.fromkeys(METRICS, (np.nan, np.nan))
    if not len(scores.tested.scored):
        return found
    bootstrap, plain = PatientBootstrap(scores, positive), proportions(scores, positive)
    ends = bootstrap.confusion_ends()
    for name, value in scores.overall(positive).items():
        if np.isnan(value):
            continue
        if name in plain:
            low, high = wilson(*plain[name], corrected=len(scores.tested.folds) > 1)
        elif name in LOSSES:
            low, high = bootstrap.loss_ends(name)
        else:
            low, high = bootstrap.auc_ends() if name == "auc" else ends[name]
        found[name] = (float(min(low, value)), float(max(high, value)))
    return found


def proportions(scores: Scores, positive: int | None) -> dict[str, tuple[int, int]]:
    """Successes and trials of the metrics that count each patient once. These get Wilson's interval."""
    if np.bincount(patients(scores.tested)).max(initial=0) > 1:
        return {}
    confusion = scores.confusion
    total = confusion.sum()
    counts = {"accuracy": (confusion.trace(), total)}
    if positive is None:
        return counts
    hits, actual, said = (
        confusion[positive, positive],
        confusion[positive].sum(),
        confusion[:, positive].sum(),
    )
    cleared = total - actual - said + hits
    return counts | {
        "sensitivity": (hits, actual),
        "specificity": (cleared, total - actual),
        "ppv": (hits, said),
        "npv": (cleared, total - said),
    }


def wilson(successes: int, trials: int, corrected: bool = False) -> tuple[float, float]:
    """The shares that a score test would not reject (Wilson, 1927).

    The continuity correction is for pooled folds: they come from different models, and the plain interval then
    covers too seldom on small tables.
    """

    def low(hits: float) -> float:
        hits = max(hits - corrected / 2, 0)
        return max(
            (hits + Z**2 / 2 - Z * (hits * (1 - hits / trials) + Z**2 / 4) ** 0.5) / (trials + Z**2), 0
        )

    return low(successes), 1 - low(trials - successes)
