"""The request to describe a table, which is what the Preprocess tab shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Self

from workbench.analyses.analysis import SingleTableAnalysis
from workbench.analyses.checks import leak_notices, table_notices
from workbench.analyses.profile.columns import profile_column
from workbench.analyses.profile.methods import methods
from workbench.analyses.profile.plots import PLOTS
from workbench.analyses.profile.preview import AFTER_THE_STEPS
from workbench.analyses.profile.ranking import RANKER, USUAL_RANKER
from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.shading import Shading
from workbench.analyses.profile.views import VIEWS
from workbench.data.dataset import Dataset
from workbench.data.matrix import to_matrix
from workbench.data.notices import gravest_first
from workbench.data.source import Source
from workbench.display.choices import Choices
from workbench.display.references import References
from workbench.display.view import Subject, View
from workbench.engine import Control, Engine
from workbench.outcomes.kinds import outcome_of
from workbench.registry import Registry


@dataclass(frozen=True)
class Describe(SingleTableAnalysis[Profile]):
    source: Source
    steps: tuple[str, ...] = ()
    """The SPECs of the steps to preview."""

    kind = "describe"

    def run(self, data: Dataset | None = None) -> Profile:
        """Profile the table, which is `data` if it is already loaded. All that is slow is left to the views."""
        if data is None:
            data = self.source.load()
        start = perf_counter()
        outcome = outcome_of(data) if data.schema.target else None
        table = outcome.as_classes(outcome.encode(data)) if outcome else to_matrix(data)
        shading = Shading.of(outcome, table)
        return Profile(
            analysis=self,
            data=data,
            outcome=outcome,
            shading=shading,
            columns=tuple(profile_column(data, column, shading) for column in data.schema.columns),
            notices=gravest_first([*leak_notices(data, table), *data.notices, *table_notices(data, table)]),
            seconds=perf_counter() - start,
        )

    def repeat(
        self, result: Profile, registry: Registry, engine: Engine | None, control: Control | None
    ) -> Profile:
        return self.run(result.data)

    def views(self, result: Profile) -> Sequence[View[Profile]]:
        return VIEWS

    def methods(self, subject: Subject[Profile], references: References) -> Iterator[str]:
        return methods(subject, references)

    @property
    def shared_steps(self) -> Sequence[str]:
        return self.steps

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "source": self.source.to_json(), "steps": list(self.steps)}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(Source.from_json(record["source"]), tuple(record["steps"]))

    def arguments(self) -> list[str]:
        return [*self.source.arguments(), *(word for step in self.steps for word in ("--step", step))]

    def flags(self, result: Profile, choices: Choices) -> list[str]:
        picks = choices.last_picks
        asked = choices.asked - {AFTER_THE_STEPS.id}  # --step asks for that
        words = [word for view in sorted(asked) for word in ("--show", view)]
        if picks.get(RANKER.id, USUAL_RANKER) != USUAL_RANKER:
            words += ["--rank-by", picks[RANKER.id]]
        for plot in PLOTS:
            words += [word for name in picks.get(plot.option_id) or () for word in (f"--{plot.id}", name)]
        return words


def profile(data: Dataset) -> Profile:
    """Return the statistics of each of a table's columns, and notices of what its user should know."""
    return Describe(Source.of(data)).run(data)
