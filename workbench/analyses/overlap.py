"""Whether a test table has patients, or rows, that the training table has too."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from workbench.data.copies import copied_rows
from workbench.data.dataset import Dataset
from workbench.data.guessing.association import correlation
from workbench.data.guessing.sample import SampledRows
from workbench.data.matrix import Matrix, numbers, to_matrix
from workbench.data.schema import Kind
from workbench.data.values.conversion import distinct_texts

MOST_NAMESAKES = 200
STRANGERS = 300
MOST_INPUTS = 50
"""These limit the rows and the columns on which namesakes are compared."""
_NUMBER = re.compile(r"\d{1,18}")


def rows_of_known_patients(data: Dataset, test: Dataset, name: str) -> int:
    """Return how many test rows are of training patients, going by the id in the column `name`.

    Two cohorts that both count 1, 2, 3 have many namesakes, but share no patient.
    """
    first_rows = _first_rows(data.frame[name])
    codes, ids = distinct_texts(test.frame[test.schema[name].name])
    training_row_of_id = [first_rows.get(text.casefold(), -1) for text in ids]
    namesakes = np.array([*training_row_of_id, -1])[codes]  # the last entry is for a gap
    matched = int(np.count_nonzero(namesakes >= 0))
    if not matched or _match_beyond_chance(ids, set(first_rows)):
        return matched
    are_the_same_people = _are_alike(to_matrix(data), to_matrix(test, data.schema.inputs), namesakes)
    return matched if are_the_same_people else 0


def copies_of_training_rows(data: Dataset, test: Dataset) -> int:
    """Return how many test rows equal a training row, outcome and all, if they are too many to be chance."""
    train = to_matrix(data)
    new = to_matrix(test, data.schema.inputs)
    outcomes = np.append(_outcomes(data), _outcomes(test))
    both = Matrix(np.vstack([train.X, new.X]), train.features, outcomes, classes=())
    patterns = copied_rows(both, strata=np.append(train.y, new.y))
    if patterns is None:
        return 0
    return int(np.isin(patterns[len(train) :], patterns[: len(train)]).sum())


def _outcomes(data: Dataset) -> np.ndarray:
    target = data.schema.target
    return np.full(len(data), np.nan) if target is None else numbers(data, target)


def _first_rows(values: pd.Series) -> dict[str, int]:
    """Return the first row of each id, by its text in lower case."""
    codes, names = distinct_texts(values)
    present, rows = np.unique(codes, return_index=True)
    return {
        names[code].casefold(): row
        for code, row in zip(present.tolist(), rows.tolist(), strict=True)
        if code >= 0
    }


def _match_beyond_chance(names: list[str], known: set[str]) -> bool:
    """Return whether ids match more often than those next to them do. Where both tables count up, they do not."""
    folded = [name.casefold() for name in names]
    by_chance = sum(neighbour in known for neighbour in _neighbouring_ids(folded)) / 2
    matches = sum(name in known for name in folded)
    return bool(matches > by_chance + 3 * np.sqrt(by_chance))


def _neighbouring_ids(names: list[str]) -> Iterator[str]:
    """Yield the id before and the id after each one. Of several numbers in an id, the most varied one counts up."""
    numbers_by_place: dict[int, list[re.Match[str]]] = defaultdict(list)
    for name in names:
        for place, number in enumerate(_NUMBER.finditer(name)):
            numbers_by_place[place].append(number)
    counter = max(numbers_by_place.values(), key=lambda found: len({match[0] for match in found}), default=[])
    values = [int(number[0]) for number in counter]
    step = math.gcd(*(value - values[0] for value in values)) or 1  # some count 10, 20, 30
    for number, value in zip(counter, values, strict=True):
        width = len(number[0]) if number[0].startswith("0") else 1
        for neighbour in (value - step, value + step):
            yield f"{number.string[: number.start()]}{neighbour:0{width}}{number.string[number.end() :]}"


def _are_alike(train: Matrix, new: Matrix, namesakes: np.ndarray) -> bool:
    """Return whether test rows lie closer to their namesakes than to strangers, by Fisher's combination of p values."""
    rng = np.random.default_rng(0)
    # Two tables that were sorted by age, and then numbered, have namesakes of much the same age.
    unsorted = [
        position
        for position, values in enumerate(train.X.T[:MOST_INPUTS])
        if abs(correlation(values, np.arange(len(train)))) < 0.5
    ]
    features = [train.features[position] for position in unsorted]
    both = SampledRows(
        [feature.name for feature in features],
        [Kind.NOMINAL if feature.labels else Kind.NUMERIC for feature in features],
        np.vstack([train.X[:, unsorted], new.X[:, unsorted]]),
    )
    # One row for each namesake, as a patient's further rows are no further evidence.
    _, rows = np.unique(namesakes, return_index=True)
    rows = rng.permutation(rows[namesakes[rows] >= 0])[:MOST_NAMESAKES]
    strangers = rng.permutation(len(train))[:STRANGERS]
    chances = []
    for row in rows:
        others = np.append(namesakes[row], strangers)
        distances = np.nan_to_num(both.distances(others, np.array([len(train) + row])), nan=0.5).sum(axis=1)
        chances.append(np.mean(distances <= distances[0]))
    # A few true patients among many namesakes are very close, which the sum alone could miss.
    chance_of_closest_two = 2 / (len(strangers) + 1)
    very_close = np.count_nonzero(np.array(chances) <= chance_of_closest_two)
    expected = chance_of_closest_two * len(rows)
    some_stand_out = very_close > expected + 4 * np.sqrt(expected) + 1
    combined_chance = chdtrc(2 * len(rows), -2 * np.log(chances).sum())
    return bool(some_stand_out or combined_chance < 0.001)
