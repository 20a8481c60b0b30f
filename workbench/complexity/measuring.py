"""The twelve measures of a table, within limits that keep the wait short."""

from dataclasses import dataclass
from math import comb, isnan

import numpy as np

from workbench.complexity.catalogue import MEASURES
from workbench.complexity.points import points_of, varying_columns
from workbench.complexity.sampling import blends_of, class_pairs, stratified_rows
from workbench.data.matrix import Matrix
from workbench.data.notices import Notice, note
from workbench.engine.control import StopFlag
from workbench.engine.limits import BLAS
from workbench.errors import Refusal

MOST_ROWS = 5_000
MOST_PAIRS = 500
BLENDS_PER_CLASS = 1_000
MOST_BLENDS = 32_000


@dataclass(frozen=True)
class Complexity:
    values: dict[str, float]
    """Each measure's value, in the order of `MEASURES`. It is NaN where the measure is undefined."""
    notices: tuple[Notice, ...]


def measure(matrix: Matrix, seed: int = 1, stop: StopFlag | None = None) -> Complexity:
    """Return the twelve measures, from the rows that have a class.

    `pair_measures` and `neighbour_measures` give the formulas of all but T2, which is the number of rows for each
    column that varies. `seed` decides the blended rows, and the samples that a large table is measured on.
    """
    # These load numba and scipy.
    from workbench.complexity.neighbours import neighbour_measures
    from workbench.complexity.pairs import pair_measures

    stop = stop or StopFlag()
    rng = np.random.default_rng(seed)
    notices = []
    if (matrix.y < 0).any():
        matrix = matrix.take(np.flatnonzero(matrix.y >= 0))
    if np.count_nonzero(np.bincount(matrix.y)) < 2:
        raise Refusal("Measuring complexity needs rows of two classes or more.")
    values = {"T2": len(matrix) / len(varying_columns(matrix.X))}
    if len(matrix) > MOST_ROWS:
        notices.append(
            note(
                f"Complexity was measured on a stratified sample of {MOST_ROWS:,} of the {len(matrix):,} rows. "
                "T2 counts them all."
            )
        )
        matrix = matrix.take(stratified_rows(matrix.y, MOST_ROWS, rng))

    points = points_of(matrix)
    classes = int(points.y.max()) + 1
    rows_by_class = [np.flatnonzero(points.y == label) for label in range(classes)]
    pairs = class_pairs(classes, MOST_PAIRS, rng)
    if len(pairs) < comb(classes, 2):
        notices.append(
            note(
                f"F1 to F3 and L1 to L3 were measured on a sample of {len(pairs):,} of the "
                f"{comb(classes, 2):,} pairs of classes."
            )
        )
    blends_per_class = min(BLENDS_PER_CLASS, MOST_BLENDS // classes)
    if blends_per_class < BLENDS_PER_CLASS:
        notices.append(
            note(
                f"L3 and N4 used {blends_per_class:,} blended rows for each class instead of {BLENDS_PER_CLASS:,}."
            )
        )
    blends = blends_of(rows_by_class, blends_per_class, rng)
    with BLAS.single_threaded():
        values |= pair_measures(points, rows_by_class, pairs, blends, stop)
    values |= neighbour_measures(points, blends, stop)
    if isnan(values["N2"]):
        notices.append(note("N2 is undefined, because every row has an identical row in another class."))
    return Complexity({name: float(values[name]) for name in MEASURES}, tuple(notices))
