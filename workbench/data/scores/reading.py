"""Scores from elsewhere: a row for each table and a column for each model."""

import re
from pathlib import Path

import pandas as pd

from workbench.data.notices import doubt, note
from workbench.data.options import ReadOptions
from workbench.data.reading import read_table
from workbench.data.schema import Column, Kind, Schema
from workbench.data.scores.summaries import summary_rows
from workbench.data.values.conversion import is_whole
from workbench.wording import distinct_names, quoted

_GUESS_ALL = ReadOptions()
_NAMES = re.compile(r"\(unnamed 1\)|(data ?set|table|task|file|name|id|no|#)s?([ _](name|id))?\.?", re.I)


def read_scores(path: str | Path, options: ReadOptions = _GUESS_ALL) -> pd.DataFrame:
    """Return the scores, with NaN for a gap. The frame's `attrs["notices"]` has what the user should know."""
    guessed = read_table(path, options).frame
    labels = _label_columns(guessed)
    remarks = [name for name in guessed if name not in labels and _is_words(guessed[name])]
    texts = [*labels, *remarks]
    # Read again with the kinds laid down, so that no guess turns scores into labels or names into numbers.
    columns = (Column(name, Kind.STRING if name in texts else Kind.NUMERIC) for name in guessed)
    dataset = read_table(path, options, Schema(tuple(columns)))
    scores = dataset.frame.drop(columns=texts)
    notices = list(dataset.notices)
    if remarks:
        notices.append(note(f"Left out, as holding words and not scores: {quoted(remarks)}."))
    if not labels:
        notices.append(
            doubt(f"'{scores.columns[0]}' was read as a model. If it names the tables, head it 'table'.")
        )
    given = dataset.frame[labels[-1]].fillna("") if labels else [""] * len(scores)
    names = [name or f"Table {number}" for number, name in enumerate(given, 1)]

    with_summaries = scores.set_axis(distinct_names(names))
    scores = _without_summaries(with_summaries)
    if rows := [name for name in with_summaries.index if name not in scores.index]:
        notices.append(note(f"Left out, as summing up the other rows: {quoted(rows)}."))
    if summing := [name for name in with_summaries.columns if name not in scores.columns]:
        notices.append(note(f"Left out, as summing up the other columns: {quoted(summing)}."))
    scores.attrs["notices"] = notices
    return scores


def _without_summaries(scores: pd.DataFrame) -> pd.DataFrame:
    scores = scores.drop(index=summary_rows(scores))
    if columns := summary_rows(scores.T):
        # Such a column is not among those that were ranked, so it may have hidden a row of ranks.
        scores = scores.drop(columns=columns)
        scores = scores.drop(index=summary_rows(scores))
    return scores


def _label_columns(frame: pd.DataFrame) -> list[str]:
    """Return the columns that tell the tables apart: their names, their numbers, or numbers and then names."""
    first, *rest = frame.columns
    values = pd.to_numeric(frame[first].astype(object), errors="coerce")
    if _is_text(frame[first]):
        return [first]
    counts_rows = len(frame) > 2 and values.iloc[0] in (0, 1) and (values.diff().iloc[1:] == 1).all()
    beside_shares = (frame[rest].select_dtypes(float).median() < 1).any()
    are_ids = beside_shares and is_whole(values.to_numpy(float)) and values.max() > 1
    if not (_NAMES.fullmatch(first) or counts_rows or are_ids):
        return [name for name in rest if _is_words(frame[name])][:1]
    return [first, *(name for name in rest[:1] if _is_text(frame[name]))]


def _is_words(values: pd.Series) -> bool:
    """Return whether most cells begin with a letter. `0.8 ± 0.1` is meant as a score, and must not be passed over."""
    known = values.dropna().astype(str)
    return bool(2 * known.str.match(r"[^\W\d]").sum() > len(known))


def _is_text(values: pd.Series) -> bool:
    """Return whether most cells are no numbers, whichever kind the reader gave the column."""
    known = values.dropna().astype(str).str.replace(",", ".")
    return bool(2 * pd.to_numeric(known, errors="coerce").isna().sum() > len(known))
