"""Which inputs tell most about the outcome."""

import numpy as np
import pandas as pd

from workbench.analyses.profile.result import Profile
from workbench.data.dataset import Dataset
from workbench.data.sampling import SAMPLE_ROWS, sampled
from workbench.display.table import Table
from workbench.display.view import Option, Reported, Subject, View
from workbench.engine import StopFlag
from workbench.errors import exit_refused
from workbench.evaluation.preparation import Preparer
from workbench.outcomes.kinds import cohort_of, outcome_of
from workbench.registry import Plugin, Ranker, Registry

USUAL_RANKER = "information-gain"
SEED = 1


def rank_inputs(data: Dataset, ranker: str, registry: Registry, stop: StopFlag | None = None) -> pd.Series:
    """Return the inputs' scores, best first. They come from the whole table, so they are for looking at only."""
    cohort = cohort_of(sampled(data))
    table = cohort.outcome.as_classes(cohort.matrix)
    configured = registry.configure(Ranker.kind, ranker)
    whole = Preparer(table, table.X[:0], seed=SEED, stop=stop or StopFlag())
    estimator = configured.make(whole.context(table))
    with exit_refused():
        estimator.fit(table.X, table.y, **whole.fit_arguments(configured.plugin.takes, table))
    scores = pd.Series(estimator.feature_importances_, [feature.name for feature in table.features])
    return scores.sort_values(ascending=False, kind="stable")


def chosen_ranker(subject: Subject[Profile]) -> Plugin:
    return subject.plugins.configure(Ranker.kind, subject.picks.get(RANKER.id, USUAL_RANKER)).plugin


def _ranking(subject: Subject[Profile]) -> Table:
    data = subject.result.data
    spec = subject.picks.get(RANKER.id, USUAL_RANKER)
    scores = subject.result.remembered(
        ("ranking", spec), lambda: rank_inputs(data, spec, subject.plugins, subject.control.stop)
    )
    frame = pd.DataFrame(
        {"Rank": np.arange(len(scores)) + 1, "Input": scores.index, "Score": scores.to_numpy()}
    )
    notes = [chosen_ranker(subject).help, outcome_of(data).as_classes_note()]
    if len(data) > SAMPLE_ROWS:
        notes.append(f"From a sample of {SAMPLE_ROWS:,} rows.")
    return Table("Ranking", frame, " ".join(filter(None, notes)), number_format=".4f")


RANKER: Option[Profile] = Option(
    id="ranker",
    title="Rank by",
    offered=lambda subject: {ranker.title: ranker.id for ranker in subject.plugins.all(Ranker)},
    usual=lambda subject: [USUAL_RANKER],
)
RANKING: View[Profile] = View(
    id="ranking",
    title="Ranking",
    content=_ranking,
    options=(RANKER,),
    reported=Reported.IF_OPENED,
)
