"""N1 to N4 and T1, which rest on the distances between rows.

Distances are squared here, and come one row at a time, so that memory grows only in step with the rows.
"""

import numpy as np

from workbench.complexity.points import Points
from workbench.complexity.sampling import Blends
from workbench.engine.control import StopFlag
from workbench.engine.kernels import FLOAT, STOP, array, compiled, kernel, stop_byte, types

KEPT_DISTANCES = 4_000_000
"""So many distances are kept rather than worked out anew. They are all those of 2,000 rows."""
KEPT_PER_COLUMN = 4
"""A wide table, whose distances cost most, may keep the distances of this many rows for each column."""
BLOCK = 4
"""The number of rows that share one pass over the table."""
ROUNDING = 1e12
"""Distances are rounded to 12 decimals, as rounding error must not break a tie."""
BALL_UNIT = 0.55
"""T1 measures radii in this share of the shortest distance between two classes."""

Space = tuple[np.ndarray, np.ndarray, np.ndarray]
"""The points' numbers, their codes, and the kept distances from the first rows to all."""
SPACE = types.Tuple(
    [array(float, 2, writable=True), array(np.int32, 2, writable=True), array(float, 2, writable=True)]
)


def neighbour_measures(points: Points, blends: Blends, stop: StopFlag) -> dict[str, float]:
    """Return these measures. A row's friend is the nearest of its own class, and its enemy that of another.

    N1: the share of rows that the minimum spanning tree links to another class.
    N2: Σ distance to the friend / Σ distance to the enemy.
    N3: the share of rows whose nearest other row is of another class.
    N4: the share of blends whose nearest row is of another class.
    T1: the share of rows whose ball, which stops short of the enemy, lies in no other ball of their class.
    """
    y = points.y
    flag = stop_byte(stop)
    space = _space_of(points)
    _fill_kept_distances(space, flag)
    stop.check()

    is_border, nearest, squared_to_friend, squared_to_enemy = _survey(space, y, flag)
    stop.check()
    to_friend = np.sqrt(squared_to_friend)
    to_enemy = np.sqrt(squared_to_enemy)
    if to_enemy.any():
        friends_to_enemies = to_friend[np.isfinite(to_friend)].sum() / to_enemy.sum()
        unit = BALL_UNIT * to_enemy[to_enemy > 0].min()
    else:  # every row has a twin in another class
        friends_to_enemies = np.nan
        unit = BALL_UNIT

    radii = np.maximum(np.floor(to_enemy / unit) - 1, 0)
    is_absorbed = _absorbed(space, y, radii, unit, flag)
    first, second, share = (part.ravel() for part in blends)
    nearest_to_blend = _nearest_to_blends(space, first, second, share, flag)
    stop.check()
    return {
        "N1": is_border.mean(),
        "N2": friends_to_enemies,
        "N3": np.mean(y[nearest] != y),
        "N4": np.mean(y[nearest_to_blend] != y[first]),
        "T1": 1 - is_absorbed.mean(),
    }


