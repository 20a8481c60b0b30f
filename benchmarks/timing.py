"""The one way that every contender is timed."""

from collections.abc import Callable, Iterable
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

MOST_RUNS = 5
PATIENCE_SECONDS = 0.4
"""A contender runs no more once it has taken this long in all."""
PATIENCE_FOR_SECOND_RUN = 5 * PATIENCE_SECONDS


class Timing(NamedTuple):
    seconds: float
    score: float = 0.0
    """Balanced accuracy, where the work has one."""


def timed(work: Callable[[], float]) -> Timing:
    """Time one run of `work`, which returns its score."""
    start = perf_counter()
    score = work()
    return Timing(perf_counter() - start, score)


def fastest(*contenders: Callable[[], Timing]) -> list[Timing]:
    """Return each contender's best run. Turns alternate, so that a busy moment does not fall on one alone.

    The first run is in effect a warm-up. Only work too long for warming to matter is run just once.
    """
    runs_by_contender: list[list[Timing]] = [[] for _ in contenders]
    for turn in range(MOST_RUNS):
        patience = PATIENCE_FOR_SECOND_RUN if turn == 1 else PATIENCE_SECONDS
        for contender, runs in zip(contenders, runs_by_contender, strict=True):
            if sum(run.seconds for run in runs) < patience:
                runs.append(contender())
    return [min(runs) for runs in runs_by_contender]


def total(timings: Iterable[Timing]) -> Timing:
    """Return the summed time and the mean score."""
    seconds, scores = zip(*timings, strict=True)
    return Timing(sum(seconds), fmean(scores))
