"""Whether models that were scored on the same tables rank differently by more than chance."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from scipy.special import chdtrc, fdtrc, ndtr, ndtri

from workbench.data.notices import Notice, note
from workbench.errors import Refusal
from workbench.stats.holm import holm
from workbench.stats.sign_test import sign_test
from workbench.wording import count, distinct_names, quoted

ROUNDING = 1e-12
"""Scores tie if they differ by less than this share of the largest."""
FEW_TABLES = 10

# Wilcoxon's test is exact up to so many tables. These are SciPy's limits, so that its p-values are ours.
MOST_EXACT = 50
MOST_EXACT_TIED = 13


@dataclass(frozen=True)
class ControlTest:
    """The test of one model's mean rank against the control's."""

    model: str
    z: float
    """It is above 0 if the model ranks behind the control."""
    p: float
    adjusted_p: float
    rejected: bool


@dataclass(frozen=True)
class RankPair:
    """The tests of two models against each other: on their mean ranks, and by Wilcoxon's signed ranks."""

    first: str
    """The better ranked of the two. Wins and losses are its own."""
    second: str
    z: float
    p: float
    adjusted_p: float
    rejected: bool
    wilcoxon_p: float
    wilcoxon_adjusted_p: float
    wins: int
    ties: int
    losses: int


