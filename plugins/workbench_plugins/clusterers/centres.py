"""The clusterers that look for k centres: k-means, fuzzy c-means, and TLBO on top of each."""

from functools import partial
from typing import Any

from workbench.data.matrix import Matrix
from workbench.engine import StopFlag
from workbench.registry import Clusterer, Context, Integer, Number, Settings, TableView, Takes
from workbench_plugins.tlbo_settings import (
    CITATION,
    FUZZINESS,
    TAKES,
    K,
    asked_fuzziness,
    convergence,
    fuzziness_details,
    fuzziness_notices,
    search_arguments,
    search_parameters,
)

SAME_CENTRE = 0.01
"""Centres this close count as one, on columns that run from 0 to 1."""
MOST_AUTOMATIC_STARTS = 10
ROWS_OVER_ALL_STARTS = 100_000
STARTS = Integer(
    "starts", None, "Runs to keep the best of; auto is 10, and fewer above 10,000 rows.", low=1, high=1000
)

SEARCH = search_parameters(learners=10, generations=20)


def starts(settings: Settings, context: Context) -> int:
    """Return the number of runs that was asked for, or else as many as the table's size leaves time for."""
    if settings["starts"]:
        return settings["starts"]
    affordable = ROWS_OVER_ALL_STARTS // context.rows
    return max(1, min(affordable, MOST_AUTOMATIC_STARTS))


def make_k_means(settings: Settings, context: Context) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(settings["k"], n_init=starts(settings, context), random_state=context.seed)


def make_fcm(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.centres.clusterers import FuzzyCMeans

    return FuzzyCMeans(
        n_clusters=settings["k"],
        fuzziness=asked_fuzziness(settings),
        tolerance=settings["tolerance"],
        starts=starts(settings, context),
        random_state=context.seed,
    )


def make_tlbo(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.centres.clusterers import TlboClusterer

    return TlboClusterer(settings["k"], **search_arguments(settings, context))


def published_procedure(table: Matrix, settings: Settings, seed: int, stop: StopFlag) -> TableView:
    from workbench_plugins.estimators.centres.fuzziness import chosen_fuzziness
    from workbench_plugins.estimators.centres.published import replicate

    classes = len(set(table.y.tolist()))
    fuzziness = chosen_fuzziness(asked_fuzziness(settings), table.X, classes, stop)
    return replicate(table, fuzziness, seed, stop)


def notices(fitted: Any, context: Context) -> list[str]:
    """Warn of fuzzy centres that fell together, as they do when clusters overlap or columns are many."""
    from scipy.spatial.distance import pdist

    if fitted.fuzziness == 1 or pdist(fitted.cluster_centers_).min(initial=1) > SAME_CENTRE:
        return fuzziness_notices(fitted, context)
    advice = "Leave the fuzziness on auto, or lower it."
    if fitted.fuzziness == "auto":
        advice = "Try fewer clusters."
    return [f"some centres coincide, so their clusters are not really apart. {advice}"]


centre_clusterer = partial(
    Clusterer,
    takes=TAKES,
    notices=notices,
    details=fuzziness_details,
    count=K.name,
    objective=lambda fitted: fitted.objective_,
    compiled=True,
)
tlbo = partial(
    centre_clusterer, citation=CITATION, make=make_tlbo, views=convergence, replicate=published_procedure
)

PLUGINS = [
    Clusterer(
        id="k-means",
        title="k-means",
        help="Puts each row with the nearest of k centres.",
        citation="Arthur and Vassilvitskii (2007), k-means++: the advantages of careful seeding, SODA.",
        make=make_k_means,
        parameters=(K, STARTS),
        takes=Takes(scaling="range"),
        count=K.name,
        objective=lambda fitted: fitted.inertia_,
    ),
    centre_clusterer(
        id="fcm",
        title="Fuzzy c-means",
        help="Gives each row a degree of membership in each of k clusters.",
        citation="Bezdek (1981), Pattern Recognition with Fuzzy Objective Function Algorithms, Plenum.",
        make=make_fcm,
        parameters=(
            K,
            FUZZINESS,
            Number("tolerance", 2e-5, "Stop once no membership changes by more.", low=0, high=1),
            STARTS,
        ),
    ),
    tlbo(
        id="tlbo-km",
        title="TLBO-KM",
        help="Several k-means runs learn from one another, to find tighter clusters than any of them.",
        parameters=(K, *SEARCH),
    ),
    tlbo(
        id="tlbo-fcm",
        title="TLBO-FCM",
        help="Several fuzzy c-means runs learn from one another, to find tighter clusters than any of them.",
        parameters=(K, FUZZINESS, *SEARCH),
    ),
]
