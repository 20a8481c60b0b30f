"""The analysis of the Meta-learn tab."""

import shlex
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from workbench.analyses.checks import leak_notices
from workbench.analyses.meta.character import character_of
from workbench.analyses.meta.families import families_of
from workbench.analyses.meta.forecast import forecast, grades, standardised, uncertainty
from workbench.analyses.meta.knowledge import Knowledge
from workbench.data.dataset import Dataset
from workbench.data.source import Source
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.evaluation.cohort import cohort_of
from workbench.evaluation.validation import SEED
from workbench.evaluation.warm_up import warm_up
from workbench.registry import Classifier, Configured, Registry
from workbench.wording import count, quoted

SHORTLIST = 3
FEWEST_TABLES = 3
"""That a classifier must have scores on, to be ranked."""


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

    @property
    def shortlist(self) -> list[str]:
        return self.ranking.index[:SHORTLIST].tolist()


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
        models = {
            spec: model
            for spec, tried in knowledge.scores.count().items()
            if tried >= FEWEST_TABLES and (model := _usable(spec, registry))
        }
        known, scores = knowledge.characters, knowledge.scores[list(models)]

        expected = forecast(known, scores, ours)
        scant = scores.count() < len(scores) / 4
        reach = knowledge.record["interval factor"] * uncertainty(ours)[0] * (1 + scant)
        columns = {
            "title": [
                _title(model, spec in knowledge.recipe["classifiers"]) for spec, model in models.items()
            ],
            "expected": expected.iloc[0],
            "low": (expected.iloc[0] - reach).clip(lower=0),
            "high": (expected.iloc[0] + reach).clip(upper=1),
            "grade": grades(expected).iloc[0],
        }
        ranking = pd.DataFrame(columns).sort_values("expected", ascending=False, kind="stable")
        distances, is_unlike = _distances(known, ours)

        notices = [*leak_notices(data, matrix), *found.notices]
        if is_unlike:
            notices.insert(
                0, "This table is unlike any of the known ones, so trust the ranking and its intervals less."
            )
        if families:
            notices.append(
                f"This seems to be an edition of the known {quoted(sorted(families))}, which was left out."
            )
        notices += [
            f"{spec} is known on only {count(scores[spec].count(), 'table')}, so its interval is doubled."
            for spec in scant.index[scant]
        ]
        usual = scores.loc[:, ~scant].sub(scores.mean(axis=1), axis=0).mean().idxmax()
        return Recommendation(
            self,
            data,
            ours.iloc[0],
            knowledge,
            ranking,
            usual,
            distances,
            (*notices, *data.notices),
            perf_counter() - start,
        )


def _usable(spec: str, registry: Registry) -> Configured | None:
    """The user's knowledge may name a plugin that is no longer here."""
    try:
        model = registry.configure(Classifier.kind, spec)
    except Refusal:
        return None
    return None if model.plugin.unavailable else model


def _title(model: Configured, is_shipped: bool) -> str:
    return model.plugin.title if is_shipped else f"{model.title}, yours"


def _distances(known: pd.DataFrame, ours: pd.DataFrame) -> tuple[pd.Series, bool]:
    """And whether the nearest is farther than nearly any known table's nearest is."""
    X, point = standardised(known, ours, clipped=False)
    distances = cdist(point, X)[0] / np.sqrt(X.shape[1])
    usual = np.sort(cdist(X, X), axis=1)[:, 1] / np.sqrt(X.shape[1])
    return pd.Series(distances).sort_values(kind="stable"), bool(distances.min() > np.quantile(usual, 0.97))
