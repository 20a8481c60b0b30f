"""Finding the time of follow-up, and the columns that go with it.

Follow-up ends at the event, so it is shorter for those who had one. As an input it gives the outcome away.
"""

from typing import NamedTuple

import numpy as np

from workbench.data.cells import is_whole
from workbench.data.guessing.association import correlation, lead_of_lower
from workbench.data.guessing.names import TimeName, time_name
from workbench.data.guessing.sample import Sample
from workbench.data.schema import Kind

FEWEST_VALUES = 5
FEWEST_FOR_SHAPE = 100
"""Rows. With fewer, too many measurements have the shape of follow-up by chance."""


class Ending(NamedTuple):
    """What is known of the outcome, for each row of a sample."""

    y: np.ndarray
    events: list[np.ndarray]
    """The rows with the event; or those of each class in turn, if the labels do not tell which it is."""
    sounds_timed: bool
    """Whether its name or its labels speak of something that happens to a patient."""


def find_time(sample: Sample, ending: Ending) -> str | None:
    """Return the column that is likeliest to be the time of follow-up, if any is likely."""
    merits = {}
    for name in _durations(sample):
        times = sample[name]
        clue = time_name(name)
        has_shape = any(_has_follow_up_shape(times, events) for events in ending.events)
        if not clue and not has_shape:
            continue
        shorter = max(lead_of_lower(times, events) for events in ending.events)
        from_the_start = ending.sounds_timed and np.nanmin(times) <= 0.3 * np.nanmedian(times)
        if (
            clue is TimeName.FOLLOW_UP
            or (clue is TimeName.BARE_TIME and from_the_start and shorter > -2)
            or (clue is TimeName.BARE_TIME and ending.sounds_timed and shorter > 3)
            or (clue is TimeName.SOME_TIME and from_the_start and shorter > 3 and len(ending.events) == 1)
            or (has_shape and shorter > 4 and (ending.sounds_timed or len(ending.events) == 1))
        ):
            merits[name] = (clue, shorter)
    best = max(merits, key=merits.__getitem__, default=None)
    if best is None:
        return None
    # Of two times, the one that ends sooner belongs to the event that those rows have.
    pair = sorted([best, *_times_paired_with(sample, best)[:1]], key=lambda name: np.nanmean(sample[name]))
    if len(pair) == 1:
        return best
    status = _status_of_sooner(sample, *pair)
    ends_sooner = sample[pair[0]] < sample[pair[1]]
    rival = abs(correlation(sample[status], ends_sooner)) if status else 0.5
    return pair[0] if abs(correlation(ending.y, ends_sooner)) > rival else pair[1]


def known_with_time(sample: Sample, time: str, events: np.ndarray) -> dict[str, str]:
    """Return the columns that tell of the follow-up in `time`, each with the reason."""
    found = {}
    for name in _times_paired_with(sample, time):
        found[name] = "is the time to another event"
        if status := _status_of_sooner(sample, name, time):
            found[status] = "is a second outcome, with a time of its own"
    for name in _durations(sample):
        values = sample[name]
        if name != time and time_name(name) is TimeName.FOLLOW_UP:
            found[name] = "is the time to another event"
        elif _are_years(values) and _limits_follow_up(values[~events], sample[time][~events]):
            found[name] = "is the year of entry, which tells how long a patient could be followed"
    return found


def _durations(sample: Sample) -> list[str]:
    """Return the numeric columns that are nearly complete, vary, and are never negative."""
    are_complete = np.isnan(sample.X).mean(axis=0) <= 0.2
    have_no_negatives = (sample.X < 0).mean(axis=0) <= 0.01  # a slip in a date makes a few
    fitting = zip(sample.names, sample.kinds, are_complete & have_no_negatives, strict=True)
    return [
        name
        for name, kind, fits in fitting
        if fits and kind is Kind.NUMERIC and sample.distinct[name] >= FEWEST_VALUES
    ]


def _has_follow_up_shape(times: np.ndarray, events: np.ndarray) -> bool:
    """Return whether events begin at once, while the others' times run on to the day that the study closed."""
    known = ~np.isnan(times)
    if known.sum() < FEWEST_FOR_SHAPE or not 10 <= (known & events).sum() <= known.sum() - 10:
        return False
    ended = np.sort(times[known & events])
    followed = np.sort(times[known & ~events])
    first, early, middle, late = (_quantile(ended, share) for share in (0.01, 0.1, 0.5, 0.95))
    soon, low, high, longest = (_quantile(followed, share) for share in (0.1, 0.25, 0.75, 0.98))
    begin_at_once = first <= 0.2 * middle and 0 < early <= 0.45 * middle
    are_cut_off = longest - high <= 1.25 * (high - low) and late <= longest
    could_be_days_or_years = longest > 1.5 and len(np.unique(times[known])) >= 25
    return bool(begin_at_once and are_cut_off and soon >= 0.05 * longest and could_be_days_or_years)


def _quantile(ordered: np.ndarray, share: float) -> float:
    return ordered[round(share * (len(ordered) - 1))]


def _times_paired_with(sample: Sample, time: str) -> list[str]:
    """Return the times that often equal this one, as they do where neither event came, and lie on one side of it."""
    times = sample[time]
    below_the_last = times < np.nanmax(times)  # all times end together when a study closes
    paired = []
    for name in _durations(sample):
        equal = sample[name] == times
        if name == time or equal.mean() < 0.2 or len(np.unique(times[equal & below_the_last])) < 10:
            continue
        sooner = np.count_nonzero(sample[name] < times)
        later = np.count_nonzero(sample[name] > times)
        if min(sooner, later) <= 0.02 * (sooner + later):
            paired.append(name)
    return paired


def _status_of_sooner(sample: Sample, first: str, second: str) -> str | None:
    """Return the column of two values that best marks the rows in which two times differ."""
    differ = sample[first] != sample[second]
    agreement = {
        name: abs(correlation(sample[name], differ)) for name in sample.names if sample.distinct[name] == 2
    }
    best = max(agreement, key=agreement.__getitem__, default=None)
    return best if best is not None and agreement[best] >= 0.5 else None


def _are_years(values: np.ndarray) -> bool:
    return bool(np.nanmin(values) >= 1940 and np.nanmax(values) <= 2100 and is_whole(values))


def _limits_follow_up(years: np.ndarray, times: np.ndarray) -> bool:
    """Return whether, of the patients without the event, those who came later were followed for less."""
    strength = -correlation(years, times)
    return strength >= 0.3 and strength * np.sqrt(len(years)) > 3
