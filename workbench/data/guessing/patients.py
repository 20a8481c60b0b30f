"""Finding, under any heading, the column whose values name the patients.

Rows that share a patient are far more alike than other rows. So are rows that share an age, but no more than
those whose ages lie next to each other. A column is therefore judged against its own neighbouring values.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.data.guessing.association import correlation
from workbench.data.guessing.sample import MOST_ROWS, SampledRows
from workbench.data.schema import Kind
from workbench.data.values.conversion import is_whole, kind_of

FEWEST_PATIENTS = 10
FEWEST_PAIRS = 5
MOST_PAIRS = 400
LARGEST_SHARE = 0.125
"""No patient has more of the rows than this. Common categories do."""
EDGE_COLUMNS = 20
BEYOND_CHANCE = 5.0
"""A z score, high enough for a search through many columns."""
_PERSON = re.compile(r"[^\W\d_][^\W\d_'’.-]*(,? ?[ '’.-][^\W\d_]+\.?){1,4}")


class Likeness(NamedTuple):
    """How much closer rows are when they share a value: 0 for no closer, and 1 for identical."""

    overall: float
    """The mean over the other columns, or 0 if that is within chance."""
    best_measurement: float
    """The most in any one measurement that is beyond chance."""
    is_perceptible: bool = False
    """Whether the mean over the other columns is beyond chance for one column that was suspected already."""


def find_patients(columns: Mapping[str, pd.Series], candidates: Collection[str]) -> str | None:
    """Return the candidate that ties one patient's rows together, as the other `columns` bear out."""
    names = list(columns)
    near_edge = near_an_edge(names)
    rows = np.arange(min(len(columns[names[0]]), MOST_ROWS)) if names else np.arange(0)
    compared = SampledRows.of({name: columns[name] for name in names if name in near_edge}, rows)
    merits = {}
    for name, values in columns.items():
        is_number = kind_of(values) is Kind.NUMERIC
        if name not in candidates or (is_number and name not in near_edge):
            continue
        if kind_of(values) is Kind.NOMINAL and len(values.cat.categories) < FEWEST_PATIENTS:
            continue
        keys = _carried_down(SampledRows.of({name: values}, rows)[name])
        patients, sizes = np.unique_counts(keys[~np.isnan(keys)])
        if not _could_be_patients(sizes, len(keys)):
            continue
        likeness = _likeness(keys, compared, name)
        signs = _signs_of_issue(keys, patients) if is_number else 1
        if _is_alike_enough(likeness, sizes, signs) or holds_names(values):
            # A measurement that is taken once for each patient ties their rows as well as their number does.
            merits[name] = (signs > 0, kind_of(values) is not Kind.DATE, len(patients))
    return max(merits, key=merits.__getitem__, default=None)


def _is_alike_enough(likeness: Likeness, sizes: np.ndarray, signs: int) -> bool:
    """Return whether rows are alike enough to be one patient's. The fewer the `signs` of issue, the more it takes."""
    are_even = sizes.max() <= 3 * sizes.mean()  # a measurement has its common values
    if are_even and likeness.overall >= 0.6:
        return True
    if signs >= 1 and (likeness.best_measurement >= 0.25 or likeness.overall >= 0.35):
        return True
    return signs == 2 and likeness.is_perceptible


def near_an_edge(names: list[str]) -> set[str]:
    """Return the columns among which a record number is looked for. Deep in a wide table, numbers are measurements."""
    return {*names[:EDGE_COLUMNS], *names[-EDGE_COLUMNS:]}


def has_a_label_for_every_few_rows(values: pd.Series) -> bool:
    """Return whether the labels are many and none is common. Diagnoses have their common ones."""
    if kind_of(values) not in (Kind.NOMINAL, Kind.STRING):
        return False
    sizes = values.iloc[:MOST_ROWS].value_counts()
    sizes = sizes[sizes > 0]
    return bool(len(sizes) >= 2 * FEWEST_PATIENTS and sizes.mean() <= 10 and sizes.max() <= 4 * sizes.mean())


