"""How classes are found in a table, and encoded."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.edits import edit_spec
from workbench.data.edits.columns import MOST_CLASSES
from workbench.data.matrix import Matrix, to_matrix
from workbench.data.notices import Notice, note
from workbench.data.schema import Column, Kind, Schema
from workbench.errors import Refusal
from workbench.evaluation.outcome import Question
from workbench.evaluation.tested import TestedRows
from workbench.wording import quoted


@dataclass(frozen=True)
class ClassQuestion(Question):
    target: str
    labels: tuple[str, ...]
    positive: int | None = None
    """The position of the class that sensitivity refers to."""
    corrects_risks: bool = True
    """A member of an ensemble leaves its risks for the ensemble to correct."""
    name = "classes"
    noun = "classes"
    target_kind = Kind.NOMINAL
    has_positive_class = True

    @classmethod
    def of(cls, schema: Schema) -> Self | None:
        target = schema.target
        if target is None or target.kind is not Kind.NOMINAL:
            return None
        positive = target.labels.index(schema.positive) if schema.positive in target.labels else None
        return cls(target.name, target.labels, positive)

    @property
    def positive_label(self) -> str | None:
        return None if self.positive is None else self.labels[self.positive]

    def encode(self, data: Dataset, inputs: list[Column] | None = None) -> Matrix:
        return to_matrix(data, inputs)

    def check_table(self, data: Dataset, usable: Matrix) -> list[Notice]:
        present = [label for label, rows in data.class_counts.items() if rows]
        if len(present) < 2:
            found = f"only the class {quoted(present)}" if present else "no values"
            raise Refusal(f"The target '{self.target}' has {found}. Classifying needs two classes or more.")
        if len(self.labels) > MOST_CLASSES:  # a file can name its own target
            raise Refusal(
                f"'{self.target}' has {len(self.labels):,} labels, and the limit is {MOST_CLASSES:,} classes."
            )
        if np.count_nonzero(np.bincount(usable.y)) < 2:
            raise Refusal("Fewer than two classes have rows with a weight above 0.")
        if unused := [label for label, rows in data.class_counts.items() if not rows]:
            return [note(f"No row has the declared class {quoted(unused)}, so it is never predicted.")]
        return []

    def as_classes(self, table: Matrix) -> Matrix:
        return table

    def fold_notices(self, table: Matrix, folds: int) -> list[Notice]:
        sizes = np.bincount(table.y, minlength=len(self.labels))
        small = [label for label, rows in zip(self.labels, sizes, strict=True) if 0 < rows < folds]
        if not small:
            return []
        return [
            note(
                f"Fewer rows than the {folds} folds have the class {quoted(small, 40)}. Every row is still "
                "predicted, but scores for so small a class are uncertain."
            )
        ]

    def tested_notices(self, tested: TestedRows) -> list[Notice]:
        if tested.ranked:
            return []
        return [note("AUC and its curves are withheld: rows that are tested one at a time cannot be ranked.")]

    def question_edits(self) -> list[str]:
        return [] if self.positive is None else [edit_spec("positive", label=self.positive_label)]
