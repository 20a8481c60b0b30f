"""The rows below the patients, and among the last of them: statistics, keys to the codes, and notes.

A patient's row may be nearly empty, or follow an empty row, so neither is ever reason enough to leave a row out.
"""

import re
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.reading.layout.header import filled
from workbench.data.reading.layout.resemblance import UsualRows, is_note, is_title_of_notes
from workbench.data.reading.layout.summaries import Agreement, Summaries
from workbench.data.reading.text_grid import Row, TextGrid
from workbench.data.values.numerals import matches
from workbench.data.values.spelling import NO_NUMBER, REMARK
from workbench.data.values.words import vocabulary

# Other labels, such as Max or N, may be a patient's. Their rows are told by their values.
_SUMMARY_WORDS = vocabulary("""
    total totals totale subtotal sum summe somme suma gesamt
    mean average median sd mittelwert moyenne""")
_SUMMARY_LABEL = re.compile(rf"((grand|sub) ?)?({'|'.join(_SUMMARY_WORDS)})\W*(\(.*\))?", re.IGNORECASE)
_SUMMARY_SPELLINGS = pa.array(
    [spelling for word in _SUMMARY_WORDS for spelling in (word, word.title(), word.upper())]
)
_LONGEST_SUMMARY = 15
_CAPTION = r"\pL{3,}([ :].*)?"


class Footer(StrEnum):
    SUMMARY = "summing up the other rows"
    NOTE = "a note or a key"


def find_footers(body: TextGrid, last_rows: list[Row], usual: UsualRows) -> dict[int, Footer]:
    """The rows of `body` that are no patients, by position. `last_rows` are those that it ends with."""
    return _Search(body, last_rows, usual).run()


class _Search:
    """Goes down the last rows. It takes good evidence to begin a block of footers, and less to continue it."""

    def __init__(self, body: TextGrid, last_rows: list[Row], usual: UsualRows) -> None:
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
        # These begin no block, as patients may follow the heading of a section.
        captions = dict.fromkeys(self._captions(), Footer.NOTE)
        return dict(sorted((captions | self.footers).items()))

    def _captions(self) -> list[int]:
        """Rows anywhere that have a word in a first column of numbers or codes, and little else: `Ward B`, `END`."""
        first = self.usual.first_column
        column = self.usual.columns[first]
        if not (column.holds_figures or column.holds_codes) or self.usual.fill < 3:
            return []
        # A caption may have a value, as in `Patients | 48`, where a patient has many more.
        most_cells = 2 if self.usual.fill > 3 else 1
        is_short = ~self.body.filled(first + most_cells)
        if not is_short.any():
            return []
        cells = self.body.columns[first].filter(pa.array(is_short)).combine_chunks()
        is_word = matches(cells, _CAPTION) & ~matches(cells, f"{NO_NUMBER}|{REMARK}")
        captions = []
        for at in np.flatnonzero(is_short)[is_word].tolist():
            (row,) = self.body.rows(at, at + 1)
            found = self.usual.compare(row)
            if row[first] in found.words and not found.familiar:
                captions.append(at)
        return captions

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
        if is_sparse and self._is_under_title(at):
            return Footer.NOTE
        if found.is_surely_patient:
            return None
        if not found.fits:
            return Footer.NOTE
        if found.misfits and (after_summary or is_sparse or self._is_like_key(at)):
            return self.footers[at - 1]
        if after_summary and self._agreement(at, stop=at).is_mostly_matching:
            return Footer.SUMMARY
        return None

    def _is_under_title(self, at: int) -> bool:
        """Whether the unbroken block of footers above a row has a title such as Key."""
        while at - 1 in self.footers and at - 1 in self.rows and not self.body.follows_gap(at):
            at -= 1
            if is_title_of_notes(filled(self.rows[at])[0]):
                return True
        return False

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
        if found.familiar and len(filled(self.rows[at])) >= self.usual.fill:
            return False  # in a narrow table, a patient with a rare label
        return len(found.misfits) >= max(found.fits, 1)

    def _has_label(self, at: int) -> bool:
        """Whether a row begins with a word that does not belong in its column, ahead of all the numbers."""
        label = filled(self.rows[at])[0]
        position = self.rows[at].index(label)
        is_ahead = not any(column.holds_figures for column in self.usual.columns[:position])
        return is_ahead and label in self.found[at].misfits

    def _stands_out(self, at: int) -> bool:
        """Whether anything about a row sets it apart from the patients."""
        if self._has_label(at) or self.body.follows_gap(at) or at - 1 in self.footers:
            return True
        row = self.rows[at]
        first = self.usual.first_column
        lacks_name = row[first] is None and not self.usual.columns[first].holds_figures
        if lacks_name or self.usual.has_landmarks:
            return True
        columns = zip(row, self.usual.columns, strict=True)
        return sum(column.is_longest(cell) for cell, column in columns if cell and column.holds_figures) >= 2

    def _begins_statistics(self, at: int) -> bool:
        found = self.found[at]
        has_label = self._has_label(at)
        # Each comparison takes a pass over the table, so they are kept to the rows that call for one.
        is_near_end = at >= len(self.body) - _LONGEST_SUMMARY
        if not found.figures or not (is_near_end or has_label or self.body.follows_gap(at)):
            return False
        stands_out = self._stands_out(at)
        if not (stands_out or found.free) or self._is_followed_by_patient(at):
            return False

        agreement = self._agreement(at, stop=at)
        is_one_statistic = agreement.statistic is not None
        if is_one_statistic and (has_label or agreement.measurements > 1) and at + 1 in self.rows:
            # One patient may have every least value, but is not followed by one with every greatest.
            following = self._agreement(at + 1, stop=at)
            if following.statistic not in (None, agreement.statistic) and following.tried >= agreement.tried:
                return True
        if not stands_out or not agreement.is_mostly_matching:
            return False
        # A label among numbers counts for as much as a number that no patient has.
        signs = agreement.telling + has_label
        if is_one_statistic or agreement.tried == 1:
            return signs >= 2 or agreement.measurements > 2
        return signs >= (3 if has_label else 4)

    def _is_followed_by_patient(self, at: int) -> bool:
        """Whether a patient comes next. After statistics come more of them, notes, an empty row or nothing."""
        following = self.found.get(at + 1)
        if following is None or self.body.follows_gap(at + 1):
            return False
        if not following.fits or self._has_label(at + 1):
            return False
        return bool(following.familiar) or not self._agreement(at + 1, stop=at).is_mostly_matching

    def _agreement(self, at: int, stop: int) -> Agreement:
        """How a row agrees with the statistics of the patients above the row `stop`."""
        is_patient = np.arange(len(self.body)) < stop
        is_patient[list(self.footers)] = False
        return self.summaries.agreement(self.rows[at], is_patient)
