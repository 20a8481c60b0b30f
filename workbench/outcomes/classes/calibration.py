"""Whether predicted risks can be taken at their word, and what acting on them would gain."""

from dataclasses import dataclass

import numpy as np
import scipy  # it loads `optimize` at first use, which most commands never come to
from scipy.special import expit, logit

from workbench.errors import Refusal
from workbench.evaluation.patients import without_gaps
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.classes.scores import ClassScores
from workbench.stats.logistic import fit_logistic

LEAST_RISK = 1e-6
"""Risks of 0 and 1 have no log-odds, so they are moved in by this much."""
FEWEST_BINS = 3
MOST_BINS = 10
ROWS_PER_BIN = 15


@dataclass(frozen=True, eq=False)
class Calibration:
    slope: float
    """That of the outcome on the risks' log-odds. It is NaN if the risks are constant or separate the classes."""
    intercept: float
    """Calibration in the large: the shift in log-odds that makes the mean risk equal the share of events."""
    brier: float
    predicted: np.ndarray
    """The mean risk in each bin. Bins hold about equally many rows, and equal risks share one."""
    observed: np.ndarray
    """The share of events in each bin."""


def calibration(scores: ClassScores, label: int) -> Calibration:
    is_event, risks, weights = _outcomes(scores, label)
    log_odds = _log_odds(risks)
    events = weights @ is_event
    intercept = scipy.optimize.brentq(lambda shift: weights @ expit(log_odds + shift) - events, -50, 50)
    brier = np.average(np.square(risks - is_event), weights=weights)
    shifts = _held_out_shifts(scores.tested, is_event, risks, weights)

    rows = scores.tested.row_count(scores.tested.scored)
    place = _bins(risks, int(np.clip(rows // ROWS_PER_BIN, FEWEST_BINS, MOST_BINS)))
    sizes = np.bincount(place, weights)
    return Calibration(
        slope=_slope(is_event, log_odds + shifts, weights),
        intercept=float(intercept),
        brier=float(brier),
        predicted=np.bincount(place, weights * risks) / sizes,
        observed=np.bincount(place, weights * is_event) / sizes,
    )


def net_benefit(scores: ClassScores, label: int, thresholds: np.ndarray) -> np.ndarray:
    """Return the net benefit of treating everyone whose risk reaches each threshold t.

    It is (true positives − false positives × t / (1 − t)) / patients (Vickers and Elkin, 2006).
    """
    is_event, risks, weights = _outcomes(scores, label)
    order = np.argsort(-risks)
    treated = np.searchsorted(-risks[order], -thresholds, side="right")
    found, false_alarms = (
        np.append(0, np.cumsum((weights * side)[order]))[treated] / weights.sum()
        for side in (is_event, ~is_event)
    )
    return _benefit(found, false_alarms, thresholds)


def treat_all_benefit(prevalence: float, thresholds: np.ndarray) -> np.ndarray:
    return _benefit(prevalence, 1 - prevalence, thresholds)


def _benefit(
    found: np.ndarray | float, false_alarms: np.ndarray | float, thresholds: np.ndarray
) -> np.ndarray:
    return found - false_alarms * thresholds / (1 - thresholds)


def _outcomes(scores: ClassScores, label: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return whether each scored entry is an event, its risk, and its weight."""
    if not scores.has_risks:
        raise Refusal("This model's scores are no risks. Tick Recalibrate to make them so.")
    scored = scores.tested.scored
    is_event = scores.tested.truth[scored] == label
    if is_event.all() or not is_event.any():
        raise Refusal("Judging risks needs tested rows both with and without the class.")
    return is_event, scores.prediction.probabilities[scored, label], scores.tested.weights_of(scored)


def _log_odds(risks: np.ndarray) -> np.ndarray:
    return logit(np.clip(risks, LEAST_RISK, 1 - LEAST_RISK))


def _held_out_shifts(
    tested: TestedRows, is_event: np.ndarray, risks: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return, for each scored entry, how far holding out its fold lowered the log-odds of that fold's model.

    Holding out an event leaves fewer to learn from, so events get lower risks for no other reason, and the slope
    falls. The shift is logit(share of events) - logit(that share if the fold's outcomes were its risks). It is 0
    where one part alone is tested.
    """
    fold = tested.fold[tested.scored]
    repeat = tested.repeat[tested.scored]
    total = np.bincount(repeat, weights)[repeat]
    events = np.bincount(repeat, weights * is_event)[repeat]
    unexpected = np.bincount(fold, weights * (is_event - risks))[fold]
    shifts = _log_odds(events / total) - _log_odds((events - unexpected) / total)
    is_one_of_several = np.bincount(fold)[fold] < np.bincount(repeat)[repeat]
    return np.where(is_one_of_several, shifts, 0)


def _bins(risks: np.ndarray, bins: int) -> np.ndarray:
    """Return the bin of each risk, numbered from 0 without gaps."""
    edges = np.quantile(risks, np.arange(1, bins) / bins)
    # A risk so common that it spans several edges gets a bin of its own.
    return without_gaps(np.searchsorted(edges, risks) + np.isin(risks, edges[1:][np.diff(edges) == 0]))


def _slope(is_event: np.ndarray, log_odds: np.ndarray, weights: np.ndarray) -> float:
    if (spread := log_odds.std()) < 1e-9:
        return np.nan
    X = np.column_stack([np.ones(len(log_odds)), (log_odds - log_odds.mean()) / spread])
    fit = fit_logistic(X, is_event, row_weights=weights)
    return float(fit.weights[1] / spread) if fit else np.nan
