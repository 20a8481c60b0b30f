"""The kernels behind k-means and fuzzy c-means. A fuzziness of `HARD` makes the second the first.

They take the table transposed, and work through it in blocks of rows, so that every inner loop is a plain
run over neighbouring numbers.
"""

import numpy as np

from workbench.engine.kernels import FLOAT, array, compiled, kernel

HARD = 1.0
BLOCK = 256
TINY = 1e-200
"""Added to squared distances. A row that lies on a centre then belongs to it wholly, with no special case."""

_TABLE = array(np.float64, 2)


@compiled
def _squared_distances(
    columns: np.ndarray, start: int, size: int, centres: np.ndarray, out: np.ndarray
) -> None:
    for centre in range(len(centres)):
        own = out[centre]
        for row in range(size):
            own[row] = TINY
        for column in range(len(columns)):
            values, middle = columns[column, start : start + size], centres[centre, column]
            for row in range(size):
                own[row] += (values[row] - middle) ** 2


@compiled
def _memberships(
    distances: np.ndarray, size: int, fuzziness: float, shares: np.ndarray, scratch: np.ndarray
) -> None:
    """uᵢ ∝ dᵢ^(−2/(m−1)), taken relative to the nearest centre so that it cannot overflow."""
    nearest, total = scratch[0], scratch[1]
    for row in range(size):
        nearest[row], total[row] = np.inf, 0.0
    for centre in range(len(distances)):
        for row in range(size):
            nearest[row] = min(nearest[row], distances[centre, row])
    for centre in range(len(distances)):
        for row in range(size):
            if fuzziness == HARD:
                shares[centre, row] = (distances[centre, row] == nearest[row]) & (total[row] == 0)
            else:
                closeness = nearest[row] / distances[centre, row]
                shares[centre, row] = closeness if fuzziness == 2 else closeness ** (1 / (fuzziness - 1))
            total[row] += shares[centre, row]
    for centre in range(len(distances)):
        for row in range(size):
            shares[centre, row] /= total[row]


@kernel(_TABLE, _TABLE, FLOAT, array(np.float64, 2, writable=True), fastmath={"reassoc", "contract", "nsz"})
def step(
    columns: np.ndarray, centres: np.ndarray, fuzziness: float, memberships: np.ndarray
) -> tuple[float, np.ndarray, float]:
    """Update `memberships` (centres × rows). Returns Σ uᵐ d² here, the next centres, and the largest change."""
    distances, shares, scratch = (
        np.empty((len(centres), BLOCK)),
        np.empty((len(centres), BLOCK)),
        np.empty((2, BLOCK)),
    )
    sums, masses, objective, change = np.zeros(centres.shape), np.zeros(len(centres)), 0.0, 0.0
    for start in range(0, columns.shape[1], BLOCK):
        size = min(BLOCK, columns.shape[1] - start)
        _squared_distances(columns, start, size, centres, distances)
        _memberships(distances, size, fuzziness, shares, scratch)
        for centre in range(len(centres)):
            own, kept, mass = shares[centre], memberships[centre, start : start + size], 0.0
            for row in range(size):
                change, kept[row] = max(change, abs(own[row] - kept[row])), own[row]
            for row in range(size):
                own[row] = own[row] * own[row] if fuzziness in (HARD, 2.0) else own[row] ** fuzziness
                objective, mass = objective + own[row] * distances[centre, row], mass + own[row]
            masses[centre] += mass
            for column in range(len(columns)):
                values, total = columns[column, start : start + size], 0.0
                for row in range(size):
                    total += own[row] * values[row]
                sums[centre, column] += total
    for centre in range(len(centres)):
        for column in range(len(columns)):  # a centre that has lost all its rows stays where it is
            sums[centre, column] = (
                sums[centre, column] / masses[centre] if masses[centre] else centres[centre, column]
            )
    return objective, sums, change


@kernel(
    _TABLE,
    array(np.int64),
    array(np.float64),
    array(np.float64, 3),
    array(np.int64),
    fastmath={"reassoc", "contract"},
)
def relative_distances(
    columns: np.ndarray, y: np.ndarray, weights: np.ndarray, learners: np.ndarray, owners: np.ndarray
) -> np.ndarray:
    """Each learner's Σ w a / (a + b): a and b are the squared distances to the nearest own and other centre."""
    costs, distances = np.zeros(len(learners)), np.empty((len(owners), BLOCK))
    own, other = np.empty(BLOCK), np.empty(BLOCK)
    for start in range(0, len(y), BLOCK):
        size = min(BLOCK, len(y) - start)
        labels, shares = y[start : start + size], weights[start : start + size]
        for learner in range(len(learners)):
            _squared_distances(columns, start, size, learners[learner], distances)
            for row in range(size):
                own[row] = other[row] = 1 / TINY
            for centre in range(len(owners)):
                owner, found = owners[centre], distances[centre]
                for row in range(size):
                    own[row] = min(own[row], found[row] if labels[row] == owner else 1 / TINY)
                    other[row] = min(other[row], 1 / TINY if labels[row] == owner else found[row])
            cost = 0.0
            for row in range(size):
                cost += shares[row] * own[row] / (own[row] + other[row])
            costs[learner] += cost
    return costs
