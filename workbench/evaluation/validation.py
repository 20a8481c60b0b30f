"""The ways to estimate how a model does on patients that it has not seen."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from workbench.data.matrix import Matrix
from workbench.data.notices import Notice, doubt, note
from workbench.errors import Refusal
from workbench.evaluation.folds import Split, rows_by_value, stratified_folds, stratified_sample, units
from workbench.notation.parameters import Integer, Number
from workbench.wording import count, number_text

MOST_FITS = 20_000


class Method(StrEnum):
    K_FOLD = "k-fold"
    FIVE_BY_TWO = "five-by-two"
    LEAVE_ONE_OUT = "leave-one-out"
    SPLIT = "split"
    TEST_FILE = "test"
    TRAINING = "on-training"


FOLDS = Integer("folds", 10, "Parts that the rows are divided into. Each is tested once.", 2, 1000)
REPEATS = Integer("repeats", 1, "Times that the rows are shuffled and divided anew.", 1, 1000)
PERCENT = Number("percent", 80, "Share of the rows used for training.", 1, 99, title="Training %")
SEED = Integer("seed", 1, "The same seed gives the same folds and the same results.", 0, 2**31 - 1)


@dataclass(frozen=True)
class Validation:
    method: Method = Method.K_FOLD
    folds: int = FOLDS.default
    repeats: int = REPEATS.default
    percent: float = PERCENT.default
    test: str | None = None
    """The path of the test file."""
    test_sheet: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "method", Method(self.method))
        for parameter in (FOLDS, REPEATS, PERCENT):
            parameter.parse(str(getattr(self, parameter.name)))
        if self.method is Method.TEST_FILE and not self.test:
            raise Refusal("Choose the test file.")

    def __str__(self) -> str:
        times = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        return {
            Method.K_FOLD: f"{self.folds}-fold cross-validation{times}",
            Method.FIVE_BY_TWO: "5×2 cross-validation",
            Method.LEAVE_ONE_OUT: "leave-one-out",
            Method.SPLIT: f"{self.percent:g}:{100 - self.percent:g} split{times}",
            Method.TEST_FILE: f"test file {Path(self.test or '').name}",
            Method.TRAINING: "training set (optimistic)",
        }[self.method]

    def arguments(self) -> list[str]:
        """Return the command-line arguments that ask for this."""
        repeats = ["--repeats", str(self.repeats)] if self.repeats > 1 else []
        match self.method:
            case Method.K_FOLD:
                return ["--folds", str(self.folds), *repeats]
            case Method.SPLIT:
                return ["--split", number_text(self.percent), *repeats]
            case Method.TEST_FILE:
                sheet = ["--test-sheet", self.test_sheet] if self.test_sheet else []
                return ["--test", self.test or "", *sheet]
        return [f"--{self.method}"]

    def splits(self, matrix: Matrix, seed: int) -> tuple[list[Split], list[Notice]]:
        """Return the parts to test, stratified by the matrix's classes, and notices about them.

        There are no parts for a test file, whose rows are not among the matrix's.
        """
        if self.method is Method.TEST_FILE:
            return [], []
        if self.method is Method.TRAINING:
            optimism = doubt(
                "These scores are optimistic: the models were tested on the rows that they learned from. "
                "Cross-validate to see how they do on new patients."
            )
            return [Split(np.arange(len(matrix)), held_out=False)], [optimism]

        unit = units(len(matrix), matrix.groups)
        available = int(unit.max()) + 1
        if available < 2:
            raise Refusal(
                "All rows belong to one group, so none can be held out. Give a group column the role id."
            )
        rng = np.random.default_rng(seed)
        if self.method is Method.SPLIT:
            share = 1 - self.percent / 100
            tests = [stratified_sample(matrix.y, unit, share, rng) for _ in range(self.repeats)]
            return [Split(test, repeat=repeat) for repeat, test in enumerate(tests)], []
        if self.method is Method.LEAVE_ONE_OUT:
            _check_size(available)
            return [Split(test) for test in rows_by_value(unit)], []

        is_five_by_two = self.method is Method.FIVE_BY_TWO
        folds = 2 if is_five_by_two else self.folds
        repeats = 5 if is_five_by_two else self.repeats
        notices = []
        if available < folds:
            few = count(available, "row" if matrix.groups is None else "group")
            notices.append(note(f"There are only {few}, so {available} folds were used, not {folds}."))
            folds = available
        _check_size(folds * repeats)
        splits = [
            Split(test, repeat=repeat)
            for repeat in range(repeats)
            for test in stratified_folds(matrix.y, unit, folds, rng)
        ]
        return splits, notices


def _check_size(fits: int) -> None:
    if fits > MOST_FITS:
        raise Refusal(f"That would fit each model {fits:,} times; the limit is {MOST_FITS:,}. Use 10 folds.")
