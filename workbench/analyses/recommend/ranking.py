"""From the forecasts to a ranking, and from the descriptions to the nearest known tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from workbench.analyses.recommend.added_models import is_baseline
from workbench.analyses.recommend.forecast import POOR, grades, standardised
from workbench.analyses.recommend.knowledge import Knowledge
from workbench.errors import Refusal
from workbench.registry import Classifier, Configured, Registry
from workbench.wording import distinct_names

USUAL_QUANTILE = 0.97
"""A table is unlike the known ones if its nearest is farther than this share of their own nearest are."""


def rankable_models(knowledge: Knowledge, registry: Registry) -> dict[str, Configured]:
    """Return the models to rank, by SPEC. The user's knowledge may name a plugin that is no longer here."""
    models = {}
    for spec in knowledge.scores:
        try:
            model = registry.configure(Classifier.kind, spec)
        except Refusal:
            continue
        if not model.plugin.unavailable and not is_baseline(model):
            models[spec] = model
    return models


def ranking_of(
    forecasts: pd.DataFrame,
    models: Mapping[str, Configured],
    knowledge: Knowledge,
    *,
    guessing: float,
    has_signal: bool,
) -> pd.DataFrame:
    """Return the forecasts with titles, intervals and grades, best first. `guessing` is the score of chance."""
    forecasts = forecasts.sort_values("expected", ascending=False, kind="stable")
    expected = forecasts["expected"]
    high = expected + forecasts["reach"]
    if not has_signal:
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
        "grade": graded.where(expected > guessing, POOR),
    }
    return pd.DataFrame(columns)


def distances_to_known(known: pd.DataFrame, new: pd.DataFrame) -> tuple[pd.Series, bool]:
    """Return the distance to each known table, nearest first, and whether even the nearest is unusually far.

    A distance is the root mean square difference between two standardised descriptions.
    """
    X, point = standardised(known, new, clipped=False)
    scale = np.sqrt(X.shape[1])
    distances = cdist(point, X)[0] / scale
    # Each known table is nearest to itself, so its neighbour comes second.
    to_neighbours = np.sort(cdist(X, X), axis=1)[:, 1] / scale
    is_far = bool(distances.min() > np.quantile(to_neighbours, USUAL_QUANTILE))
    return pd.Series(distances).sort_values(kind="stable"), is_far
