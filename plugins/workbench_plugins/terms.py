"""How a linear model's weights are read: each number per unit, and each label against a reference label.

Intervals come from a separate fit with no penalty. `Design` is its table, for a class or for a number alike.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from workbench.data.matrix import Feature, Matrix
from workbench.errors import Refusal
from workbench.registry import PluginView, TableView, TextView
from workbench.wording import count

PER_UNIT = "one unit less"
MOST_WEIGHTS = 50
FEWEST_GROUPS = 30
COLLINEAR = 1e-8
"""Terms follow from one another if their correlation matrix has an eigenvalue below this."""


class Input(NamedTuple):
    """One of the table's inputs, with the columns that a model got for it."""

    name: str
    columns: list[int]
    is_nominal: bool


class Contrast(NamedTuple):
    """One column of a fitted model, and what it is compared with."""

    column: int
    reference: int | None
    """The column of its reference label, if that has one."""
    against: str

    def of(self, weights: np.ndarray) -> float:
        """Return the column's weight, less that of its reference."""
        if self.reference is None:
            return float(weights[self.column])
        return float(weights[self.column] - weights[self.reference])


def inputs_of(features: Sequence[Feature]) -> Iterator[Input]:
    """Yield the inputs that these columns came from."""

    def source(column: int) -> str | int:
        # Indicators are named `input = label`, and are the only columns that are not scaled.
        name, _, centre, scale = features[column]
        is_indicator = " = " in name and (centre, scale) == (0, 1)
        return name.partition(" = ")[0] if is_indicator else column

    for origin, columns in groupby(range(len(features)), source):
        if isinstance(origin, str):
            yield Input(origin, list(columns), is_nominal=True)
        else:
            yield Input(features[origin].name, [origin], is_nominal=False)


def contrasts_of(features: Sequence[Feature]) -> Iterator[Contrast]:
    """Yield a contrast for each column, but for the first label of an input that has several columns."""
    for source in inputs_of(features):
        first, *others = source.columns
        if not others:
            yield Contrast(first, None, "the other label" if source.is_nominal else PER_UNIT)
        for column in others:
            yield Contrast(column, first, features[first].name)


class Term(NamedTuple):
    name: str
    against: str
    values: np.ndarray
    is_label: bool


@dataclass(frozen=True, eq=False)
class Design:
    """The rows of a table that have no gaps, and its terms."""

    y: np.ndarray
    groups: np.ndarray | None
    """Numbered from 0, with none left out."""
    terms: list[Term]
    dropped: int
    """The number of rows with gaps."""

    @classmethod
    def of(cls, table: Matrix) -> Self:
        """Return the design of a table, or refuse a table that can have no intervals."""
        if table.weights is not None:
            raise Refusal("The rows have weights, and an interval would depend on what those stand for.")
        complete = table.take(np.flatnonzero(~np.isnan(table.X).any(axis=1)))
        groups = None if complete.groups is None else np.unique(complete.groups, return_inverse=True)[1]
        design = cls(complete.y, groups, _terms(complete), dropped=len(table) - len(complete))
        if not design.terms:
            raise Refusal(f"No input varies{design.after_dropping}.")
        return design

    @property
    def after_dropping(self) -> str:
        """The words that follow a count of rows, if some were left out."""
        return f" after leaving out {count(self.dropped, 'row')} with gaps" if self.dropped else ""

    @property
    def unit(self) -> str:
        """What counts as one patient."""
        return "row" if self.groups is None else "group"

    def patients_among(self, is_chosen: np.ndarray) -> int:
        """Return the number of chosen rows, or of the groups that have any."""
        if self.groups is None:
            return int(np.count_nonzero(is_chosen))
        return len(np.unique(self.groups[is_chosen]))

    def check_groups(self) -> None:
        """Refuse groups that are too few for a cluster-robust interval."""
        if self.groups is not None and (groups := self.groups.max() + 1) < FEWEST_GROUPS:
            raise Refusal(f"Allowing for grouped rows needs {FEWEST_GROUPS} groups, and there are {groups}.")

    def standardised(self) -> tuple[np.ndarray, np.ndarray]:
        """Return a column of ones and the standardised terms; and their scales. Refuse collinear terms."""
        values = np.array([term.values for term in self.terms], dtype=float)
        values -= values.mean(axis=1, keepdims=True)
        covariance = values @ values.T / len(self.y)
        scales = np.sqrt(np.diag(covariance))
        sizes, directions = np.linalg.eigh(covariance / np.outer(scales, scales))
        if sizes[0] < COLLINEAR:
            name = self.terms[np.abs(directions[:, 0]).argmax()].name
            raise Refusal(
                f"'{name}' follows from other inputs, so their effects cannot be told apart. Leave one out."
            )
        return np.vstack([np.ones(len(self.y)), values / scales[:, None]]).T, scales

    def note(self, estimates: str, caveat: str) -> str:
        """Return the note below a table of intervals. `caveat` is a further sentence, or is empty."""
        sentences = [f"{estimates} from a separate fit with no penalty, on {count(len(self.y), 'row')}."]
        if self.dropped:
            sentences.append(f"It leaves out {count(self.dropped, 'row')} with gaps.")
        if self.groups is not None:
            sentences.append("The intervals allow for rows of one group being alike.")
        if caveat:
            sentences.append(caveat)
        sentences.append("They show association, not cause, and p is not corrected for the number of inputs.")
        return " ".join(sentences)


def intervals_or_reason(
    title: str, intervals: Callable[[Matrix], TableView], table: Matrix
) -> list[PluginView]:
    """Return the table of intervals, or else the reason for which they are withheld."""
    try:
        return [intervals(table)]
    except Refusal as reason:
        return [TextView(title, f"Intervals are withheld. {reason}")]


def _terms(table: Matrix) -> list[Term]:
    """Return a term for each number that varies, and for each label but an input's first."""
    terms = []
    for feature, values in zip(table.features, table.X.T, strict=True):
        for term in _terms_of_input(feature, values):
            terms.append(term)
            if len(terms) > MOST_WEIGHTS:
                raise Refusal(
                    f"The fit would have over {MOST_WEIGHTS} weights. Choose the inputs beforehand."
                )
    return terms


def _terms_of_input(feature: Feature, values: np.ndarray) -> Iterator[Term]:
    if not (values != values[:1]).any():
        return
    if not feature.labels:
        yield Term(feature.name, PER_UNIT, values, is_label=False)
        return
    reference, *others = np.unique(values).astype(int)
    against = f"{feature.name} = {feature.labels[reference]}"
    for label in others:
        yield Term(f"{feature.name} = {feature.labels[label]}", against, values == label, is_label=True)
