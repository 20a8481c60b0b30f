"""Whether a test table has patients, or rows, that the training table has too."""

import re

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from workbench.data.cells import distinct_texts
from workbench.data.copies import copied_rows
from workbench.data.dataset import Dataset
from workbench.data.guessing.sample import Sample
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.schema import Kind

MOST_NAMESAKES = 200
STRANGERS = 300
MOST_INPUTS = 50
"""These limit the rows and the columns on which namesakes are compared."""
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")


def rows_of_known_patients(data: Dataset, test: Dataset, name: str) -> int:
    """Return how many test rows are of training patients, going by the id in the column `name`.

    Two cohorts that both count 1, 2, 3 have many namesakes, but share no patient.
    """
    first_rows = _first_rows(data.frame[name])
    codes, ids = distinct_texts(test.frame[test.schema[name].name])
    namesakes = np.array([*(first_rows.get(text.casefold(), -1) for text in ids), -1])[codes]
    matched = int(np.count_nonzero(namesakes >= 0))
    if not matched or _match_beyond_chance(ids, set(first_rows)):
        return matched
    return matched if _are_alike(to_matrix(data), to_matrix(test, data.schema.inputs), namesakes) else 0


def copies_of_training_rows(data: Dataset, test: Dataset) -> int:
    """Return how many test rows equal a training row, if they are too many to be chance."""
    train = to_matrix(data)
    new = to_matrix(test, data.schema.inputs)
    both = Matrix(np.vstack([train.X, new.X]), train.features, np.append(train.y, new.y), train.classes)
    patterns = copied_rows(both)
    return 0 if patterns is None else int(np.isin(patterns[len(train) :], patterns[: len(train)]).sum())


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

    def matches(step: int) -> int:
        def shifted(number: re.Match[str]) -> str:
            return str(int(number[0][-18:]) + step).zfill(len(number[0]) if number[0][0] == "0" else 1)

        folded = (name.casefold() for name in names)
        moved = ((name, _LAST_NUMBER.sub(shifted, name) if step else name) for name in folded)
        return sum(other in known and (other != name or not step) for name, other in moved)

    by_chance = (matches(-1) + matches(1)) / 2
    return bool(matches(0) > by_chance + 3 * np.sqrt(by_chance))


def _are_alike(train: Matrix, new: Matrix, namesakes: np.ndarray) -> bool:
    """Return whether test rows lie closer to their namesakes than to strangers, by Fisher's combination of p values."""
    rng = np.random.default_rng(0)
    features = train.features[:MOST_INPUTS]
    both = Sample(
        [feature.name for feature in features],
        [Kind.NOMINAL if feature.labels else Kind.NUMERIC for feature in features],
        np.vstack([train.X[:, :MOST_INPUTS], new.X[:, :MOST_INPUTS]]),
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
    nearest = np.count_nonzero(np.array(chances) <= 2 / len(others))
    expected = 2 * len(rows) / len(others)
    stand_out = nearest > expected + 4 * np.sqrt(expected) + 1
    return bool(stand_out or chdtrc(2 * len(rows), -2 * np.log(chances).sum()) < 0.001)
