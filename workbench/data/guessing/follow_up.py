"""Finding the time of follow-up, and the columns that go with it.

Follow-up ends at the event, so it is shorter for those who had one. As an input it gives the outcome away.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from workbench.data.guessing.association import correlation, lead_of_lower
from workbench.data.guessing.names import TimeName, says_nothing, time_name
from workbench.data.guessing.sample import SampledRows
from workbench.data.schema import Kind
from workbench.data.values.conversion import is_whole

FEWEST_VALUES = 5
CLEAR_LEAD = 4
"""The z at which the events' times are so surely the shorter that a name need not bear it out."""
FEWEST_FOR_SHAPE = 100
"""Rows. With fewer, too many measurements have the shape of follow-up by chance."""


class Ending(NamedTuple):
    """What is known of the outcome, for each row of a sample."""

    name: str
    y: np.ndarray
    events: list[np.ndarray]
    """The rows with the event; or those of each class in turn, if the labels do not tell which it is."""
    sounds_timed: bool
    """Whether its name or its labels speak of something that happens to a patient."""


class Shape(IntEnum):
    """How much a column's values look like follow-up."""

    NONE = 0
    POSSIBLE = 1
    """A count that falls towards zero in the ill, such as CD4, looks the same."""
    PLAIN = 2


class Time(NamedTuple):
    name: str
    is_likely: bool
    """Whether to act on it. Otherwise the user is only asked."""


class _Merit(NamedTuple):
    """The case for a column as the time of follow-up, with the weightiest point first."""

    is_likely: bool
    clue: TimeName
    lead: float
    """How surely the events' times are the shorter, as a z score."""


def find_time(sample: SampledRows, ending: Ending) -> Time | None:
    """Return the column that is likeliest to be the time of follow-up, if any could be."""
    merits = {}
    for name in _durations(sample):
        times = sample[name]
        clue = time_name(name, ending.name)
        shape = max(_shape(times, events) for events in ending.events)
        if not clue and not shape:
            continue
        lead = max(lead_of_lower(times, events) for events in ending.events)
        if _agrees_with_name(clue, times, lead, ending):
            merits[name] = _Merit(is_likely=True, clue=clue, lead=lead)
        elif shape and lead > CLEAR_LEAD and (ending.sounds_timed or len(ending.events) == 1):
            is_likely = shape is Shape.PLAIN or bool(clue) or says_nothing(name)
            merits[name] = _Merit(is_likely, clue, lead)
        elif clue and lead > CLEAR_LEAD and len(ending.events) <= 2 and _starts_near_zero(times):
            merits[name] = _Merit(is_likely=False, clue=clue, lead=lead)
    best = max(merits, key=merits.__getitem__, default=None)
    if best is None:
        return None
    paired = _times_paired_with(sample, best)
    if not paired:
        return Time(best, is_likely=merits[best].is_likely)
    return Time(_time_of_outcome(sample, best, paired[0], ending.y), is_likely=True)


def _agrees_with_name(clue: TimeName, times: np.ndarray, lead: float, ending: Ending) -> bool:
    """Return whether the values bear out a name. The vaguer it is, the surer the events' `lead` must be."""
    if clue is TimeName.FOLLOW_UP:
        return True
    if not clue or not ending.sounds_timed:
        return False
    from_the_start = _starts_near_zero(times)
    if clue is TimeName.BARE_TIME:
        # One short operation does not make a `duration` the follow-up, in which many end soon.
        many_end_soon = np.nanquantile(times, 0.05) <= 0.3 * np.nanmedian(times)
        if many_end_soon:
            return lead > -2
        return lead > (1.5 if from_the_start else 3)
    return bool(from_the_start and lead > 3 and len(ending.events) == 1)


def _starts_near_zero(times: np.ndarray) -> bool:
    return bool(np.nanmin(times) <= 0.3 * np.nanmedian(times))


def _time_of_outcome(sample: SampledRows, first: str, second: str, y: np.ndarray) -> str:
    """Return which of two paired times is the outcome's. The sooner belongs to the event that makes them differ."""
    sooner, later = sorted([first, second], key=lambda name: np.nanmean(sample[name]))
    differ = sample[sooner] != sample[later]
    status = _status_of_sooner(sample, sooner, later)
    rival = abs(correlation(sample[status], differ)) if status else 0.5
    return sooner if abs(correlation(y, differ)) > rival else later


def known_with_time(sample: SampledRows, time: str, events: np.ndarray) -> dict[str, str]:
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


def _durations(sample: SampledRows) -> list[str]:
    """Return the numeric columns that are nearly complete, vary, and are never negative."""
    are_complete = np.isnan(sample.X).mean(axis=0) <= 0.2
    have_no_negatives = (sample.X < 0).mean(axis=0) <= 0.01  # a slip in a date makes a few
    fitting = zip(sample.names, sample.kinds, are_complete & have_no_negatives, strict=True)
    return [
        name
        for name, kind, fits in fitting
        if fits and kind is Kind.NUMERIC and sample.distinct[name] >= FEWEST_VALUES
    ]


def _shape(times: np.ndarray, events: np.ndarray) -> Shape:
    """Return how plainly events come early and thin out, while the others' times run until the study closes."""
    known = ~np.isnan(times)
    if known.sum() < FEWEST_FOR_SHAPE or not 10 <= (known & events).sum() <= known.sum() - 10:
        return Shape.NONE
    ended = np.sort(times[known & events])
    first, early, middle, late = (_quantile(ended, share) for share in (0.01, 0.1, 0.5, 0.9))
    if first > 0.2 * middle or not 0 < early <= 0.45 * middle:
        return Shape.NONE
    followed = np.sort(times[known & ~events])
    soon, low, high, longest = (_quantile(followed, share) for share in (0.1, 0.25, 0.75, 0.98))
    is_a_scale = longest <= 1.5 or len(np.unique(times[known])) <= 31  # a share, or a score in points
    many_are_hardly_followed = soon < 0.04 * longest
    events_come_late = late > longest or middle > 0.9 * _quantile(followed, 0.5)
    if is_a_scale or many_are_hardly_followed or events_come_late:
        return Shape.NONE

    thin_out = late - middle >= 1.5 * (middle - early)
    tail = (longest - high) / max(high - low, 1e-9)  # 0.5 if times are spread evenly, and 1 for a bell curve
    if tail <= 0.6 or (thin_out and tail <= 0.95):
        return Shape.PLAIN
    # Where the risk rises with time, events do not thin out. Many then come before anyone else's follow-up ends.
    come_first = middle <= soon and tail <= 0.95
    return Shape.POSSIBLE if come_first or (thin_out and tail <= 1.8) else Shape.NONE


def _quantile(ordered: np.ndarray, share: float) -> float:
    return ordered[round(share * (len(ordered) - 1))]


def _times_paired_with(sample: SampledRows, time: str) -> list[str]:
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


def _status_of_sooner(sample: SampledRows, first: str, second: str) -> str | None:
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
