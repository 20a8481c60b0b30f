"""The grid of a comparison, and the tests that suit it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analyses.classify.differences import paired_table
from workbench.analyses.compare import rank_tables
from workbench.analyses.compare.result import CompareResult, ImportedScores
from workbench.display.table import Table, labelled
from workbench.errors import Refusal
from workbench.outcomes.classes.metrics import METRICS
from workbench.stats.ranks import RankTests, rank_tests
from workbench.wording import suggestion

Comparison = CompareResult | ImportedScores


def score_table(
    result: Comparison, metric: str, titles: bool = False, higher_is_better: bool = True
) -> Table:
    """With each table's best score in bold, and below, each model's wins."""
    scores = result.scores(metric, titles)
    signed = (scores if _higher_wins(result, metric, higher_is_better) else -scores).round(10)
    best = signed.eq(signed.max(axis=1), axis=0) & (scores.shape[1] > 1)
    wins = pd.DataFrame([best.sum().tolist()], ["Wins"], scores.columns).astype(object)
    frame = pd.concat([scores.astype(object), wins])
    bold = np.pad(best.to_numpy(), [(0, 1), (1, 0)])
    what = (
        "Scores from a file"
        if isinstance(result, ImportedScores)
        else f"{METRICS[metric].title} by {result.analysis.validation}"
    )
    return Table(
        "Scores",
        labelled("Table", frame.index, frame),
        f"{what}. A shared first place is a win for each.",
        bold=bold,
    )


@dataclass(frozen=True)
class Tests:
    verdict: str
    notices: tuple[str, ...] = ()
    ranks: RankTests | None = None
    """Over several tables."""
    pairs: Table | None = None
    """Of all pairs of models: over the tables, or on the one table."""


def tests_of(
    result: Comparison,
    metric: str,
    control: str | None = None,
    titles: bool = False,
    higher_is_better: bool = True,
) -> Tests:
    """Rank tests over several tables, or paired tests on one; or else why there are none."""
    scores = result.scores(metric, titles)
    if control is not None and control not in scores:
        raise Refusal(
            f"There is no model '{control}' to be the control. {suggestion(control, scores.columns)}"
        )
    if isinstance(result, CompareResult) and result.waiting:
        return Tests("The tests wait until every cell is finished.")
    scored = np.flatnonzero(scores.notna().sum(axis=1) > 1)
    try:
        if isinstance(result, CompareResult) and len(scored) == 1 and (only := result.classified(scored[0])):
            pairs = paired_table(only, metric, titles)
            return Tests(f"On {only.data.name} alone: {pairs.note}", pairs=pairs)
        ranks = rank_tests(scores, control, _higher_wins(result, metric, higher_is_better))
    except Refusal as refusal:
        return Tests(str(refusal))
    return Tests(rank_tables.verdict(ranks), tuple(ranks.notices), ranks, rank_tables.pairs_table(ranks))


def _higher_wins(result: Comparison, metric: str, if_imported: bool) -> bool:
    """Whether the higher score is the better. Only of imported scores does the user have to say so."""
    return if_imported if isinstance(result, ImportedScores) else METRICS[metric].higher_is_better
