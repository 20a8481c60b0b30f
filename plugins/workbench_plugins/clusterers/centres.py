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
"""A distance, on columns that run from 0 to 1."""
STARTS = Integer(
    "starts", None, "Runs to keep the best of; auto is 10, and fewer above 10,000 rows.", 1, 1000
)


def starts(settings: Settings, context: Context) -> int:
    return settings["starts"] or max(1, min(10, 100_000 // context.rows))


def make_k_means(settings: Settings, context: Context) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(settings["k"], n_init=starts(settings, context), random_state=context.seed)


def make_fcm(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.centres.clusterers import FuzzyCMeans

    return FuzzyCMeans(
        settings["k"],
        asked_fuzziness(settings),
        settings["tolerance"],
        starts(settings, context),
        random_state=context.seed,
    )


def make_tlbo(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.centres.clusterers import TlboClusterer

    return TlboClusterer(settings["k"], **search_arguments(settings, context))


def published_procedure(table: Matrix, settings: Settings, seed: int, stop: StopFlag) -> TableView:
    from workbench_plugins.estimators.centres.fuzziness import chosen_fuzziness
    from workbench_plugins.estimators.centres.published import replicate

    fuzziness = chosen_fuzziness(asked_fuzziness(settings), table.X, len(set(table.y.tolist())), stop)
    return replicate(table, fuzziness, seed, stop)


def notices(fitted: Any, context: Context) -> list[str]:
    """Fuzzy centres fall together when clusters overlap, and more readily the more columns there are."""
    from scipy.spatial.distance import pdist

    if fitted.fuzziness == 1 or pdist(fitted.cluster_centers_).min(initial=1) > SAME_CENTRE:
        return fuzziness_notices(fitted, context)
    advice = (
        "Try fewer clusters." if fitted.fuzziness == "auto" else "Leave the fuzziness on auto, or lower it."
    )
    return [f"some centres coincide, so their clusters are not really apart. {advice}"]


ours = partial(
    Clusterer,
    takes=TAKES,
    notices=notices,
    details=fuzziness_details,
    count=K.name,
    objective=lambda fitted: fitted.objective_,
    compiled=True,
)
tlbo = partial(ours, citation=CITATION, make=make_tlbo, views=convergence, replicate=published_procedure)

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
    ours(
        id="fcm",
        title="Fuzzy c-means",
        help="Gives each row a degree of membership in each of k clusters.",
        citation="Bezdek (1981), Pattern Recognition with Fuzzy Objective Function Algorithms, Plenum.",
        make=make_fcm,
        parameters=(
            K,
            FUZZINESS,
            Number("tolerance", 2e-5, "Stop once no membership changes by more.", 0, 1),
            STARTS,
        ),
    ),
    tlbo(
        id="tlbo-km",
        title="TLBO-KM",
        help="Several k-means runs learn from one another, to find tighter clusters than any of them.",
        parameters=(K, *search_parameters(10, 20)),
    ),
    tlbo(
        id="tlbo-fcm",
        title="TLBO-FCM",
        help="Several fuzzy c-means runs learn from one another, to find tighter clusters than any of them.",
        parameters=(K, FUZZINESS, *search_parameters(10, 20)),
    ),
]