def holds_names(values: pd.Series) -> bool:
    """Return whether the values look like people's names: many, each on few rows, and of a few capital words."""
    if not has_a_label_for_every_few_rows(values):
        return False
    texts = values.iloc[:MOST_ROWS].dropna().unique()[:200].tolist()
    are_names = [bool(_PERSON.fullmatch(text)) and (text.istitle() or text.isupper()) for text in texts]
    return bool(np.mean(are_names) > 0.8)


def never_repeats(values: pd.Series) -> bool:
    """Return whether no two rows share a value, though in a measurement or a category many would."""
    values = values.iloc[:MOST_ROWS]
    if kind_of(values) is Kind.NOMINAL:
        return len(values.cat.categories) >= len(values) >= 20 and values.nunique() == len(values)
    if kind_of(values) is not Kind.NUMERIC or len(values) < 30:
        return False
    numbers = values.to_numpy()
    if not is_whole(numbers):
        return False
    steps = np.diff(np.sort(numbers))
    # By chance, equal values are half as common as values that are one apart. 20, 21, 22… may still be ages.
    could_be_issued = numbers.min() >= 100 or (numbers.min() <= 1 and numbers.max() <= 3 * len(numbers))
    return bool(could_be_issued and (steps > 0).all() and (steps == 1).sum() >= 25)


def names_the_same_people(values: pd.Series, patients: pd.Series) -> bool:
    """Return whether the values identify the same patients, as a column of names does beside their numbers."""
    values = values.iloc[:MOST_ROWS]
    is_number = kind_of(values) is Kind.NUMERIC
    if is_number and not is_whole(values.to_numpy()):
        return False
    distinct = values.nunique()
    if distinct < (5 if is_number else 1) * FEWEST_PATIENTS:  # a few measurements can all differ by chance
        return False
    pairs = pd.DataFrame({"value": values, "patient": patients.iloc[:MOST_ROWS].ffill()}).dropna()
    return len(pairs.drop_duplicates()) == distinct == pairs["patient"].nunique()


def keeps_its_outcome(values: pd.Series, target: pd.Series) -> bool:
    """Return whether whole numbers act as a patient's would: most repeat, and equal ones alone share their outcome."""
    if kind_of(values) is not Kind.NUMERIC or len(values) < 20:
        return False
    numbers = values.to_numpy()[:MOST_ROWS]
    if not is_whole(numbers):
        return False
    order = _sorted_with_random_ties(numbers)
    outcomes = pd.factorize(target.iloc[:MOST_ROWS])[0][order]
    same_value = np.diff(numbers[order]) == 0
    outcome_changes = np.diff(outcomes) != 0
    between_values = outcome_changes[~same_value]
    if same_value.mean() < 0.45 or between_values.sum() < 8 or between_values.mean() < 0.1:
        return False
    seldom_changes_within = outcome_changes[same_value].mean() < 0.02 * between_values.mean()
    changes_expected_within = same_value.sum() * between_values.mean()
    if not seldom_changes_within or changes_expected_within <= 12:
        return False
    # The outcome in other units keeps to it too, but rises or falls with it.
    return (
        kind_of(target) is not Kind.NUMERIC or abs(correlation(numbers, target.to_numpy()[:MOST_ROWS])) < 0.9
    )


def _could_be_patients(sizes: np.ndarray, rows: int) -> bool:
    """Return whether values with these numbers of rows are many, repeat, and cover most of the table."""
    if len(sizes) < FEWEST_PATIENTS or sizes.sum() < 0.8 * rows:
        return False
    return bool(sizes.max() <= LARGEST_SHARE * rows and sizes.sum() - len(sizes) >= FEWEST_PAIRS)


def _carried_down(keys: np.ndarray) -> np.ndarray:
    """Return the keys with their gaps filled from above, if each patient seems named on the first row only."""
    known = keys[~np.isnan(keys)]
    on_first_rows = (
        len(known) < 0.7 * len(keys) and not np.isnan(keys[0]) and len(pd.unique(known)) == len(known)
    )
    return pd.Series(keys).ffill().to_numpy() if on_first_rows else keys


