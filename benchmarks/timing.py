"""The one way that every contender is timed."""

from collections.abc import Callable, Iterable
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

MOST_RUNS = 5
PATIENCE_SECONDS = 0.4


class Timing(NamedTuple):
    seconds: float
    score: float = 0.0
    """Balanced accuracy, where the work has one."""


def timed(work: Callable[[], float]) -> Timing:
    """One run of `work`, which returns its score."""
    start = perf_counter()
    score = work()
    return Timing(perf_counter() - start, score)


def fastest(*contenders: Callable[[], Timing]) -> list[Timing]:
    """Each contender's best run. Turns alternate, so that a busy moment does not fall on one alone.

    The first run is in effect a warm-up. Only work too long for warming to matter is run just once.
    """
    runs: list[list[Timing]] = [[] for _ in contenders]
    for turn in range(MOST_RUNS):
        for contender, own in zip(contenders, runs, strict=True):
            if sum(run.seconds for run in own) < PATIENCE_SECONDS * (5 if turn == 1 else 1):
                own.append(contender())
    return [min(own) for own in runs]


def total(timings: Iterable[Timing]) -> Timing:
    """The summed time and the mean score."""
    seconds, scores = zip(*timings, strict=True)
    return Timing(sum(seconds), fmean(scores))
