"""N1 to N4 and T1, which rest on the distances between rows.

Distances are squared here, and come one row at a time, so that memory grows only in step with the rows.
"""

import numpy as np

from workbench.complexity.points import Points
from workbench.complexity.sampling import Blends
from workbench.engine.control import StopFlag
from workbench.engine.kernels import FLOAT, STOP, array, compiled, kernel, stop_byte, types

KEPT_DISTANCES = 4_000_000
"""So many are kept rather than worked out anew: all those of 2,000 rows."""
BLOCK = 4
"""Rows that share one pass over the table."""

Space = tuple[np.ndarray, np.ndarray, np.ndarray]
"""The points' numbers and codes, and the distances from the first rows to all."""
SPACE = types.Tuple([array(float, 2, True), array(np.int32, 2, True), array(float, 2, True)])


def neighbour_measures(points: Points, blends: Blends, stop: StopFlag) -> dict[str, float]:
    y, flag = points.y, stop_byte(stop)
    # A wide table, whose distances cost most, may keep a few times its own size.
    kept = max(KEPT_DISTANCES // len(y), 4 * (len(points.numbers) + len(points.codes)))
    space = (points.numbers, points.codes, np.empty((min(kept, len(y)), len(y))))
    _keep(space, flag)
    stop.check()
    border, nearest, friend, enemy = _survey(space, y, flag)
    stop.check()
    friend, enemy = np.sqrt(friend), np.sqrt(enemy)
    unit = 0.55 * (enemy[enemy > 0].min() if enemy.any() else 1)
    absorbed = _absorbed(space, y, np.maximum(np.floor(enemy / unit) - 1, 0), unit, flag)
    first, second, share = (part.ravel() for part in blends)
    closest = _nearest_to_blends(space, first, second, share, flag)
    stop.check()
    return {
        "N1": border.mean(),
        "N2": friend[np.isfinite(friend)].sum() / enemy.sum() if enemy.any() else np.nan,
        "N3": np.mean(y[nearest] != y),
        "N4": np.mean(y[closest] != y[first]),
        "T1": 1 - absorbed.mean(),
    }


@compiled
def _fill(space: Space, start: int, out: np.ndarray) -> None:
    """The distances from the rows that begin at `start`."""
    numbers, codes, _ = space
    out[:] = 0
    for c in range(len(numbers)):
        for i in range(len(out)):
            own = numbers[c, start + i]
            for j in range(out.shape[1]):
                out[i, j] += (numbers[c, j] - own) ** 2
    for c in range(len(codes)):
        for i in range(len(out)):
            label = codes[c, start + i]
            for j in range(out.shape[1]):
                out[i, j] += codes[c, j] != label
    for i in range(len(out)):
        for j in range(out.shape[1]):
            out[i, j] = np.rint(out[i, j] * 1e12) / 1e12  # Rounding error must not break a tie.


@compiled
def _distances(space: Space, row: int) -> np.ndarray:
    kept = space[2]
    if row < len(kept):
        return kept[row]
    out = np.empty((1, kept.shape[1]))
    _fill(space, row, out)
    return out[0]


@kernel(SPACE, STOP)
def _keep(space: Space, stop: np.ndarray) -> None:
    kept = space[2]
    for start in range(0, len(kept), BLOCK):
        if stop[0]:
            break
        _fill(space, start, kept[start : start + BLOCK])


@kernel(SPACE, array(np.intp), STOP)
def _survey(space: Space, y: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, ...]:
    """Grow Prim's tree. Each row joins it once, which is the moment to look at its neighbours too.

    For each row: whether the tree links it to another class, its nearest row, and the distances to the nearest
    of its own class and of another.
    """
    n = len(y)
    border, joined = np.zeros(n, np.bool_), np.zeros(n, np.bool_)
    nearest, parent = np.zeros(n, np.intp), np.zeros(n, np.intp)
    friend, enemy, reach = np.empty(n), np.empty(n), np.full(n, np.inf)
    row = 0
    while not (joined[row] or stop[0]):
        joined[row] = True
        if y[row] != y[parent[row]]:
            border[row] = border[parent[row]] = True
        distances, following = _distances(space, row), row
        reach[row] = shortest = least = to_friend = to_enemy = np.inf
        for j in range(n):
            distance = distances[j] if j != row else np.inf
            if distance < least:
                least, nearest[row] = distance, j
            if distance < max(to_friend, to_enemy):
                if y[j] == y[row]:
                    to_friend = min(to_friend, distance)
                else:
                    to_enemy = min(to_enemy, distance)
            if (distance < reach[j]) & ~joined[j]:
                reach[j], parent[j] = distance, row
            if reach[j] < shortest:
                shortest, following = reach[j], j
        friend[row], enemy[row], row = to_friend, to_enemy, following
    return border, nearest, friend, enemy


@kernel(SPACE, array(np.intp), array(float), FLOAT, STOP)
def _absorbed(space: Space, y: np.ndarray, order: np.ndarray, unit: float, stop: np.ndarray) -> np.ndarray:
    """Whether each row's ball, of radius `order × unit`, lies inside that of a row of its class."""
    absorbed = np.zeros(len(y), np.bool_)
    for i in range(len(y)):
        if stop[0]:
            break
        distances, label, own = _distances(space, i), y[i], order[i]
        for j in range(len(y)):
            absorbed[j] |= (y[j] == label) & (np.sqrt(distances[j]) < (own - order[j]) * unit)
    return absorbed


@kernel(SPACE, array(np.intp), array(np.intp), array(float), STOP)
def _nearest_to_blends(
    space: Space, first: np.ndarray, second: np.ndarray, share: np.ndarray, stop: np.ndarray
) -> np.ndarray:
    """A blend's squared distances are the blend of its ends', less a constant (Stewart's theorem)."""
    nearest = np.zeros(len(first), np.intp)
    for i in range(len(first)):
        if stop[0]:
            break
        one, other, t, least = _distances(space, first[i]), _distances(space, second[i]), share[i], np.inf
        for j in range(len(one)):
            distance = t * one[j] + (1 - t) * other[j]
            if distance < least:
                least, nearest[i] = distance, j
    return nearest
