"""Telling the rows of a grid of scores that only sum up the others: wins, totals, means, ranks and the like.

A row is a summary if it can be computed from the other rows, more exactly than a real table would by chance. Its
name is only a hint. Columns are told by turning the grid on its side.
"""

import re
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
import pandas as pd

MOST_SUMMARIES = 6
COINCIDENCE = 0.003
"""A match that a real table would give more often than this is no evidence."""
MOST_DECIMALS = 9
FEWEST_UNTIED = 5

_AVERAGE = re.compile(r"(mean|average|avg\.?|median)([ _](rank|score)s?)?", re.I)
_HINT = re.compile(
    r"(?<![a-z])(mean|average|avg|median|total|sum|overall|rank|win|best|worst|max|min|sd|std)s?(?![a-z])",
    re.I,
)

Bounds = tuple[np.ndarray, np.ndarray]
"""The least and the most that a summary can be in each column, as ties and formulas differ between authors."""


def summary_rows(scores: pd.DataFrame) -> list[str]:
    """Return the names of the rows that sum up the others. The names must be distinct."""
    averages = [name for name in scores.index if _AVERAGE.fullmatch(name)]
    finite = scores.drop(index=averages).where(np.isfinite)
    rest = finite.dropna(how="all").dropna(axis=1, how="all")
    if len(rest) < 3:
        return averages
    table = _Scores(rest)
    found: list[int] = []
    for suspects in _suspects(table.values):
        if len(found) < len(suspects) <= len(rest) - 2:
            found = max(found, table.summaries_among(suspects), key=len)
    return [name for name in scores.index if name in averages or name in rest.index[found]]


def _suspects(values: np.ndarray) -> list[list[int]]:
    """Return sets of rows to try, the smallest first: those at the ends, the oddest, and the most average."""
    rows = list(range(len(values)))
    sizes = range(MOST_SUMMARIES + 1)
    sets = [
        rows[:top] + rows[::-1][:bottom] for top, bottom in product(sizes, sizes) if top + bottom in sizes
    ]
    oddest = _by_distance(values, np.ma.median)[::-1][:MOST_SUMMARIES]
    sets += [[row] for row in oddest]
    for size in range(min(MOST_SUMMARIES, len(rows) - 1)):
        others = np.delete(rows, oddest[:size])
        sets.append(oddest[:size])
        for centre in (np.ma.mean, np.ma.median):
            sets += [[*oddest[:size], others[row]] for row in _by_distance(values[others], centre)[:2]]
    distinct = {tuple(sorted(set(suspects))) for suspects in sets}
    return [list(suspects) for suspects in sorted(sorted(distinct, reverse=True), key=len)]


def _by_distance(values: np.ndarray, centre: Callable[..., np.ndarray]) -> list[int]:
    """Return the rows, from the nearest to the columns' centres to the farthest."""
    known = np.ma.masked_invalid(values)
    return np.argsort(np.abs(known - centre(known, axis=0)).mean(axis=1)).tolist()


class _Scores:
    """A grid of scores, with the rank of each within its row if ties count in its favour, and against it."""

    def __init__(self, scores: pd.DataFrame) -> None:
        self.names = list(scores.index)
        self.values = scores.to_numpy(float)
        self.best_ranks = scores.rank(axis=1, method="min").to_numpy()
        self.worst_ranks = scores.rank(axis=1, method="max").to_numpy()

    def summaries_among(self, suspects: list[int]) -> list[int]:
        """Return the suspects that sum up the rest. None does if another of them is just an ordinary row."""
        others = np.delete(np.arange(len(self.names)), suspects)
        columns = np.flatnonzero(~np.isnan(self.values[others]).all(axis=0))
        cells = np.ix_(others, columns)
        body = self.values[cells]
        ranks = (self.best_ranks[cells], self.worst_ranks[cells])
        least, most = np.stack([*_statistics(body), *_standings(body, ranks)], axis=1)
        found = []
        for suspect in suspects:
            row = self.values[suspect, columns]
            chance = _coincidence(row, body, (least, most))
            is_off_scale = _is_off_scale(row, body)
            if _HINT.search(self.names[suspect]):
                is_summary = np.isfinite(chance) or is_off_scale
            else:
                # Among the tables, every row has its chance to match.
                tries = len(self.names) if others[0] < suspect < others[-1] else 1
                is_summary = chance * tries < COINCIDENCE and not _may_be_tied(row, body)
            if is_summary:
                found.append(suspect)
            elif not is_off_scale:
                return []
        return found


