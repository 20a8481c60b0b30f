"""Finding the columns that seem to be known only once the outcome is: its restatements, and other outcomes."""

from collections.abc import Iterator

import numpy as np

from workbench.data.guessing import names
from workbench.data.guessing.association import chance_of_table, cross_table, lead_of_lower
from workbench.data.guessing.sample import SampledRows, count_distinct
from workbench.data.schema import Kind

FEWEST_ROWS = 40
FEWEST_OUTSIDE_MAJORITY = 8
"""In a smaller table, an honest input can tell every class by luck."""
MOST_LABELS = 12
"""A column with more values is judged as a measurement."""
ONLY_FOR_ONE = "is filled in for one class only"


def restatements(sample: SampledRows, y: np.ndarray) -> dict[str, str]:
    """Return the columns that repeat the class, by their values or by their gaps, each with the reason."""
    if len(y) < FEWEST_ROWS or len(y) - np.bincount(y).max() < FEWEST_OUTSIDE_MAJORITY:
        return {}
    telling = [sample.names[position] for position in np.flatnonzero(gives_class_away(sample.X, y))]
    measurements = [name for name in telling if sample.distinct[name] > MOST_LABELS]
    complete = [name for name in measurements if not np.isnan(sample[name]).any()]
    if len(complete) > 1:
        # Where several measurements each part the classes, the classes simply lie far apart.
        telling = [name for name in telling if name not in complete]
    found: dict[str, str] = {}
    for are_telling, reason in _telling_patterns(sample.X, y):
        for position in np.flatnonzero(are_telling):
            found.setdefault(sample.names[position], reason)
    return dict.fromkeys(telling, "alone gives the outcome away") | found


def _telling_patterns(X: np.ndarray, y: np.ndarray) -> Iterator[tuple[np.ndarray, str]]:
    """Yield the columns that are filled in, or that vary, in one class only, with the reason."""
    is_filled = ~np.isnan(X)
    with_gaps_last = np.where(is_filled, X, np.inf)
    sizes = np.bincount(y)
    for label in np.flatnonzero(sizes >= FEWEST_OUTSIDE_MAJORITY):
        inside = y == label
        if len(sizes) > 2:
            # Among many small classes, a special test goes with one by design.
            if sizes[label] >= 0.1 * len(y):
                yield _marks_class(is_filled, inside, coverage=0.9, strays=0.03), ONLY_FOR_ONE
            continue
        yield _marks_class(is_filled, inside, coverage=0.7, strays=0.15), ONLY_FOR_ONE
        yield _marks_class(is_filled, inside, coverage=0.15, strays=0.03), ONLY_FOR_ONE
        # Among a few healthy controls, a true sign of illness is absent too.
        if sizes[label] > 0.55 * len(y):
            continue
        are_nearly_empty = (~is_filled).mean(axis=0) >= 0.9
        mostly = _marks_class(is_filled & are_nearly_empty, inside, coverage=0.1, strays=1 / 3, chance=1e-3)
        yield mostly, "is nearly always empty, but far less often in one class"
        is_unusual = with_gaps_last != np.median(with_gaps_last[~inside], axis=0)
        yield _marks_class(is_unusual, inside, coverage=0.5, strays=0.005), "varies in one class only"


def other_outcomes(sample: SampledRows, y: np.ndarray, is_death: bool) -> dict[str, str]:
    """Return the columns whose names speak of what came later, if their values go with the class as well."""
    found = {}
    for name, kind in zip(sample.names, sample.kinds, strict=True):
        is_status = 2 <= sample.distinct[name] <= 5
        is_measurement = kind is Kind.NUMERIC and sample.distinct[name] > MOST_LABELS
        tells_of_death = names.names_time_of_death(name) if is_measurement else names.names_death(name)
        if tells_of_death and (is_status or _goes_with_class(sample, name, kind, y)):
            found[name] = "is a second outcome" if is_status else "tells of the patient's death"
        elif is_status and names.names_later_event(name) and _goes_with_class(sample, name, kind, y):
            found[name] = "is a second outcome"
        elif names.names_follow_up(name) and _goes_with_class(sample, name, kind, y):
            found[name] = "was recorded during follow-up"
        elif is_death and names.names_hospital_stay(name) and _goes_with_class(sample, name, kind, y):
            found[name] = "is known only when the stay has ended"
    return found


def gives_class_away(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return which columns, each alone, tell the class almost without error. The rows must be in random order."""
    guessing_errors = len(y) - np.bincount(y).max()
    classes = len(np.unique(y))
    # Sorted by such a column, the rows fall into a few runs of one class each.
    by_value = y[np.argsort(X.T, axis=1, kind="stable")]
    changes = (by_value[:, 1:] != by_value[:, :-1]).sum(axis=1)
    telling = changes - classes <= 0.05 * guessing_errors
    distinct = count_distinct(X)
    have_labels = distinct <= min(MOST_LABELS, guessing_errors / 2)
    for position in np.flatnonzero(have_labels & (changes - distinct <= 0.8 * guessing_errors)):
        errors = len(y) - cross_table(X[:, position], y).max(axis=1).sum()
        # Slips of the pen come with the number of rows, however rare the event.
        slips = min(0.025 * len(y), 0.35 * guessing_errors)
        telling[position] = errors <= max(0.1 * guessing_errors, slips)
    return telling


def _marks_class(
    marks: np.ndarray, inside: np.ndarray, coverage: float, strays: float, chance: float = 1e-6
) -> np.ndarray:
    """Return which columns mark at least `coverage` of a class, and other rows at most `strays` times as often."""
    hits = marks[inside].sum(axis=0)
    misses = marks[~inside].sum(axis=0)
    share = hits / inside.sum()
    share_outside = misses / (~inside).sum()
    found = (share >= coverage) & (share_outside <= strays * share) & (hits >= FEWEST_OUTSIDE_MAJORITY)
    for position in np.flatnonzero(found):
        found[position] = chance_of_table(cross_table(marks[:, position], inside)) < chance
    return found


def _goes_with_class(sample: SampledRows, name: str, kind: Kind, y: np.ndarray) -> bool:
    if kind is Kind.NUMERIC and sample.distinct[name] > MOST_LABELS:
        return abs(lead_of_lower(sample[name], y == np.bincount(y).argmax())) > 2
    return chance_of_table(cross_table(sample[name], y)) < 0.05
