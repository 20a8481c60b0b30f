"""The TLBO-KM and TLBO-FCM classifiers."""

from dataclasses import replace
from functools import partial
from typing import Any

from workbench.registry import Classifier, Context, Settings
from workbench_plugins.saved import records
from workbench_plugins.tlbo_settings import (
    CITATION,
    FUZZINESS,
    TAKES,
    convergence,
    fuzziness_details,
    fuzziness_notices,
    search_arguments,
    search_parameters,
)


def make(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.centres.classifier import TlboClassifier

    return TlboClassifier(**search_arguments(settings, context))


def details(fitted: Any, context: Context) -> dict[str, float]:
    return {"centres": len(fitted.centres_), **fuzziness_details(fitted, context)}


SEARCH = search_parameters(learners=30, generations=50)

tlbo = partial(
    Classifier,
    citation=CITATION,
    make=make,
    takes=TAKES,
    views=convergence,
    details=details,
    notices=fuzziness_notices,
    saved_types=records.TLBO,
    gives_risks=False,
    compiled=True,
)

PLUGINS = [
    tlbo(
        id="tlbo-km",
        title="TLBO-KM",
        help="Answers with the class of the nearest centre. k-means finds the centres, and TLBO improves them.",
        parameters=SEARCH,
    ),
    tlbo(
        id="tlbo-fcm",
        title="TLBO-FCM",
        help="Adds up fuzzy memberships by class. Fuzzy c-means finds the centres, and TLBO improves them.",
        parameters=(replace(FUZZINESS, grid=(1.2, 1.5, 2, 3)), *SEARCH),
    ),
]
