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
FAR = 1 / TINY
"""A squared distance beyond any real one. It stays finite, so that it can be divided by."""

_TABLE = array(np.float64, 2)


@compiled
def _squared_distances(
    columns: np.ndarray, start: int, size: int, centres: np.ndarray, out: np.ndarray
) -> None:
    """Fill `out` (centres × rows) for the `size` rows that begin at `start`."""
    for centre in range(len(centres)):
        to_centre = out[centre]
        for row in range(size):
            to_centre[row] = TINY
        for column in range(len(columns)):
            values = columns[column, start : start + size]
            coordinate = centres[centre, column]
            for row in range(size):
                to_centre[row] += (values[row] - coordinate) ** 2


@compiled
def _memberships(
    distances: np.ndarray, size: int, fuzziness: float, shares: np.ndarray, scratch: np.ndarray
) -> None:
    """Fill `shares` with uᵢ ∝ dᵢ^(−2/(m−1)), taken relative to the nearest centre so that it cannot overflow."""
    nearest = scratch[0]
    total = scratch[1]
    for row in range(size):
        nearest[row] = np.inf
        total[row] = 0.0
    for centre in range(len(distances)):
        for row in range(size):
            nearest[row] = min(nearest[row], distances[centre, row])
    for centre in range(len(distances)):
        for row in range(size):
            if fuzziness == HARD:  # the first of the nearest centres takes the whole row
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
    """Update the memberships u (centres × rows) for these centres.

    Return the objective Σ uᵐ d², the next centres Σ uᵐ x / Σ uᵐ, and the largest change in a membership.
    """
    distances = np.empty((len(centres), BLOCK))
    shares = np.empty((len(centres), BLOCK))
    scratch = np.empty((2, BLOCK))
    sums = np.zeros(centres.shape)
    masses = np.zeros(len(centres))
    objective = 0.0
    change = 0.0
    for start in range(0, columns.shape[1], BLOCK):
        size = min(BLOCK, columns.shape[1] - start)
        _squared_distances(columns, start, size, centres, distances)
        _memberships(distances, size, fuzziness, shares, scratch)
        for centre in range(len(centres)):
            weights = shares[centre]  # u at first, and then uᵐ
            kept = memberships[centre, start : start + size]
            for row in range(size):
                membership = weights[row]
                change = max(change, abs(membership - kept[row]))
                kept[row] = membership
            mass = 0.0
            for row in range(size):
                if fuzziness in (
                    HARD,
                    2.0,
                ):  # a product is far quicker than a power, and leaves 0 and 1 alone
                    weights[row] = weights[row] * weights[row]
                else:
                    weights[row] = weights[row] ** fuzziness
                objective += weights[row] * distances[centre, row]
                mass += weights[row]
            masses[centre] += mass
            for column in range(len(columns)):
                values = columns[column, start : start + size]
                total = 0.0
                for row in range(size):
                    total += weights[row] * values[row]
                sums[centre, column] += total
    next_centres = centres.copy()  # a centre that has lost all its rows stays where it is
    for centre in range(len(centres)):
        if masses[centre]:
            for column in range(len(columns)):
                next_centres[centre, column] = sums[centre, column] / masses[centre]
    return objective, next_centres, change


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
    """Return each learner's cost Σ w a / (a + b), summed over the rows.

    A learner is a set of centres, whose classes are `owners`. w is a row's weight, a is its squared distance to
    the nearest centre of its own class, and b is that to the nearest centre of another class.
    """
    costs = np.zeros(len(learners))
    distances = np.empty((len(owners), BLOCK))
    to_same = np.empty(BLOCK)
    to_other = np.empty(BLOCK)
    for start in range(0, len(y), BLOCK):
        size = min(BLOCK, len(y) - start)
        labels = y[start : start + size]
        block_weights = weights[start : start + size]
        for learner in range(len(learners)):
            _squared_distances(columns, start, size, learners[learner], distances)
            for row in range(size):
                to_same[row] = FAR
                to_other[row] = FAR
            for centre in range(len(owners)):
                owner = owners[centre]
                to_centre = distances[centre]
                for row in range(size):
                    to_same[row] = min(to_same[row], to_centre[row] if labels[row] == owner else FAR)
                    to_other[row] = min(to_other[row], FAR if labels[row] == owner else to_centre[row])
            cost = 0.0
            for row in range(size):
                cost += block_weights[row] * to_same[row] / (to_same[row] + to_other[row])
            costs[learner] += cost
    return costs