def _space_of(points: Points) -> Space:
    """Return the points with room for as many distances as may be kept."""
    rows = len(points.y)
    columns = len(points.numbers) + len(points.codes)
    kept_rows = min(max(KEPT_DISTANCES // rows, KEPT_PER_COLUMN * columns), rows)
    return points.numbers, points.codes, np.empty((kept_rows, rows))


@compiled
def _fill(space: Space, start: int, out: np.ndarray) -> None:
    """Fill `out` with the distances from the rows that begin at `start` to all rows."""
    numbers, codes, _ = space
    out[:] = 0
    for column in range(len(numbers)):
        for offset in range(len(out)):
            value = numbers[column, start + offset]
            for other in range(out.shape[1]):
                out[offset, other] += (numbers[column, other] - value) ** 2
    for column in range(len(codes)):
        for offset in range(len(out)):
            label = codes[column, start + offset]
            for other in range(out.shape[1]):
                out[offset, other] += codes[column, other] != label  # a mismatch adds 1
    for offset in range(len(out)):
        for other in range(out.shape[1]):
            out[offset, other] = np.rint(out[offset, other] * ROUNDING) / ROUNDING


@compiled
def _distances(space: Space, row: int) -> np.ndarray:
    """Return the distances from one row to all, working them out unless they are kept."""
    kept = space[2]
    if row < len(kept):
        return kept[row]
    out = np.empty((1, kept.shape[1]))
    _fill(space, row, out)
    return out[0]


@kernel(SPACE, STOP)
def _fill_kept_distances(space: Space, stop: np.ndarray) -> None:
    kept = space[2]
    for start in range(0, len(kept), BLOCK):
        if stop[0]:
            break
        _fill(space, start, kept[start : start + BLOCK])


@kernel(SPACE, array(np.intp), STOP)
def _survey(space: Space, y: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, ...]:
    """Grow Prim's tree. Each row joins it once, which is the moment to look at its neighbours too.

    Return for each row whether the tree links it to another class, its nearest row, and the distances to its
    friend and its enemy.
    """
    rows = len(y)
    is_border = np.zeros(rows, np.bool_)
    nearest = np.zeros(rows, np.intp)
    friend_distances = np.empty(rows)
    enemy_distances = np.empty(rows)
    has_joined = np.zeros(rows, np.bool_)
    parent = np.zeros(rows, np.intp)
    to_tree = np.full(rows, np.inf)  # the distance to `parent`, for a row that has yet to join

    row = 0
    while not (has_joined[row] or stop[0]):
        has_joined[row] = True
        to_tree[row] = np.inf
        if y[row] != y[parent[row]]:
            is_border[row] = True
            is_border[parent[row]] = True
        distances = _distances(space, row)
        to_nearest = np.inf
        to_friend = np.inf
        to_enemy = np.inf
        shortest_link = np.inf
        next_row = row
        for other in range(rows):
            distance = distances[other] if other != row else np.inf
            if distance < to_nearest:
                to_nearest = distance
                nearest[row] = other
            if distance < max(to_friend, to_enemy):
                if y[other] == y[row]:
                    to_friend = min(to_friend, distance)
                else:
                    to_enemy = min(to_enemy, distance)
            if (distance < to_tree[other]) & ~has_joined[other]:
                to_tree[other] = distance
                parent[other] = row
            if to_tree[other] < shortest_link:
                shortest_link = to_tree[other]
                next_row = other
        friend_distances[row] = to_friend
        enemy_distances[row] = to_enemy
        row = next_row
    return is_border, nearest, friend_distances, enemy_distances


@kernel(SPACE, array(np.intp), array(float), FLOAT, STOP)
def _absorbed(space: Space, y: np.ndarray, radii: np.ndarray, unit: float, stop: np.ndarray) -> np.ndarray:
    """Return whether each row's ball lies inside that of a row of its class. `radii` are counted in `unit`."""
    is_absorbed = np.zeros(len(y), np.bool_)
    for row in range(len(y)):
        if stop[0]:
            break
        distances = _distances(space, row)
        label = y[row]
        radius = radii[row]
        for other in range(len(y)):
            lies_inside = np.sqrt(distances[other]) < (radius - radii[other]) * unit
            is_absorbed[other] |= (y[other] == label) & lies_inside
    return is_absorbed


@kernel(SPACE, array(np.intp), array(np.intp), array(float), STOP)
def _nearest_to_blends(
    space: Space, first: np.ndarray, second: np.ndarray, shares: np.ndarray, stop: np.ndarray
) -> np.ndarray:
    """Return the row that is nearest to each blend.

    A blend's squared distances are the blend of its two ends', less a constant (Stewart's theorem).
    """
    nearest = np.zeros(len(first), np.intp)
    for blend in range(len(first)):
        if stop[0]:
            break
        from_first = _distances(space, first[blend])
        from_second = _distances(space, second[blend])
        share = shares[blend]
        shortest = np.inf
        for row in range(len(from_first)):
            distance = share * from_first[row] + (1 - share) * from_second[row]
            if distance < shortest:
                shortest = distance
                nearest[blend] = row
    return nearest
