"""The grid of a comparison as a table."""

import numpy as np
import pandas as pd

from workbench.analyses.compare.comparison import Comparison, Criterion
from workbench.display.table import Table, labelled
from workbench.stats.ranks import rounding_noise


def score_table(result: Comparison, criterion: Criterion, titles: bool = False) -> Table:
    """Return the grid with each table's best score in bold, and each model's wins in a last row."""
    scores = result.scores(criterion.metric, titles)
    merits = scores if criterion.higher_is_better else -scores
    has_rivals = len(scores.columns) > 1
    least_to_win = merits.max(axis=1) - rounding_noise(scores, criterion.has_units)
    is_best = merits.ge(least_to_win, axis=0) & has_rivals
    wins = pd.DataFrame([is_best.sum().tolist()], index=["Wins"], columns=scores.columns)
    frame = pd.concat([scores.astype(object), wins.astype(object)])
    direction = "" if criterion.higher_is_better else "; lower is better"
    return Table(
        "Scores",
        labelled("Table", frame.index, frame),
        note=f"{criterion.origin}{direction}. A shared first place is a win for each.",
        # One table's units may be thousands of times another's.
        number_format=".5g" if criterion.has_units else ".3f",
        # Neither the row of wins nor the column of names is bold.
        bold=np.pad(is_best.to_numpy(), [(0, 1), (1, 0)]),
    )
