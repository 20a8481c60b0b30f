"""What measured and imported scores share: a grid of tables by models, which can be shown and tested."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from workbench.analyses.analysis import Result
from workbench.analyses.classify.differences import paired_table
from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.compare import rank_tables
from workbench.data.notices import Notice
from workbench.display.chart import Chart
from workbench.display.choices import Choices
from workbench.display.table import Table
from workbench.display.view import Option, Subject
from workbench.errors import Refusal
from workbench.stats.ranks import RankTests, rank_tests
from workbench.wording import suggestion

BEST_RANKED = "Control: the best ranked"


@dataclass(frozen=True)
class Criterion:
    """The score that the models are compared on."""

    metric: str | None
    """Its name among the outcome's metrics. Imported scores have none."""
    higher_is_better: bool
    heading: str
    """What the scores are, as the start of a title: "The balanced accuracy"."""
    origin: str
    """Where they come from: "AUC by 10-fold cross-validation"."""
    has_units: bool = False
    """Whether each table's scores are in the units of its own outcome."""


@dataclass(frozen=True)
class Tests:
    """The tests that suit a grid. If none does, the verdict says why."""

    verdict: str
    notices: tuple[Notice, ...] = ()
    ranks: RankTests | None = None
    """The tests over several tables."""
    pairs: Table | None = None
    """The tests of all pairs of models, over several tables or on the only one."""


class Absence(NamedTuple):
    """Why a cell has no score."""

    mark: str
    """What stands in the grid in place of the score."""
    reason: str


class Comparison(Result):
    """A grid with a row for each table and a column for each model. A cell is one model on one table."""

    @property
    @abstractmethod
    def caption(self) -> str:
        """The few words that tell it from other comparisons in a history."""

    @property
    @abstractmethod
    def criterion_option(self) -> Option[Any]:
        """The option by which the user settles the criterion."""

    @abstractmethod
    def criterion(self, picks: Mapping[str, Any]) -> Criterion:
        """Return the criterion that these picks ask for, or else the usual one."""

    @abstractmethod
    def model_names(self, titles: bool = False) -> list[str]:
        """Return a distinct name for each column: its model's SPEC, or its title."""

    @abstractmethod
    def scores(self, metric: str | None = None, titles: bool = False) -> pd.DataFrame:
        """Return the grid, with NaN where there is no score."""

    @property
    @abstractmethod
    def table_count(self) -> int: ...

    @property
    def waiting(self) -> int:
        """How many cells have still to run."""
        return 0

    def absence(self, row: int, column: int) -> Absence | None:
        """Return why a cell has no score, if that is known."""
        return None

    def agreement(self, row: int, column: int) -> Table | Chart | None:
        """Return how a cell's predictions agree with the truth, if they were kept."""
        return None

    def classified(self, row: int) -> ClassifyResult | None:
        """Return one table's finished cells as a run of Classify, if their predictions were kept."""
        return None

    def only_compared_table(self, metric: str | None) -> ClassifyResult | None:
        """Return the run on the one table that has two scores or more, if there is just one such table."""
        has_two_scores = self.scores(metric).count(axis=1) > 1
        return self.classified(int(has_two_scores.argmax())) if has_two_scores.sum() == 1 else None

    def control(self, picks: Mapping[str, Any], titles: bool = False) -> str | None:
        """Return the column of the model that was picked as the control, if this grid has that model."""
        columns = dict(zip(self.model_names(), self.model_names(titles), strict=True))
        return columns.get(picks.get(CONTROL.id, ""))

    def check_control(self, name: str) -> None:
        """Refuse a control that is none of the models."""
        names = self.model_names()
        if name not in names:
            raise Refusal(f"There is no model '{name}' to be the control. {suggestion(name, names)}")

    def tests(self, picks: Mapping[str, Any], titles: bool = False) -> Tests:
        """Return rank tests over several tables, or paired tests on one."""
        criterion = self.criterion(picks)
        control = self.control(picks, titles)
        key = ("tests", criterion, control, titles)
        return self.remembered(key, lambda: self._tests(criterion, control, titles))

    def notices_for(self, subject: Subject[Any]) -> Sequence[Notice]:
        return (*self.tests(subject.picks, subject.titles).notices, *self.notices)

    def json(self, of_run: dict[str, Any], of_models: list[dict[str, Any]]) -> dict[str, Any]:
        return {"friedman": None, "holm": None, "pairs": None, **of_run}

    def _tests(self, criterion: Criterion, control: str | None, titles: bool) -> Tests:
        if self.waiting:
            return Tests("The tests wait until every cell is finished.")
        metric = criterion.metric
        try:
            if metric and (only := self.only_compared_table(metric)):
                pairs = paired_table(only, metric, titles)
                return Tests(f"On {only.data.name} alone: {pairs.note}", pairs=pairs)
            ranks = rank_tests(
                self.scores(metric, titles),
                control,
                criterion.higher_is_better,
                has_units=criterion.has_units,
            )
        except Refusal as refusal:
            return Tests(str(refusal))
        return Tests(
            verdict=rank_tables.verdict(ranks),
            notices=tuple(ranks.notices),
            ranks=ranks,
            pairs=rank_tables.pairs_table(ranks, has_units=criterion.has_units),
        )


def control_flags(result: Comparison, choices: Choices) -> list[str]:
    """Return the words that ask the command for the picked control, if there is one."""
    control = result.control(choices.last_picks)
    return ["--control", control] if control else []


def _controls(subject: Subject[Comparison]) -> dict[str, str | None]:
    result = subject.result
    by_title = dict(zip(result.model_names(titles=True), result.model_names(), strict=True))
    return {BEST_RANKED: None, **by_title}


CONTROL: Option[Comparison] = Option(id="control", title="Control", offered=_controls)