@dataclass(frozen=True)
class RankTests:
    """What `rank_tests` finds. `statistic` and `p` are Friedman's, without the correction for ties."""

    ranks: dict[str, float]
    """Mean ranks, in the order of the columns. 1 is best."""
    tables: int
    alpha: float
    statistic: float
    p: float
    statistic_tie_corrected: float
    p_tie_corrected: float
    iman_davenport: float
    p_iman_davenport: float
    control: str
    against_control: list[ControlTest]
    pairs: list[RankPair]
    notices: list[Notice]

    @property
    def order(self) -> list[str]:
        """The models, best ranked first."""
        return sorted(self.ranks, key=self.ranks.__getitem__)

    @property
    def critical_difference(self) -> float:
        """Nemenyi's critical difference between mean ranks. It loads `scipy.stats`, which is slow."""
        q = scipy.stats.studentized_range.isf(self.alpha, len(self.ranks), np.inf)
        return float(q / np.sqrt(2) * _standard_error(self.tables, len(self.ranks)))

    @property
    def holm_difference(self) -> float:
        """The gap between mean ranks that parts the pairs that Holm rejects from the others."""
        if len(self.ranks) == 2:
            decided = self.pairs[0].wins + self.pairs[0].losses
            significant_losses = [
                losses for losses in range(decided // 2) if sign_test(decided - losses, losses) <= self.alpha
            ]
            most_losses = max(significant_losses, default=-1)
            return (decided - 2 * most_losses - 1) / self.tables
        not_rejected = max(sum(not pair.rejected for pair in self.pairs), 1)
        critical_z = -ndtri(self.alpha / not_rejected / 2)
        return float(critical_z * _standard_error(self.tables, len(self.ranks)))


class _GapTest(NamedTuple):
    """The test of one gap between two mean ranks."""

    z: float
    p: float
    adjusted_p: float
    rejected: bool


def rank_tests(
    scores: pd.DataFrame,
    control: str | None = None,
    higher_is_better: bool = True,
    alpha: float = 0.05,
    *,
    has_units: bool = False,
) -> RankTests:
    """Rank k models within each of N tables, and test whether their mean ranks R differ.

    Friedman's χ² is 12N / (k (k + 1)) × Σ (R − (k + 1) / 2)², and Iman and Davenport's F is
    (N − 1) χ² / (N (k − 1) − χ²). A gap between two mean ranks has z = gap / √(k (k + 1) / 6N). The tests
    against the control, those of all pairs, and Wilcoxon's each get Holm's correction. All are two-sided.

    Args:
        scores: A row for each table and a column for each model. A table with a NaN is left out.
        control: The model that the others are tested against. By default it is the best ranked.
        higher_is_better: Whether the highest score ranks first.
        alpha: The level of significance.
        has_units: Whether each table's scores are in the units of its own outcome, as RMSE is.
    """
    scores, notices = _complete(scores)
    tables, models = scores.shape
    costs = -scores if higher_is_better else scores
    noise = rounding_noise(scores, has_units)
    table_ranks = np.array(list(map(_midranks, costs.to_numpy(), noise)))
    ranks = dict(zip(scores.columns, table_ranks.mean(axis=0).tolist(), strict=True))
    order = sorted(ranks, key=ranks.__getitem__)
    if control is None:
        control = order[0]
    elif control not in ranks:
        notices.append(
            note(f"'{control}' has no scores, so the control is '{order[0]}', which ranked first.")
        )
        control = order[0]

    statistic, tie_corrected, iman_davenport = _friedman_statistics(table_ranks)
    p = float(chdtrc(models - 1, statistic))
    exact_p = None
    if models == 2:
        # Friedman's test is then a sign test, whose χ² rejects too often: 12.5% of the time on four tables.
        wins, losses = (table_ranks == 1).sum(axis=0).tolist()
        exact_p = sign_test(wins, losses)
        p = exact_p

    def test_gaps(pairs: list[tuple[str, str]]) -> list[_GapTest]:
        gaps = np.array([ranks[second] - ranks[first] for first, second in pairs])
        return _test_with_holm(gaps / _standard_error(tables, models), alpha, exact_p)

    others = [model for model in order if model != control]
    control_tests = test_gaps([(control, model) for model in others])
    comparisons = [
        ControlTest(model, **test._asdict()) for model, test in zip(others, control_tests, strict=True)
    ]
    all_pairs = list(combinations(order, 2))
    pairs = _rank_pairs(all_pairs, test_gaps(all_pairs), costs, noise)
    return RankTests(
        ranks=ranks,
        tables=tables,
        alpha=alpha,
        statistic=statistic,
        p=p,
        statistic_tie_corrected=tie_corrected,
        p_tie_corrected=float(chdtrc(models - 1, tie_corrected)),
        iman_davenport=iman_davenport,
        p_iman_davenport=float(fdtrc(models - 1, (models - 1) * (tables - 1), iman_davenport)),
        control=control,
        against_control=sorted(comparisons, key=lambda comparison: comparison.p),
        pairs=sorted(pairs, key=lambda pair: pair.p),
        notices=[*notices, *_cautions(scores, noise)],
    )


def rounding_noise(scores: pd.DataFrame, has_units: bool) -> np.ndarray:
    """Return for each table the gap up to which its scores tie. A table in large units sways no other."""
    largest = scores.abs().max(axis=1)
    return ROUNDING * (largest.to_numpy(float) if has_units else np.full(len(scores), largest.max()))


def _friedman_statistics(table_ranks: np.ndarray) -> tuple[float, float, float]:
    """Return Friedman's χ², the same corrected for ties, and Iman and Davenport's F."""
    tables, models = table_ranks.shape
    # Ranks are multiples of a half, so these sums of squares are exact and a zero divisor is truly zero.
    centred = table_ranks - (models + 1) / 2
    between_models = float(np.square(centred.sum(axis=0)).sum())
    total = float(np.square(centred).sum())
    total_without_ties = tables * models * (models * models - 1) / 12
    statistic = (models - 1) * between_models / total_without_ties
    tie_corrected = _ratio((models - 1) * between_models, total)
    iman_davenport = _ratio((tables - 1) * between_models, tables * total_without_ties - between_models)
    return statistic, tie_corrected, iman_davenport


def _rank_pairs(
    names: list[tuple[str, str]], gap_tests: list[_GapTest], costs: pd.DataFrame, noise: np.ndarray
) -> list[RankPair]:
    """Return each pair's test of mean ranks together with its Wilcoxon test and its wins and losses."""
    leads = [costs[second].to_numpy() - costs[first].to_numpy() for first, second in names]
    wilcoxon_p = [_wilcoxon(lead, noise) for lead in leads]
    wilcoxon_adjusted_p = holm(wilcoxon_p).tolist()
    pairs = []
    for position, (first, second) in enumerate(names):
        wins = int((leads[position] > noise).sum())
        losses = int((leads[position] < -noise).sum())
        pair = RankPair(
            first,
            second,
            **gap_tests[position]._asdict(),
            wilcoxon_p=wilcoxon_p[position],
            wilcoxon_adjusted_p=wilcoxon_adjusted_p[position],
            wins=wins,
            ties=len(costs) - wins - losses,
            losses=losses,
        )
        pairs.append(pair)
    return pairs


def _complete(scores: pd.DataFrame) -> tuple[pd.DataFrame, list[Notice]]:
    """Return the scores without gaps, and notices of what was left out.

    A model that failed everywhere goes first, or it would take every table with it.
    """
    values = scores.to_numpy(float, na_value=np.nan)
    scores = pd.DataFrame(values, distinct_names(scores.index), distinct_names(scores.columns))
    known = np.isfinite(values)
    model_ran = known.any(axis=0)
    is_complete = known[:, model_ran].all(axis=1)
    notices = []
    if not model_ran.all():
        notices.append(
            note(f"Left out of the tests, with no score on any table: {quoted(scores.columns[~model_ran])}.")
        )
    if not is_complete.all():
        on_scored_tables = known[known.any(axis=1)]
        lacking = scores.columns[model_ran & ~on_scored_tables.all(axis=0)]
        notices.append(
            note(
                f"Left out of the tests, for lack of a score from {quoted(lacking) or 'any model'}: "
                f"{quoted(scores.index[~is_complete])}."
            )
        )
    if model_ran.sum() < 2:
        raise Refusal(" ".join(["Rank tests need two models with scores.", *notices]))
    if is_complete.sum() < 2:
        raise Refusal(" ".join(["Rank tests need two tables on which every model has a score.", *notices]))
    return scores.loc[is_complete, model_ran], notices


def _cautions(scores: pd.DataFrame, noise: np.ndarray) -> Iterator[Notice]:
    """Yield a warning if the tables are few, and one for each set of tables that look like copies."""
    if len(scores) < FEW_TABLES:
        yield (
            note(
                f"With only {count(len(scores), 'table')}, the p-values are rough and real differences are easily "
                f"missed. Use {FEW_TABLES} or more if you can."
            )
        )
    values = scores.to_numpy()
    first_identical = np.array(
        [(np.abs(values - row) <= noise[:, None]).all(axis=1).argmax() for row in values]
    )
    for first in np.flatnonzero(np.bincount(first_identical) > 1):
        yield (
            note(
                f"{quoted(scores.index[first_identical == first])} have identical scores. If they are the same data, "
                "keep one: the tests count each as new evidence."
            )
        )


def _midranks(values: np.ndarray, noise: float) -> np.ndarray:
    """Return ranks from 1 for the lowest value. Values within `noise` of each other share their mean rank."""
    order = np.argsort(values)
    starts_tie = np.diff(values[order], prepend=-np.inf) > noise
    tie_number = np.cumsum(starts_tie) - 1
    tie_sizes = np.bincount(tie_number)
    mean_ranks = tie_sizes.cumsum() - (tie_sizes - 1) / 2
    ranks = np.empty(len(values))
    ranks[order] = mean_ranks[tie_number]
    return ranks


def _test_with_holm(z: np.ndarray, alpha: float, exact_p: float | None) -> list[_GapTest]:
    """Return the two-sided test of each z, corrected as one family. A lone pair goes by `exact_p`."""
    p = 2 * ndtr(-np.abs(z)) if exact_p is None else np.array([exact_p])
    adjusted = holm(p)
    rejected = adjusted <= alpha
    tests = zip(z.tolist(), p.tolist(), adjusted.tolist(), rejected.tolist(), strict=True)
    return [_GapTest(*test) for test in tests]


def _wilcoxon(leads: np.ndarray, noise: np.ndarray) -> float:
    """Return the two-sided p of the signed-rank test, without the tables that are tied."""
    decided = leads[np.abs(leads) > noise]
    if not len(decided):
        return 1.0
    ranks = _midranks(np.abs(decided), noise.min())
    smaller_sum = min(ranks[decided > 0].sum(), ranks[decided < 0].sum())
    has_ties = len(np.unique(ranks)) < len(leads)
    most_exact = MOST_EXACT_TIED if has_ties else MOST_EXACT
    if len(leads) > most_exact:
        z = (2 * smaller_sum - ranks.sum()) / np.linalg.norm(ranks)
        return float(2 * ndtr(z))
    # This is the chance of each rank sum, as one fair sign after another is drawn. Doubling makes ranks whole.
    chances = np.zeros(int(2 * ranks.sum()) + 1)
    chances[0] = 1
    for doubled_rank in (2 * ranks).astype(int):
        chances = (chances + np.roll(chances, doubled_rank)) / 2
    one_sided = float(chances[: int(2 * smaller_sum) + 1].sum())
    return min(2 * one_sided, 1.0)


def _standard_error(tables: int, models: int) -> float:
    """Return the standard error of the gap between two mean ranks."""
    return (models * (models + 1) / (6 * tables)) ** 0.5


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan
