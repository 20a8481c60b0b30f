"""Scores that were made elsewhere, which can only be tested."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from workbench.analyses.analysis import Analysis
from workbench.analyses.compare.comparison import Comparison, Criterion, control_flags
from workbench.analyses.compare.methods import rank_test_sentences
from workbench.analyses.compare.views import views_with
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice
from workbench.data.options import ReadOptions
from workbench.data.privacy import file_name
from workbench.data.scores.reading import read_scores
from workbench.display.choices import Choices
from workbench.display.references import References
from workbench.display.view import Option, Subject, View
from workbench.engine import Control, Engine
from workbench.registry import Registry

DIRECTION: Option[Comparison] = Option(
    id="higher_is_better",
    title="Which scores are better",
    offered=lambda subject: {"Higher is better": True, "Lower is better": False},
)
VIEWS = views_with(DIRECTION)


@dataclass(frozen=True)
class ImportScores(Analysis["ImportedScores"]):
    path: str
    """The file, which has a row for each table and a column for each model."""

    kind = "compare"

    def run(self, options: ReadOptions | None = None) -> "ImportedScores":
        """Read the scores. Whatever the `options` leave open is guessed."""
        return ImportedScores(self.path, read_scores(self.path, options or ReadOptions()))

    def repeat(
        self, result: "ImportedScores", registry: Registry, engine: Engine | None, control: Control | None
    ) -> "ImportedScores":
        return result

    def views(self, result: "ImportedScores") -> Sequence[View["ImportedScores"]]:
        return VIEWS

    def methods(self, subject: Subject["ImportedScores"], references: References) -> Iterator[str]:
        better = "higher" if subject.result.criterion(subject.picks).higher_is_better else "lower"
        yield f"Scores made elsewhere were read from {file_name(self.path)}; {better} is better."
        yield from rank_test_sentences(subject)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "scores": self.path}

    def arguments(self) -> list[str]:
        return ["--scores", self.path]

    def flags(self, result: "ImportedScores", choices: Choices) -> list[str]:
        words = control_flags(result, choices)
        if not result.criterion(choices.last_picks).higher_is_better:
            words.append("--lower-is-better")
        return words

    def shareable(self, result: "ImportedScores", *, is_private: bool) -> Self:
        return replace(self, path=file_name(self.path))


@dataclass(frozen=True, eq=False)
class ImportedScores(Comparison):
    path: str
    frame: pd.DataFrame
    seconds: float = 0.0

    @property
    def analysis(self) -> ImportScores:  # type: ignore[override]
        return ImportScores(self.path)

    @property
    def notices(self) -> tuple[Notice, ...]:  # type: ignore[override]
        # The file holds scores and no patients, so whatever its reader said may be shared.
        return tuple(Notice(text, text) for text in self.frame.attrs.get("notices", ()))

    @property
    def title(self) -> str:
        return f"Comparison of the scores in {file_name(self.path)}"

    @property
    def caption(self) -> str:
        return f"Scores from {file_name(self.path)}"

    @property
    def datasets(self) -> Sequence[Dataset]:
        return ()

    @property
    def table_count(self) -> int:
        return len(self.frame)

    @property
    def criterion_option(self) -> Option[Any]:
        return DIRECTION

    def criterion(self, picks: Mapping[str, Any]) -> Criterion:
        higher_is_better = picks.get(DIRECTION.id, True)
        return Criterion(None, higher_is_better, heading="Scores", origin="Scores from a file")

    def model_names(self, titles: bool = False) -> list[str]:
        return list(self.frame.columns)

    def scores(self, metric: str | None = None, titles: bool = False) -> pd.DataFrame:
        return self.frame

    def figures(self) -> pd.DataFrame:
        return self.frame
