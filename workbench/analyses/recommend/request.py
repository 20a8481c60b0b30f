"""The analysis of the Meta-learn tab."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from workbench.analyses.checks import leak_notices
from workbench.analyses.classify.request import Classify
from workbench.analyses.recommend.added_models import forecasts_for, is_baseline
from workbench.analyses.recommend.chance import LEVEL
from workbench.analyses.recommend.character import character_of
from workbench.analyses.recommend.families import families_of
from workbench.analyses.recommend.forecast import GRADES, chance, grades, standardised
from workbench.analyses.recommend.knowledge import Knowledge
from workbench.data.dataset import Dataset
from workbench.data.source import Source
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.evaluation.validation import SEED
from workbench.evaluation.warm_up import warm_up
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Classifier, Configured, ModelSpec, Registry
from workbench.wording import distinct_names, quoted

SHORTLIST = 3


@dataclass(frozen=True, eq=False)
class Recommendation:
    analysis: "Recommend"
    data: Dataset
    character: pd.Series
    knowledge: Knowledge
    """Without the table's own family."""
    ranking: pd.DataFrame
    """By SPEC, best first: title, expected, low, high and grade."""
    best_on_average: str
    distances: pd.Series
    """To each known table, nearest first."""
    notices: tuple[str, ...]
    seconds: float
    signal: bool = True
    """Whether any of the quick classifiers beat chance. If none did, all are expected at chance, and Poor."""

    @property
    def shortlist(self) -> list[str]:
        return self.ranking.index[:SHORTLIST].tolist()

    @property
    def trial(self) -> Classify:
        """The run that cross-validates the shortlist, with the settings that its forecasts are for."""
        return Classify(
            self.analysis.source, tuple(map(ModelSpec.parse, self.shortlist)), seed=self.analysis.seed
        )


@dataclass(frozen=True)
class Recommend:
    source: Source
    seed: int = SEED.default

    kind = "recommend"

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "source": self.source.to_json(), "seed": self.seed}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Recommend":
        return cls(Source.from_json(record["source"]), record["seed"])

    def command(self) -> str:
        return shlex.join(["workbench", self.kind, *self.source.arguments(), "--seed", str(self.seed)])

    def run(
        self, registry: Registry, data: Dataset | None = None, control: Control | None = None
    ) -> Recommendation:
        """`data` is the source, if already loaded."""
        control, knowledge = control or Control(), Knowledge.load()
        landmarkers = knowledge.recipe["landmarkers"]
        warm_up([registry.configure(Classifier.kind, spec) for spec in landmarkers.values()], control)
        data = self.source.load() if data is None else data

        start, matrix = perf_counter(), cohort_of(data).matrix
        found = character_of(data, landmarkers, registry, control, self.seed)
        families = families_of(matrix, knowledge.editions)
        knowledge, ours = knowledge.without(families), pd.DataFrame([found.values])
        models = {spec: model for spec in knowledge.scores if (model := _usable(spec, registry))}
        forecasts, unranked = forecasts_for(knowledge, models, ours)
        signal = found.p_value <= LEVEL
        ranking = _ranking(forecasts, models, knowledge, chance(ours).item(), signal)
        distances, is_unlike = _distances(knowledge.characters, ours)

        notices = [*leak_notices(data, matrix), *found.notices, *unranked]
        if is_unlike:
            notices.insert(
                0, "This table is unlike any of the known ones, so trust the ranking and its intervals less."
            )
        if families:
            notices.append(
                f"This seems to be an edition of the known {quoted(sorted(families))}, which was left out."
            )
        shipped_scores = knowledge.scores.loc[~knowledge.is_added, ranking.index]
        return Recommendation(
            analysis=self,
            data=data,
            character=ours.iloc[0],
            knowledge=knowledge,
            ranking=ranking,
            best_on_average=shipped_scores.mean().idxmax(),
            distances=distances,
            notices=(*notices, *data.notices),
            seconds=perf_counter() - start,
            signal=signal,
        )


def _ranking(
    forecasts: pd.DataFrame,
    models: Mapping[str, Configured],
    knowledge: Knowledge,
    guessing: float,
    signal: bool,
) -> pd.DataFrame:
    """Returns the forecasts with titles, intervals and grades, best first. `guessing` is the score of chance."""
    forecasts = forecasts.sort_values("expected", ascending=False, kind="stable")
    expected = forecasts["expected"]
    high = expected + forecasts["reach"]
    if not signal:
        # The landmarkers' lead may be all luck. Only the upper ends allow for a signal too weak to be seen.
        expected = pd.Series(guessing, expected.index)
    is_shipped = expected.index.isin(knowledge.recipe["classifiers"])
    graded = grades(expected.to_frame().T, peers=expected[is_shipped].to_frame().T).iloc[0]
    titles = [
        models[spec].plugin.title if shipped else f"{models[spec].plugin.title}, yours"
        for spec, shipped in zip(expected.index, is_shipped, strict=True)
    ]
    columns = {
        "title": distinct_names(titles),
        "expected": expected,
        "low": (expected - forecasts["reach"]).clip(lower=0),
        "high": high.clip(upper=1),
        "grade": graded.where(expected > guessing, GRADES[-1]),
    }
    return pd.DataFrame(columns)


def _usable(spec: str, registry: Registry) -> Configured | None:
    """Returns the model if it is one to rank. The user's knowledge may name a plugin that is no longer here."""
    try:
        model = registry.configure(Classifier.kind, spec)
    except Refusal:
        return None
    return None if model.plugin.unavailable or is_baseline(model) else model


def _distances(known: pd.DataFrame, ours: pd.DataFrame) -> tuple[pd.Series, bool]:
    """Returns the distance to each known table, nearest first, and whether even the nearest is unusually far."""
    X, point = standardised(known, ours, clipped=False)
    distances = cdist(point, X)[0] / np.sqrt(X.shape[1])
    usual = np.sort(cdist(X, X), axis=1)[:, 1] / np.sqrt(X.shape[1])
    return pd.Series(distances).sort_values(kind="stable"), bool(distances.min() > np.quantile(usual, 0.97))
