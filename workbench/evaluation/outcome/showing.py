"""The last part of an outcome's contract: what the user sees of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.view import View
from workbench.evaluation.scores import Scores
from workbench.evaluation.tested import TestedRows
from workbench.registry import Configured

S = TypeVar("S", bound=Scores)


class Showing(ABC, Generic[S]):
    """Its words, its views, its keys in the JSON and its sentences in the methods text."""

    task: ClassVar[str]
    """What predicting it is called in a heading, as in "Classification of heart"."""
    model_noun: ClassVar[str]
    """What its models are called for the user, as in "Tick a classifier"."""
    baseline_title: ClassVar[str]
    baseline_phrase: ClassVar[str]
    """The baseline inside a sentence, as in "a baseline that always predicts the mean"."""
    main_metrics: ClassVar[tuple[str, ...]]
    """The scores that are shown where there is no room for all."""
    subgroup_metrics: ClassVar[Mapping[str, bool]]
    """The scores of a subgroup, each with whether its interval is shown."""

    @abstractmethod
    def distribution_table(self, data: Dataset) -> Table:
        """Return how the outcome is distributed over the rows, or refuse if no row has one."""

    @abstractmethod
    def distribution_chart(self, data: Dataset) -> Chart: ...

    @abstractmethod
    def class_colours(self, classes: Sequence[str]) -> list[str]:
        """Return a colour for each of the classes that `as_classes` gave."""

    @property
    def measurements(self) -> tuple[str, ...]:
        """The names of its numeric columns, which can be correlated with the inputs."""
        return ()

    @property
    @abstractmethod
    def agreement_view(self) -> View[Any]:
        """The view of an `Evaluation` that comes first. It sets one model's predictions against the truth."""

    @property
    @abstractmethod
    def further_views(self) -> Sequence[View[Any]]:
        """The other views of an `Evaluation` that only this kind of outcome has."""

    @abstractmethod
    def agreement_table(self, scores: S) -> Table:
        """Return the table that sets the predictions against the truth."""

    def agreement_chart(self, scores: S) -> Chart | None:
        """Return the figure that is shown in place of that table, if there is one."""
        return None

    @abstractmethod
    def prediction_columns(self, scores: S, entries: np.ndarray) -> pd.DataFrame:
        """Return the true outcome of these entries, and then what was predicted for them."""

    @abstractmethod
    def answer(self, scores: S) -> tuple[str, Table]:
        """Return the prediction for one patient, in a few words and in full."""

    def gaps_note(self) -> str:
        """Return the caution that goes with that answer if some of the patient's inputs are unknown."""
        return ""

    def subgroup_counts(self, scores: S) -> dict[str, int]:
        """Return what a subgroup's line counts besides its rows."""
        return {}

    @abstractmethod
    def scores_note(self) -> str:
        """Return the sentence that goes below a table of scores."""

    @abstractmethod
    def interval_methods(self, scores: S) -> tuple[dict[str, str], str]:
        """Return the name of the method behind each metric's interval, and an explanation of those names."""

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """Return the keys that say what was predicted."""

    def scores_record(self, scores: S | None) -> dict[str, Any]:
        """Return the keys that stand beside `metrics`. `scores` is `None` if there are none."""
        return {}

    @abstractmethod
    def prediction_record(self, scores: S) -> dict[str, Any]:
        """Return the keys that give each row's prediction."""

    @abstractmethod
    def question_sentence(self) -> str: ...

    @abstractmethod
    def model_sentences(self, models: Sequence[Configured], *, is_weighted: bool) -> Iterator[str]:
        """Yield what was done to the models' answers to make them predictions."""

    def strata_sentences(self) -> Iterator[str]:
        """Yield what the strata were, unless that goes without saying."""
        yield from ()

    @abstractmethod
    def design_sentences(self, tested: Sequence[TestedRows]) -> Iterator[str]:
        """Yield how the scores came from several folds. `tested` has the tested rows of each table."""

    @abstractmethod
    def score_sentences(self, models: Sequence[S], *, is_brief: bool) -> Iterator[str]:
        """Yield how the intervals, and any further statistics, of these scores were found."""
