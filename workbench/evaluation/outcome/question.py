"""The first part of an outcome's contract: what a table asks."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

from workbench.data.dataset import Dataset
from workbench.data.matrix import Matrix
from workbench.data.notices import Notice
from workbench.data.schema import Column, Kind, Schema
from workbench.evaluation.tested import TestedRows


class Question(ABC):
    """Finds the outcome in a table, and encodes it. An instance also holds what needs no new fit, such as the event."""

    name: ClassVar[str]
    """Its value for the key `outcome` in the JSON."""
    noun: ClassVar[str]
    """What it is, as in "it predicts a number"."""
    target_kind: ClassVar[Kind]
    """The kind of column that its target is."""
    has_positive_class: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def of(cls, schema: Schema) -> Self | None:
        """Return the outcome that a table with a target asks about, if it is of this kind."""

    @abstractmethod
    def encode(self, data: Dataset, inputs: list[Column] | None = None) -> Matrix:
        """Return the table as a matrix, with this outcome as its `y`."""

    @abstractmethod
    def check_table(self, data: Dataset, usable: Matrix) -> list[Notice]:
        """Refuse a table that nothing can be learned from, or return notices. `usable` has the rows that count."""

    @abstractmethod
    def as_classes(self, table: Matrix) -> Matrix:
        """Return the table with classes as its `y`. They stratify the folds, and guide steps that need classes."""

    def as_classes_note(self) -> str:
        """Return the sentence that says what `as_classes` does, or nothing if it changes nothing."""
        return ""

    def fold_notices(self, table: Matrix, folds: int) -> list[Notice]:
        """Return notices about dividing the table into so many folds."""
        return []

    def tested_notices(self, tested: TestedRows) -> list[Notice]:
        """Return notices about the scores that these rows allow."""
        return []

    def question_edits(self) -> list[str]:
        """Return the SPECs of the edits that set the part of the question that needs no new fit."""
        return []
