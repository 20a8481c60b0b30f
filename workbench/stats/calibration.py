"""Whether predicted risks can be taken at their word, and what acting on them would gain."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from workbench.errors import Refusal
from workbench.evaluation.scores import Scores
from workbench.stats.logistic import fit_logistic

LEAST_RISK = 1e-6
"""Risks of 0 and 1 have no log-odds, so they are moved in by this much."""
FEWEST_BINS, MOST_BINS, ROWS_PER_BIN = 3, 10, 15


@dataclass(frozen=True, eq=False)
class Calibration:
    slope: float
    """Of the outcome on the risks' log-odds. NaN if the risks are constant or separate the classes."""
    intercept: float
    """Calibration in the large: the shift in log-odds that makes the mean risk equal the share of events."""
    brier: float
    predicted: np.ndarray
    """The mean risk in each bin. Bins hold about equally many rows, and equal risks share one."""
    observed: np.ndarray
    """The share of events in each bin."""


def calibration(scores: Scores, label: int) -> Calibration:
    is_event, risks = _outcomes(scores, label)
    log_odds = logit(np.clip(risks, LEAST_RISK, 1 - LEAST_RISK))
    events = is_event.sum()
    intercept = brentq(lambda shift: expit(log_odds + shift).sum() - events, -50, 50)

    rows = np.count_nonzero(np.bincount(scores.tested.rows[scores.tested.scored]))
    bins = int(np.clip(rows // ROWS_PER_BIN, FEWEST_BINS, MOST_BINS))
    edges = np.quantile(risks, np.arange(1, bins) / bins)
    # A risk so common that it spans several edges gets a bin of its own.
    place = np.searchsorted(edges, risks) + np.isin(risks, edges[1:][np.diff(edges) == 0])
    sizes = np.bincount(place)
    predicted, observed = (np.bincount(place, own)[sizes > 0] / sizes[sizes > 0] for own in (risks, is_event))
    brier = float(np.square(risks - is_event).mean())
    return Calibration(_slope(is_event, log_odds), float(intercept), brier, predicted, observed)


def net_benefit(scores: Scores, label: int, thresholds: np.ndarray) -> np.ndarray:
    """Of treating everyone whose risk reaches each threshold (Vickers and Elkin, 2006)."""
    is_event, risks = _outcomes(scores, label)
    found, false_alarms = (
        (side.sum() - np.searchsorted(np.sort(risks[side]), thresholds)) / len(risks)
        for side in (is_event, ~is_event)
    )
    return _benefit(found, false_alarms, thresholds)


def treat_all_benefit(prevalence: float, thresholds: np.ndarray) -> np.ndarray:
    return _benefit(prevalence, 1 - prevalence, thresholds)


def _benefit(
    found: np.ndarray | float, false_alarms: np.ndarray | float, thresholds: np.ndarray
) -> np.ndarray:
    return found - false_alarms * thresholds / (1 - thresholds)


def _outcomes(scores: Scores, label: int) -> tuple[np.ndarray, np.ndarray]:
    if not scores.are_risks:
        raise Refusal("This model's scores rank patients but are no risks. Tick Recalibrate to make them so.")
    scored = scores.tested.scored
    is_event = scores.tested.truth[scored] == label
    if is_event.all() or not is_event.any():
        raise Refusal("Judging risks needs tested rows both with and without the class.")
    return is_event, scores.prediction.probabilities[scored, label]


def _slope(is_event: np.ndarray, log_odds: np.ndarray) -> float:
    if (spread := log_odds.std()) < 1e-9:
        return np.nan
    fit = fit_logistic(
        np.column_stack([np.ones(len(log_odds)), (log_odds - log_odds.mean()) / spread]), is_event
    )
    return float(fit.weights[1] / spread) if fit else np.nan
