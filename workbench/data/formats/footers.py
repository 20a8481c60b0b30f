"""The rows below the patients, and among the last of them: statistics, keys to the codes, and notes.

A patient's row may be nearly empty, or follow an empty row, so neither is ever reason enough to leave a row out.
"""

import re
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.formats.grid import Grid, Row
from workbench.data.formats.header import filled
from workbench.data.formats.resemblance import UsualRows, is_note
from workbench.data.formats.summaries import Agreement, Summaries
from workbench.data.words import vocabulary

# Other labels, such as Max or N, may be a patient's. Their rows are told by their values.
_SUMMARY_WORDS = vocabulary("""
    total totals totale subtotal sum summe somme suma gesamt
    mean average median sd mittelwert moyenne""")
_SUMMARY_LABEL = re.compile(rf"((grand|sub) ?)?({'|'.join(_SUMMARY_WORDS)})\W*(\(.*\))?", re.IGNORECASE)
_SUMMARY_SPELLINGS = pa.array(
    [spelling for word in _SUMMARY_WORDS for spelling in (word, word.title(), word.upper())]
)
_LONGEST_SUMMARY = 15


class Footer(StrEnum):
    SUMMARY = "a summary of the rows above"
    NOTE = "a note or a key"


def find_footers(body: Grid, last_rows: list[Row], usual: UsualRows) -> dict[int, Footer]:
    """The rows of `body` that are no patients, by position. `last_rows` are those that it ends with."""
    return _Search(body, last_rows, usual).run()


class _Search:
    """Goes down the last rows. It takes good evidence to begin a block of footers, and less to continue it."""

    def __init__(self, body: Grid, last_rows: list[Row], usual: UsualRows) -> None:
        self.body = body
        self.usual = usual
        self.rows = dict(enumerate(last_rows, len(body) - len(last_rows)))
        self.found = {at: usual.compare(row) for at, row in self.rows.items()}
        numeric_columns = [at for at, column in enumerate(usual.columns) if column.holds_figures]
        self.summaries = Summaries(body, numeric_columns)
        self.footers = dict.fromkeys(self._subtotals(), Footer.SUMMARY)

    def run(self) -> dict[int, Footer]:
        for at in self.rows:
            footer = self._continued(at) if at - 1 in self.footers and at - 1 in self.rows else None
            if footer := footer or self._begun(at):
                self.footers[at] = footer
        return dict(sorted(self.footers.items()))

    def _subtotals(self) -> list[int]:
        """Rows anywhere that have a word such as Mean in a first column of numbers or codes."""
        column = self.usual.columns[self.usual.first_column]
        if not (column.holds_figures or column.holds_codes):
            return []
        is_labelled = pc.is_in(self.body.columns[self.usual.first_column], _SUMMARY_SPELLINGS)
        return np.flatnonzero(is_labelled.to_numpy()).tolist()

    def _begun(self, at: int) -> Footer | None:
        if self._has_summary_label(at):
            return Footer.SUMMARY
        if self.found[at].is_surely_patient:
            return None
        if self._begins_notes(at):
            return Footer.NOTE
        return Footer.SUMMARY if self._begins_statistics(at) else None

    def _continued(self, at: int) -> Footer | None:
        found = self.found[at]
        after_summary = self.footers[at - 1] is Footer.SUMMARY
        is_sparse = len(filled(self.rows[at])) < self.usual.fill
        has_same_gaps = [cell is None for cell in self.rows[at]] == [
            cell is None for cell in self.rows[at - 1]
        ]
        if after_summary and is_sparse and has_same_gaps and not found.familiar:
            return Footer.SUMMARY
        if found.is_surely_patient:
            return None
        if not found.fits:
            return Footer.NOTE
        if found.misfits and (after_summary or is_sparse or self._is_like_key(at)):
            return self.footers[at - 1]
        if after_summary and self._agreement(at, stop=at).is_mostly_matching:
            return Footer.SUMMARY
        return None

    def _has_summary_label(self, at: int) -> bool:
        row = self.rows[at]
        label = filled(row)[0]
        if not _SUMMARY_LABEL.fullmatch(label):
            return False
        position = row.index(label)
        column = self.usual.columns[position]
        if column.holds_figures or column.holds_codes:
            return True
        # It may be a label like any other, as in "total" and "partial".
        return not self.found[at].familiar and pc.index(self.body.columns[position][:at], label).as_py() < 0

    def _begins_notes(self, at: int) -> bool:
        found = self.found[at]
        if self.usual.fill < 2:
            return False
        is_set_apart = self.body.follows_gap(at)
        if found.misfits and not found.fits and not found.free:
            return is_set_apart or any(map(is_note, found.misfits)) or self._is_like_key(at + 1)
        if not found.fits and sum(map(is_note, set(found.words))) > 1:
            return True
        if not found.misfits and not found.fits:
            return is_set_apart and self._is_like_key(at + 1)  # a title in a column of names
        if not self._is_like_key(at) or not self._is_like_key(at + 1):
            return False
        # Two patients may have the same remark, but two lines of a key have not.
        if found.misfits == self.found[at + 1].misfits:
            return False
        return is_set_apart or (not found.free and all(map(self._is_like_key, range(at, len(self.body)))))

    def _is_like_key(self, at: int) -> bool:
        """Whether a row is at least as much words as values, as in `1 | fit`."""
        found = self.found.get(at)
        if found is None or found.is_surely_patient:
            return False
        return len(found.misfits) >= max(found.fits, 1)

    def _stands_out(self, at: int) -> bool:
        """Whether anything about a row sets it apart from the patients."""
        row = self.rows[at]
        if self.found[at].misfits or self.body.follows_gap(at) or self.usual.has_landmarks:
            return True
        if (
            row[self.usual.first_column] is None
            and not self.usual.columns[self.usual.first_column].holds_figures
        ):
            return True
        columns = zip(row, self.usual.columns, strict=True)
        longest = sum(column.is_longest(cell) for cell, column in columns if cell and column.holds_figures)
        return longest >= 2

    def _begins_statistics(self, at: int) -> bool:
        found = self.found[at]
        following = self.found.get(at + 1)
        # Statistics end a table, or a group within it. A patient with gaps is followed by other patients.
        if following and following.is_surely_patient and not self.body.follows_gap(at + 1):
            return False
        # Each comparison takes a pass over the table, so they are kept to the rows that call for one.
        is_near_end = at >= len(self.body) - _LONGEST_SUMMARY
        if not found.figures or not (is_near_end or found.misfits or self.body.follows_gap(at)):
            return False
        stands_out = self._stands_out(at)
        if not stands_out and not found.free:
            return False
        agreement = self._agreement(at, stop=at)
        if agreement.statistic is not None and following:
            # One patient may have every least value, but is not followed by one with every greatest.
            next_statistic = self._agreement(at + 1, stop=at).statistic
            if next_statistic not in (None, agreement.statistic):
                return True
        if not stands_out or not agreement.is_mostly_matching:
            return False
        if agreement.tried == 1:
            return bool(found.misfits and agreement.telling)
        if agreement.statistic is not None and agreement.measurements > 1:
            return True
        return agreement.telling >= (1 if found.misfits and agreement.statistic is not None else 2)

    def _agreement(self, at: int, stop: int) -> Agreement:
        """How a row agrees with the statistics of the patients above the row `stop`."""
        is_patient = np.arange(len(self.body)) < stop
        is_patient[list(self.footers)] = False
        return self.summaries.agreement(self.rows[at], is_patient)
