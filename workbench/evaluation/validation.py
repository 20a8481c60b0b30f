"""The ways to estimate how a model does on patients that it has not seen."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from workbench.data.matrix import Matrix
from workbench.errors import Refusal
from workbench.evaluation.folds import Split, rows_by_value, stratified_folds, stratified_sample, units
from workbench.notation.parameters import Integer, Number
from workbench.wording import count, number_text, quoted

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
        """The command-line arguments that ask for this."""
        repeats = ["--repeats", str(self.repeats)] if self.repeats > 1 else []
        return {
            Method.K_FOLD: ["--folds", str(self.folds), *repeats],
            Method.SPLIT: ["--split", number_text(self.percent), *repeats],
            Method.TEST_FILE: [
                "--test",
                self.test or "",
                *(["--test-sheet", self.test_sheet] if self.test_sheet else []),
            ],
        }.get(self.method, [f"--{self.method}"])

    def splits(self, matrix: Matrix, seed: int) -> tuple[list[Split], list[str]]:
        """The parts to test, and notices about them. A test file's rows are not among `matrix`: no parts."""
        if self.method is Method.TEST_FILE:
            return [], []
        if self.method is Method.TRAINING:
            warning = (
                "These scores are optimistic: the models were tested on the rows that they learned from. "
                "Cross-validate to see how they do on new patients."
            )
            return [Split(np.arange(len(matrix)), held_out=False)], [warning]

        unit, rng = units(len(matrix), matrix.groups), np.random.default_rng(seed)
        available, noun = int(unit.max()) + 1, "row" if matrix.groups is None else "group"
        if available < 2:
            raise Refusal(
                "All rows belong to one group, so none can be held out. Give a group column the role id."
            )
        if self.method is Method.SPLIT:
            share = 1 - self.percent / 100
            tests = [stratified_sample(matrix.y, unit, share, rng) for _ in range(self.repeats)]
            return [Split(test, repeat=repeat) for repeat, test in enumerate(tests)], []
        if self.method is Method.LEAVE_ONE_OUT:
            _check_size(available)
            return [Split(test) for test in rows_by_value(unit)], []

        folds, repeats = (2, 5) if self.method is Method.FIVE_BY_TWO else (self.folds, self.repeats)
        notices = []
        if available < folds:
            notices.append(
                f"There are only {count(available, noun)}, so {available} folds were used, not {folds}."
            )
            folds = available
        _check_size(folds * repeats)
        sizes = np.bincount(matrix.y, minlength=len(matrix.classes))
        if small := [label for label, rows in zip(matrix.classes, sizes, strict=True) if 0 < rows < folds]:
            notices.append(
                f"Fewer rows than the {folds} folds have the class {quoted(small, 40)}. Every row is still "
                "predicted, but scores for so small a class are uncertain."
            )
        splits = [
            Split(test, repeat=repeat)
            for repeat in range(repeats)
            for test in stratified_folds(matrix.y, unit, folds, rng)
        ]
        return splits, notices


def _check_size(fits: int) -> None:
    if fits > MOST_FITS:
        raise Refusal(f"That would fit each model {fits:,} times; the limit is {MOST_FITS:,}. Use 10 folds.")
