"""The request of the Meta-learn tab: which classifiers are likely to suit this table?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Self

import pandas as pd

from workbench.analyses.checks import leak_notices
from workbench.analyses.recommend.added_models import forecasts_for
from workbench.analyses.recommend.chance import LEVEL
from workbench.analyses.recommend.description import PURPOSE, describe_table
from workbench.analyses.recommend.families import families_of
from workbench.analyses.recommend.forecast import chance
from workbench.analyses.recommend.knowledge import Knowledge
from workbench.analyses.recommend.methods import methods
from workbench.analyses.recommend.ranking import distances_to_known, rankable_models, ranking_of
from workbench.analyses.recommend.result import Recommendation, SeededAnalysis
from workbench.analyses.recommend.views import VIEWS
from workbench.data.dataset import Dataset
from workbench.data.notices import doubt, gravest_first, note
from workbench.data.source import Source
from workbench.display.references import References
from workbench.display.view import Subject, View
from workbench.engine import Control, Engine
from workbench.evaluation.validation import SEED
from workbench.evaluation.warm_up import warm_up
from workbench.outcomes.kinds import cohort_of, require_classes
from workbench.registry import Classifier, Registry
from workbench.wording import quoted

UNLIKE = doubt("This table is unlike any of the known ones, so trust the ranking and its intervals less.")


@dataclass(frozen=True)
class Recommend(SeededAnalysis):
    source: Source
    seed: int = SEED.default

    kind = "recommend"

    def run(
        self, registry: Registry, data: Dataset | None = None, control: Control | None = None
    ) -> Recommendation:
        """Describe the table, and forecast each classifier's score. `data` is the table, if it is already loaded."""
        control = control or Control()
        if data is None:
            data = self.source.load()
        require_classes(data, PURPOSE)
        knowledge = Knowledge.load()
        landmarkers = knowledge.recipe["landmarkers"]
        warm_up([registry.configure(Classifier.kind, spec) for spec in landmarkers.values()], control)

        start = perf_counter()
        matrix = cohort_of(data).matrix
        description = describe_table(data, landmarkers, registry, control, self.seed)
        described = pd.DataFrame([description.values])
        families = families_of(matrix, knowledge.editions)
        knowledge = knowledge.without(families)
        models = rankable_models(knowledge, registry)
        forecasts, on_added_models = forecasts_for(knowledge, models, described)
        has_signal = description.p_value <= LEVEL
        guessing = chance(described).item()
        ranking = ranking_of(forecasts, models, knowledge, guessing=guessing, has_signal=has_signal)
        distances, is_unlike = distances_to_known(knowledge.descriptions, described)

        notices = [UNLIKE] if is_unlike else []
        notices += [*leak_notices(data, matrix), *description.notices, *on_added_models]
        if families:
            known = quoted(sorted(families))
            notices.append(note(f"This seems to be an edition of the known {known}, which was left out."))
        shipped_scores = knowledge.scores.loc[~knowledge.is_added, ranking.index]
        return Recommendation(
            analysis=self,
            data=data,
            character=described.iloc[0],
            knowledge=knowledge,
            ranking=ranking,
            best_on_average=shipped_scores.mean().idxmax(),
            distances=distances,
            notices=gravest_first([*notices, *data.notices]),
            seconds=perf_counter() - start,
            signal=has_signal,
        )

    def repeat(
        self, result: Recommendation, registry: Registry, engine: Engine | None, control: Control | None
    ) -> Recommendation:
        return self.run(registry, result.data, control)

    def views(self, result: Recommendation) -> Sequence[View[Recommendation]]:
        return VIEWS

    def methods(self, subject: Subject[Recommendation], references: References) -> Iterator[str]:
        return methods(subject.result)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "source": self.source.to_json(), "seed": self.seed}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(Source.from_json(record["source"]), record["seed"])

    def arguments(self) -> list[str]:
        return [*self.source.arguments(), "--seed", str(self.seed)]
