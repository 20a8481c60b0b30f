"""Whether models that were scored on the same tables rank differently by more than chance."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import scipy
from scipy.special import chdtrc, fdtrc, ndtr, ndtri

from workbench.errors import Refusal
from workbench.stats.holm import holm
from workbench.stats.sign_test import sign_test
from workbench.wording import count, distinct_names, quoted

ROUNDING = 1e-12

FEW_TABLES = 10
MOST_EXACT, MOST_EXACT_TIED = 50, 13  # SciPy's limits, so that its p-values are ours


@dataclass(frozen=True)
class Comparison:
    model: str
    z: float
    """Above 0 if the model ranks behind the control."""
    p: float
    adjusted_p: float
    rejected: bool


@dataclass(frozen=True)
class RankPair:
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
    against_control: list[Comparison]
    pairs: list[RankPair]
    notices: list[str]

    @property
    def order(self) -> list[str]:
        """The models, best ranked first."""
        return sorted(self.ranks, key=self.ranks.__getitem__)

    @property
    def critical_difference(self) -> float:
        """Nemenyi's, between mean ranks. `scipy.stats` is slow to load, so it waits until this is asked for."""
        q = scipy.stats.studentized_range.isf(self.alpha, len(self.ranks), np.inf)
        return float(q / np.sqrt(2) * _standard_error(self.tables, len(self.ranks)))

    @property
    def holm_difference(self) -> float:
        """The gap between mean ranks that parts the pairs that Holm rejects from the others."""
        if len(self.ranks) == 2:
            decided = self.pairs[0].wins + self.pairs[0].losses
            clear = [wins for wins in range(decided // 2) if sign_test(decided - wins, wins) <= self.alpha]
            return (decided - 2 * max(clear, default=-1) - 1) / self.tables
        left = max(sum(not pair.rejected for pair in self.pairs), 1)
        return float(-ndtri(self.alpha / left / 2) * _standard_error(self.tables, len(self.ranks)))


def rank_tests(
    scores: pd.DataFrame, control: str | None = None, higher_is_better: bool = True, alpha: float = 0.05
) -> RankTests:
    """The tests on `scores`, which has a row for each table, a column for each model, and NaN for a gap."""
    scores, notices = _complete(scores)
    n, k = scores.shape
    costs = -scores if higher_is_better else scores
    noise = ROUNDING * np.abs(scores.to_numpy()).max()
    within = np.array([_midranks(row, noise) for row in costs.to_numpy()])
    ranks = dict(zip(scores.columns, within.mean(axis=0).tolist(), strict=True))
    order = sorted(ranks, key=ranks.__getitem__)
    if control is None or control not in ranks:
        if control is not None:
            notices.append(f"'{control}' has no scores, so the control is '{order[0]}', which ranked first.")
        control = order[0]

    # Ranks are multiples of a half, so these sums are exact and a zero divisor is truly zero.
    centred = within - (k + 1) / 2
    between, total = float(np.square(centred.sum(axis=0)).sum()), float(np.square(centred).sum())
    untied = n * k * (k * k - 1) / 12
    statistic, corrected = (k - 1) * between / untied, _ratio((k - 1) * between, total)
    f = _ratio((n - 1) * between, n * untied - between)

    # Two models make Friedman's test a sign test, whose χ² rejects too often: 12.5% of the time on four tables.
    exact = sign_test(*(within == 1).sum(axis=0).tolist()) if k == 2 else None

    others = [model for model in order if model != control]
    against = _holm_on_ranks([ranks[model] - ranks[control] for model in others], n, k, alpha, exact)
    comparisons = [Comparison(model, *test) for model, test in zip(others, against, strict=True)]

    named = list(combinations(order, 2))
    on_ranks = _holm_on_ranks([ranks[second] - ranks[first] for first, second in named], n, k, alpha, exact)
    leads = [costs[second].to_numpy() - costs[first].to_numpy() for first, second in named]
    signed = [_wilcoxon(lead, noise) for lead in leads]
    pairs = [
        RankPair(first, second, *test, p, adjusted, *_record(lead, noise))
        for (first, second), test, p, adjusted, lead in zip(
            named, on_ranks, signed, holm(signed).tolist(), leads, strict=True
        )
    ]
    return RankTests(
        ranks=ranks,
        tables=n,
        alpha=alpha,
        statistic=statistic,
        p=float(chdtrc(k - 1, statistic)) if exact is None else exact,
        statistic_tie_corrected=corrected,
        p_tie_corrected=float(chdtrc(k - 1, corrected)),
        iman_davenport=f,
        p_iman_davenport=float(fdtrc(k - 1, (k - 1) * (n - 1), f)),
        control=control,
        against_control=sorted(comparisons, key=lambda comparison: comparison.p),
        pairs=sorted(pairs, key=lambda pair: pair.p),
        notices=[*notices, *_cautions(scores, noise)],
    )


def _complete(scores: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """A model that failed everywhere goes first, or it would take every table with it."""
    values = scores.to_numpy(float, na_value=np.nan)
    scores = pd.DataFrame(values, distinct_names(scores.index), distinct_names(scores.columns))
    known = np.isfinite(values)
    ran = known.any(axis=0)
    whole = known[:, ran].all(axis=1)
    notices = []
    if not ran.all():
        notices.append(f"Left out of the tests, with no score on any table: {quoted(scores.columns[~ran])}.")
    if not whole.all():
        lacking = scores.columns[ran & ~known[known.any(axis=1)].all(axis=0)]
        notices.append(
            f"Left out of the tests, for lack of a score from {quoted(lacking) or 'any model'}: "
            f"{quoted(scores.index[~whole])}."
        )
    if ran.sum() < 2:
        raise Refusal(" ".join(["Rank tests need two models with scores.", *notices]))
    if whole.sum() < 2:
        raise Refusal(" ".join(["Rank tests need two tables on which every model has a score.", *notices]))
    return scores.loc[whole, ran], notices


def _cautions(scores: pd.DataFrame, noise: float) -> Iterator[str]:
    if len(scores) < FEW_TABLES:
        yield (
            f"With only {count(len(scores), 'table')}, the p-values are rough and real differences are easily "
            f"missed. Use {FEW_TABLES} or more if you can."
        )
    values = scores.to_numpy()
    original = np.array([(np.abs(values - row) <= noise).all(axis=1).argmax() for row in values])
    for first in np.flatnonzero(np.bincount(original) > 1):
        yield (
            f"{quoted(scores.index[original == first])} have identical scores. If they are the same data, "
            "keep one: the tests count each as new evidence."
        )


def _midranks(values: np.ndarray, noise: float) -> np.ndarray:
    """1 for the lowest. Values within `noise` of each other share their mean rank."""
    order, ranks = np.argsort(values), np.empty(len(values))
    group = np.cumsum(np.diff(values[order], prepend=-np.inf) > noise) - 1
    sizes = np.bincount(group)
    ranks[order] = (sizes.cumsum() - (sizes - 1) / 2)[group]
    return ranks


def _holm_on_ranks(
    gaps: list[float], n: int, k: int, alpha: float, exact: float | None
) -> list[tuple[float, float, float, bool]]:
    """z, p, adjusted p and the decision, for each gap between mean ranks. `exact` is the p of a lone pair."""
    z = np.array(gaps) / _standard_error(n, k)
    p = 2 * ndtr(-np.abs(z)) if exact is None else np.array([exact])
    adjusted = holm(p)
    return list(zip(z.tolist(), p.tolist(), adjusted.tolist(), (adjusted <= alpha).tolist(), strict=True))


def _wilcoxon(leads: np.ndarray, noise: float) -> float:
    """The two-sided p of the signed-rank test, without the tables that are tied."""
    decided = leads[np.abs(leads) > noise]
    if not len(decided):
        return 1.0
    ranks = _midranks(np.abs(decided), noise)
    smaller = min(ranks[decided > 0].sum(), ranks[decided < 0].sum())
    if len(leads) > (MOST_EXACT if len(np.unique(ranks)) == len(leads) else MOST_EXACT_TIED):
        return float(2 * ndtr((2 * smaller - ranks.sum()) / np.linalg.norm(ranks)))
    # The chance of each doubled rank sum, as one fair sign after another is drawn.
    chances = np.zeros(int(2 * ranks.sum()) + 1)
    chances[0] = 1
    for step in (2 * ranks).astype(int):
        chances = (chances + np.roll(chances, step)) / 2
    return min(2 * float(chances[: int(2 * smaller) + 1].sum()), 1.0)


def _record(leads: np.ndarray, noise: float) -> tuple[int, int, int]:
    wins, losses = int((leads > noise).sum()), int((leads < -noise).sum())
    return wins, len(leads) - wins - losses, losses


def _standard_error(n: int, k: int) -> float:
    return (k * (k + 1) / (6 * n)) ** 0.5


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan
