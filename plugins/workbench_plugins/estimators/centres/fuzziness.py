"""Choosing a fuzziness at which the centres of fuzzy c-means stay apart."""

import numpy as np
from scipy.spatial.distance import pdist

from workbench.engine import StopFlag
from workbench_plugins.estimators.centres.space import Space

AUTO = "auto"
CANDIDATES = (2.0, 1.5, 1.3, 1.2, 1.1, 1.05, 1.02, 1.01)
"""From the usual fuzziness down towards k-means, whose centres cannot coincide."""
LEAST_PARTING = 0.4
"""Centres count as apart once their `parting` reaches this."""
LEAST_ROWS_PER_CLUSTER = 10
MOST_ROWS = 2_000
"""The candidates are tried on a sample of a larger table."""


def chosen_fuzziness(asked: float | str, X: np.ndarray, k: int, stop: StopFlag | None = None) -> float:
    """Return the fuzziness that was asked for, or else the highest candidate that parts `k` centres.

    Fuzzy centres fall together above a fuzziness that depends on the table, and that is the lower the more
    columns it has. If no candidate parts them, as with fewer different rows than centres, it is the usual 2.
    """
    if asked != AUTO:
        return float(asked)
    # A generator of its own leaves the fit itself the same as when this fuzziness is asked for.
    rng = np.random.default_rng(0)
    sample_size = max(MOST_ROWS, LEAST_ROWS_PER_CLUSTER * k)
    sample = X[rng.permutation(len(X))[:sample_size]]
    for fuzziness in CANDIDATES:
        space = Space(sample, fuzziness, stop)
        best = space.starts(k, count=2, rng=rng, tolerance=1e-4)[0]
        if parting(space, best.centres) >= LEAST_PARTING:
            return fuzziness
    return CANDIDATES[0]


def parting(space: Space, centres: np.ndarray) -> float:
    """Return how far apart the centres are: 0 if two coincide, and 1 for those of k-means.

    It is the least, over the pairs of clusters, of the distance between their centres divided by the distance
    between the means of their rows. So it depends neither on the units nor on the number of columns.
    """
    if len(centres) == 1:
        return 1.0
    nearest = space.memberships(centres).argmax(axis=1)
    if len(np.unique(nearest)) < len(centres):
        return 0.0
    means = [space.X[nearest == cluster].mean(axis=0) for cluster in range(len(centres))]
    return float((pdist(centres) / pdist(means)).min())