def _statistics(grid: np.ndarray) -> Iterator[Bounds]:
    """Yield the summaries that are computed from each column alone."""
    rows = (~np.isnan(grid)).sum(axis=0)
    ordered = np.sort(grid, axis=0)  # gaps go last
    columns = np.arange(grid.shape[1])
    median = (ordered[(rows - 1) // 2, columns] + ordered[rows // 2, columns]) / 2
    total = np.nansum(grid, axis=0)
    for exact in (rows, total, total / rows, median, ordered[0], ordered[rows - 1, columns]):
        yield exact, exact
    least_sd = np.nanstd(grid, axis=0)
    most_sd = least_sd * np.sqrt(rows / np.maximum(rows - 1, 1))
    yield least_sd, most_sd
    yield least_sd / np.sqrt(rows), most_sd / np.sqrt(rows)
    if len(grid) == 2:
        yield grid[0] - grid[1], grid[0] - grid[1]
        yield grid[1] - grid[0], grid[1] - grid[0]


def _standings(grid: np.ndarray, rising_ranks: Bounds) -> Iterator[Bounds]:
    """Yield the summaries of who came first, both if the lowest score is best and if the highest is."""
    known = ~np.isnan(grid)
    rows = known.sum(axis=0)
    past_last = known.sum(axis=1, keepdims=True) + 1
    falling_ranks = (past_last - rising_ranks[1], past_last - rising_ranks[0])
    for sign, (best_ranks, worst_ranks) in ((1, rising_ranks), (-1, falling_ranks)):
        least_sum = np.nansum(best_ranks, axis=0)
        most_sum = np.nansum(worst_ranks, axis=0)
        yield least_sum, most_sum
        yield least_sum / rows, most_sum / rows
        yield least_sum - rows, most_sum - rows  # the duels lost
        sole_wins = (worst_ranks == 1).sum(axis=0)
        shared_wins = (best_ranks == 1).sum(axis=0)
        for scale in (1, 1 / rows, 100 / rows):
            yield sole_wins * scale, shared_wins * scale
        yield rows - shared_wins, rows - sole_wins
        for overall in (sign * np.nansum(grid, axis=0) / rows, (least_sum + most_sum) / rows):
            ordered = np.sort(overall)
            yield np.searchsorted(ordered, overall) + 1, np.searchsorted(ordered, overall, side="right")


def _coincidence(row: np.ndarray, grid: np.ndarray, summaries: Bounds) -> float:
    """Return the chance that a real table matches a summary as well as `row` does; infinite if it matches none."""
    known = ~np.isnan(row)
    if known.sum() < 2:
        return np.inf
    row = row[known]
    grid = grid[:, known]
    least, most = (bounds[:, known] for bounds in summaries)
    chance = np.inf
    # A summary is rounded, and may have been computed before the scores were.
    for slack in (_last_digit(row) / 2 + 1e-12, (_last_digit(row) + _last_digit(grid)) / 2):
        for match in np.flatnonzero(((least - slack <= row) & (row <= most + slack)).all(axis=1)):
            if _is_off_scale(least[match], grid) and _is_off_scale(row, grid):
                return 0.0
            # Tables differ more than models do, so after the first column only the gaps between columns count.
            spreads = pd.DataFrame(np.diff(grid, axis=1, prepend=0)).std().to_numpy()
            widths = most[match] - least[match] + 2 * slack
            # A normal variable falls within a narrow width w with a chance of at most w / (SD √2π).
            chances = widths / np.fmax(np.sqrt(2 * np.pi) * spreads, widths)
            chance = min(chance, np.prod(chances))
    return chance


def _last_digit(values: np.ndarray) -> float:
    """Return what the last decimal that the values are written to is worth. Whole numbers count as having one."""
    known = values[~np.isnan(values)]
    for decimals in range(1, MOST_DECIMALS):
        if np.abs(known - known.round(decimals)).max() < 1e-12:
            return 10.0**-decimals
    return 10.0**-MOST_DECIMALS


def _is_off_scale(row: np.ndarray, grid: np.ndarray) -> bool:
    """Return whether a value lies further outside the scores than they lie apart."""
    least = np.nanmin(grid)
    most = np.nanmax(grid)
    return bool(((row < 2 * least - most) | (row > 2 * most - least)).any())


def _may_be_tied(row: np.ndarray, grid: np.ndarray) -> bool:
    """Return whether the row is a copy of another, or has a few scores that others reach too, as at a ceiling."""
    is_copy = (grid == row).all(axis=1).any()
    is_perfect = (row == 1).all() or (row == 0).all()
    is_reached = (grid == row).any(axis=0).all() and len(np.unique(row)) < FEWEST_UNTIED
    return bool(is_copy or is_perfect or is_reached)
