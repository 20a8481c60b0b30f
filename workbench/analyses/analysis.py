"""The two halves of every analysis: a frozen request, and the result that running it gives.

In each analysis's folder the request stands on top. It imports the result, the views and the methods text, and so
whatever needs both halves is a method of the request that takes the result.
"""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

import pandas as pd

from workbench.analyses.privacy import any_scored_on_few_rows, could_tell_of_patients, has_few_rows
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice
from workbench.data.privacy import shareable_source
from workbench.data.source import Source
from workbench.display.choices import Choices
from workbench.display.references import References
from workbench.display.table import Table
from workbench.display.view import Medium, Purpose, Subject, View
from workbench.engine import Control, Engine
from workbench.evaluation.records import ModelResult
from workbench.registry import Registry

T = TypeVar("T")
R = TypeVar("R", bound="Result")
S = TypeVar("S", bound="SingleTableResult")


class Analysis(ABC, Generic[R]):
    """A request. The window, a command and the Python API build the same one, so each can repeat the others'."""

    kind: ClassVar[str]
    """The name of its command."""

    @abstractmethod
    def run(self, *args: Any, **kwargs: Any) -> R:
        """Do the work. Each kind takes what its work needs, such as an engine, or tables that are already loaded."""

    @abstractmethod
    def repeat(self, result: R, registry: Registry, engine: Engine | None, control: Control | None) -> R:
        """Run again on the tables that the result holds. No table is read from its file."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def arguments(self) -> list[str]:
        """Return the words that follow the name of its command."""

    def command(self) -> str:
        """Return the command that repeats this analysis."""
        return shlex.join(["workbench", self.kind, *self.arguments()])

    @abstractmethod
    def shareable(self, result: R, *, is_private: bool) -> Self:
        """Return this request without the user's folders and, if `is_private`, without edits that quote cells."""

    @abstractmethod
    def views(self, result: R) -> Sequence[View[R]]:
        """Return the result's views, in the order in which they are shown."""

    @abstractmethod
    def methods(self, subject: Subject[R], references: References) -> Iterator[str]:
        """Yield the sentences that say what the run did. `subject.picks` has the user's last picks."""

    def flags(self, result: R, choices: Choices) -> list[str]:
        """Return the further words that make the command work with the same picks as these choices."""
        return []

    @property
    def usual_choices(self) -> Choices:
        """The further views that the request itself asks for."""
        return Choices()

    @property
    def shared_steps(self) -> Sequence[str] | None:
        """The SPECs of the steps that go before all else, or `None` if steps have no bearing on it."""
        return None


class SingleTableAnalysis(Analysis[S]):
    """A request about one table. It is a dataclass with a `source`."""

    source: Source

    def on(self, data: Dataset) -> Self:
        """Return this request for that table, with its edits."""
        return replace(self, source=Source.of(data))  # type: ignore[type-var]

    def shareable(self, result: S, *, is_private: bool) -> Self:
        source = shareable_source(self.source, result.data, is_private=is_private)
        return replace(self, source=source)  # type: ignore[type-var]


class Result(ABC):
    """What a run leaves behind. It keeps raw findings, and its views derive everything else from them."""

    analysis: Analysis[Self]
    notices: tuple[Notice, ...]
    """The gravest come first."""
    seconds: float

    needs_outcome: ClassVar[bool] = True
    """Whether rows without an outcome take no part."""

    @property
    @abstractmethod
    def title(self) -> str:
        """What was done to what, as a heading: "Clustering of heart"."""

    @property
    @abstractmethod
    def datasets(self) -> Sequence[Dataset]:
        """The tables that the run studied, which a report describes."""

    @property
    def table_to_open(self) -> Dataset | None:
        """The table that the window opens to repeat the run, if the run is about one table."""
        return None

    @abstractmethod
    def figures(self) -> pd.DataFrame:
        """Return the numbers that a repeat of the run must give again."""

    @property
    def viewed_models(self) -> Sequence[Any]:
        """The models that have views of their own."""
        return ()

    def tested_models(self) -> Iterator[tuple[Dataset, ModelResult]]:
        """Yield the result of each model that was to predict an outcome, with the table that it learned from."""
        yield from ()

    @property
    def views(self) -> Sequence[View[Self]]:
        return self.analysis.views(self)

    @property
    def summary_view(self) -> View[Self]:
        (view,) = (view for view in self.views if view.purpose is Purpose.SUMMARY)
        return view

    def summary(self) -> Table:
        """Return the table that sums the run up, with the models under their SPECs."""
        view = self.summary_view
        subject = Subject(self, Medium.TERMINAL)
        picks = {option.id: option.usual_values(subject)[0] for option in view.options}
        table = view.content(replace(subject, picks=picks))
        assert isinstance(table, Table), "a summary is a table"
        return table

    def headline(self, subject: Subject[Self]) -> str:
        """Return the sentence that answers the question, if the result has such a view."""
        headlines = [view for view in self.views if view.purpose is Purpose.HEADLINE]
        return " ".join(str(view.content(subject)) for view in headlines)

    def notices_for(self, subject: Subject[Any]) -> Sequence[Notice]:
        """Return the notices, with any that follow from the subject's picks."""
        return self.notices

    def as_run(self) -> Self:
        """Return this result with a request that repeats it, whichever defaults have changed since it was saved."""
        return self

    def check_positions(self) -> None:
        """Raise `ValueError` if the run points outside its tables, as one from a damaged file may."""
        return

    def json(self, of_run: dict[str, Any], of_models: list[dict[str, Any]]) -> dict[str, Any]:
        """Return the JSON object, given the keys that the views add for the run and for each of its models."""
        return of_run

    @property
    def data_is_telling(self) -> bool:
        """Whether even a summary of its tables could tell of single patients."""
        return any(map(could_tell_of_patients, self.datasets))

    @property
    def rests_on_few_rows(self) -> bool:
        """Whether it learned from, or was scored on, so few rows that any finding all but gives them."""
        if any(has_few_rows(data, needs_outcome=self.needs_outcome) for data in self.datasets):
            return True
        return any_scored_on_few_rows(model for _, model in self.tested_models())

    def remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        """Return what slow work gives. It is done once, so that a report need not repeat the window's."""
        if key not in self._memory:
            self._memory[key] = work()
        return self._memory[key]

    @cached_property
    def _memory(self) -> dict[Hashable, Any]:
        return {}


class SingleTableResult(Result):
    data: Dataset

    @property
    def datasets(self) -> Sequence[Dataset]:
        return [self.data]

    @property
    def table_to_open(self) -> Dataset:
        return self.data
