"""95% intervals for the scores of a predicted number, and for a new patient's value."""

from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from workbench.evaluation.outcome import Interval
from workbench.evaluation.patient_test import Influence, Jackknife
from workbench.evaluation.patients import Patients
from workbench.outcomes.number.metrics import METRICS
from workbench.outcomes.number.scores import NumberScores

METHODS_HELP = (
    "The jackknife over patients, with all their rows and repeats, on the log scale. It reaches further where a few "
    "patients hold most of the error. A weight never makes a row more than one patient."
)
TAIL = 0.025
LONGEST_REACH = 50
"""On the log scale. It keeps the interval of two or three patients finite."""
POOLED_FOLDS = {"r2": 1.6, "rmse": 1.3, "mae": 1.3}
"""A patient also trains the other folds' models, so a pooled score varies this many times more than the tested
patients alone make it. These come from the simulation in `benchmarks/suites/measurements.py`."""
FEWEST_FOR_QUANTILES = 39
"""With fewer errors than this, even the most extreme leaves more than the `TAIL` beyond it."""


def intervals(scores: NumberScores) -> dict[str, Interval]:
    """Return each score's interval. A few groups may agree by chance, so it also spans that of single rows."""
    tested = scores.tested
    if not len(tested.scored):
        return dict.fromkeys(METRICS, Interval())
    units = [Patients.of(tested)] if tested.units is None else [Patients.of(tested), Patients.by_row(tested)]
    jackknives = [Jackknife(tested, patients.number) for patients in units]
    errors = scores.errors()
    found = {}
    for name in METRICS:
        score = errors.influence(name)
        if len(tested.folds) > 1:
            score = replace(score, parts=score.parts * np.sqrt(POOLED_FOLDS[name]))
        if name == "r2":
            # R² may be negative, but what it leaves unexplained is positive, as the other scores are.
            unexplained = _on_log_scale(Influence(1 - score.value, -score.parts), jackknives)
            found[name] = Interval(1 - unexplained.high, 1 - unexplained.low)
        else:
            found[name] = _on_log_scale(score, jackknives)
    return found


def _on_log_scale(score: Influence, jackknives: list[Jackknife]) -> Interval:
    """Return score × exp(± t × SE / score) for a score of errors, with the widest reach of the jackknives."""
    if np.isnan(score.value) or not all(jackknife.freedom for jackknife in jackknives):
        return Interval()
    if score.value == 0:
        return Interval(0.0, 0.0)
    reaches = [_reaches(jackknife, score.parts / score.value) for jackknife in jackknives]
    down, up = np.minimum(np.max(reaches, axis=0), LONGEST_REACH)
    return Interval(score.value * float(np.exp(-down)), score.value * float(np.exp(up)))


def _reaches(jackknife: Jackknife, parts: np.ndarray) -> tuple[float, float]:
    """Return t × SE downwards and upwards.

    If a few patients hold most of the error, still larger errors may have been missed. So the upward t has only
    1 + (Σ move²)² / Σ move⁴ degrees of freedom, as by Satterthwaite's approximation.
    """
    squares = np.square(jackknife.moves(parts))
    if not squares.any():
        return 0.0, 0.0
    shares = squares / squares.sum()
    upward_freedom = min(jackknife.freedom, 1 + 1 / np.square(shares).sum())
    standard_error = np.sqrt(jackknife.variance(parts))
    down, up = stdtrit([jackknife.freedom, upward_freedom], 1 - TAIL) * standard_error
    return float(down), float(up)


def margins(scores: NumberScores) -> tuple[float, float]:
    """Return what to add to a prediction for the ends of its 95% interval, from predictions for held-out patients.

    These are the quantiles of the true values less the predictions, at the ranks that conformal prediction takes:
    a new error lies beyond the k-th most extreme of n with a chance of k / (n + 1). For too few patients they are
    ± t × RMSE × √(1 + 1/n), or the largest error if that is more.
    """
    patients = Patients.of(scores.tested).count
    held_out = scores.errors()
    misses = -held_out.errors
    if patients < 2:
        return np.nan, np.nan
    if patients < FEWEST_FOR_QUANTILES:
        reach = stdtrit(patients - 1, 1 - TAIL) * held_out.metric("rmse") * np.sqrt(1 + 1 / patients)
        reach = float(max(reach, np.abs(misses).max()))
        return -reach, reach
    share = (np.floor(TAIL * (patients + 1) + 1e-9) - 0.5) / patients
    below, above = np.quantile(misses, [share, 1 - share], weights=held_out.weights, method="inverted_cdf")
    return float(below), float(above)