def _likeness(keys: np.ndarray, compared: SampledRows, name: str) -> Likeness:
    """Return how much closer rows are in the `compared` columns when their keys are equal, and not just adjacent."""
    order = _sorted_with_random_ties(keys)[: np.count_nonzero(~np.isnan(keys))]
    same_key = np.diff(keys[order]) == 0
    others = np.array([other != name for other in compared.names])

    def distances(chosen: np.ndarray) -> np.ndarray:
        pairs = np.flatnonzero(chosen)
        pairs = pairs[:: 1 + len(pairs) // MOST_PAIRS]
        found = compared.distances(order[pairs], order[pairs + 1])[:, others]
        # Copied rows would make any column look like a patient's. They are kept in one fold by other means.
        return found[(found > 0).any(axis=1)]

    within = distances(same_key)
    between = distances(~same_key)
    if min(len(within), len(between)) < FEWEST_PAIRS:
        return Likeness(0.0, 0.0)
    usual = _mean(between)
    # A column says nothing if it hardly varies, or if it rises with the keys, as age does with the year of birth.
    varying = usual > np.where(compared.are_measurements[others], 0.15, 0.03)
    within = within[:, varying] / usual[varying]
    between = between[:, varying] / usual[varying]
    measurements = compared.are_measurements[others][varying]
    in_measurements = _closer(within, between, BEYOND_CHANCE)[measurements]
    means = (_mean(within.T)[:, None], _mean(between.T)[:, None])
    overall = _closer(*means, BEYOND_CHANCE)[0]
    if varying.sum() < 3:  # one or two columns may simply follow from this one, as a region does from a town
        overall = min(in_measurements, default=0.0)
    is_perceptible = _closer(*means, BEYOND_CHANCE / 2)[0] > 0
    return Likeness(overall, max(in_measurements, default=0.0), is_perceptible)


def _closer(within: np.ndarray, between: np.ndarray, least_z: float) -> np.ndarray:
    """Return, for each column, how much less its mean is `within` than `between`; 0 if that could be chance."""
    both = np.vstack([within, between])
    variance = _mean(np.square(both - _mean(both)))
    sizes = [np.maximum(np.count_nonzero(~np.isnan(part), axis=0), 1e-9) for part in (within, between)]
    gain = _mean(between) - _mean(within)
    return np.where(gain > least_z * np.sqrt(variance / sizes[0] + variance / sizes[1]), gain, 0.0)


def _mean(values: np.ndarray) -> np.ndarray:
    """Return the mean of each column's known values, or 0 if it has none."""
    return np.nansum(values, axis=0) / np.maximum(np.count_nonzero(~np.isnan(values), axis=0), 1)


def _signs_of_issue(numbers: np.ndarray, distinct: np.ndarray) -> int:
    """Return how many of two signs say that numbers were handed out, as record numbers are.

    One is that the rows of each lie together. The other is that they count up, or are long.
    """
    if not is_whole(distinct):
        return 0
    known = numbers[~np.isnan(numbers)]
    repeats = len(known) - len(distinct)
    lie_together = np.count_nonzero(np.diff(known) == 0) >= 0.95 * repeats
    has_a_round_start = distinct[0] in (0, 1, 100, 101) or distinct[0] >= 1000
    count_up = has_a_round_start and len(distinct) >= max(0.95 * (np.ptp(distinct) + 1), 20)
    are_long = np.median(known) >= 1000 and repeats >= 0.3 * len(known)
    are_years = distinct[0] >= 1900 and distinct[-1] <= 2100
    look_issued = (count_up or are_long) and not are_years
    return [lie_together, look_issued].count(True)


def _sorted_with_random_ties(keys: np.ndarray) -> np.ndarray:
    """Return the order of the rows by key, with gaps last. The file's own order may go by class."""
    shuffled = np.random.default_rng(0).permutation(len(keys))
    return shuffled[np.argsort(keys[shuffled])]
