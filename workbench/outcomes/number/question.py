"""How a number is found in a table, and encoded."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.notices import Notice
from workbench.data.schema import Column, Kind, Schema
from workbench.errors import Refusal
from workbench.evaluation.outcome import Question
from workbench.outcomes.number.bands import BANDS, banded

LARGEST = 1e100
"""Beyond this, or with a spread below its inverse, squared errors overflow or vanish."""


@dataclass(frozen=True)
class NumberQuestion(Question):
    target: str
    name = "number"
    noun = "a number"
    target_kind = Kind.NUMERIC

    @classmethod
    def of(cls, schema: Schema) -> Self | None:
        target = schema.target
        return cls(target.name) if target and target.kind is Kind.NUMERIC else None

    def encode(self, data: Dataset, inputs: list[Column] | None = None) -> Matrix:
        # New patients need not have the column.
        values = data.frame[self.target].to_numpy(float) if data.schema.target else np.full(len(data), np.nan)
        return replace(to_matrix(data, inputs), y=values)

    def check_table(self, data: Dataset, usable: Matrix) -> list[Notice]:
        if not len(usable):
            raise Refusal(f"The target '{self.target}' has no values in rows that count.")
        if usable.y.min() == usable.y.max():
            raise Refusal(
                f"The target '{self.target}' has the same value in every row, so there is nothing to predict."
            )
        if np.abs(usable.y).max() > LARGEST or np.ptp(usable.y) < 1 / LARGEST:
            raise Refusal(
                f"The values of '{self.target}' are too large or too close to square. Use other units."
            )
        return []

    def as_classes(self, table: Matrix) -> Matrix:
        return banded(table)

    def as_classes_note(self) -> str:
        return f"Up to {BANDS} bands of '{self.target}', of about equal size, stand for classes."
