"""Seeing what the user added to the knowledge, and taking it out again."""

import numpy as np
import pandas as pd

from workbench.analyses.recommend.knowledge import ADDED, SCORE, read_additions, write_additions
from workbench.errors import Refusal
from workbench.wording import count, suggestion


def added_scores() -> pd.DataFrame:
    """Return a row for each score, the latest addition first: added, table, likeness, model and score."""
    rows = [
        (row[ADDED], row["table"], row["likeness"], heading.removeprefix(SCORE), score)
        for row in reversed(read_additions().to_dict("records"))
        for heading, score in row.items()
        if heading.startswith(SCORE) and not np.isnan(score)
    ]
    texts = [ADDED, "table", "likeness", "model"]
    return pd.DataFrame(rows, columns=[*texts, "score"]).astype(dict.fromkeys(texts, "str"))


def forget(scores: pd.DataFrame) -> str:
    """Remove these rows of `added_scores`, and return what was done."""
    additions = read_additions()
    for added, likeness, model in scores[[ADDED, "likeness", "model"]].itertuples(index=False):
        is_its_row = (additions[ADDED] == added) & (additions["likeness"] == likeness)
        additions.loc[is_its_row, SCORE + model] = np.nan
    write_additions(additions)
    return f"Removed {count(len(scores), 'score')} on {count(scores['likeness'].nunique(), 'table')}."


def undo_addition() -> str:
    """Remove the latest addition, and return what was done. Scores that it replaced count again."""
    scores = added_scores()
    if scores.empty:
        raise Refusal("Nothing has been added to the knowledge.")
    return forget(scores[scores[ADDED] == scores[ADDED].iloc[0]])


def forget_named(name: str) -> str:
    """Remove every score of the table or the model of this name, and return what was done."""
    scores = added_scores()
    named = scores[(scores["table"] == name) | (scores["model"] == name)]
    if named.empty:
        names = [*scores["table"], *scores["model"]]
        raise Refusal(f"You added no table or model '{name}'. {suggestion(name, names)}")
    return forget(named)
