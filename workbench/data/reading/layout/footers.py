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
from workbench.data.reading.layout.summaries import StatisticMatches, Summaries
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
    """Return the rows of `body` that are no patients, by position. It ends with the `last_rows`."""
    return _FooterSearch(body, last_rows, usual).run()


class _FooterSearch:
    """A walk down the last rows. It takes good evidence to begin a block of footers, and less to continue it."""

    def __init__(self, body: TextGrid, last_rows: list[Row], usual: UsualRows) -> None:
        self.body = body
        self.usual = usual
        self.cells = dict(enumerate(last_rows, len(body) - len(last_rows)))
        self.resemblances = {row: usual.compare(cells) for row, cells in self.cells.items()}
        numeric_columns = [position for position, column in enumerate(usual.columns) if column.holds_figures]
        self.summaries = Summaries(body, numeric_columns)
        self.footers = dict.fromkeys(self._subtotals(), Footer.SUMMARY)

    def run(self) -> dict[int, Footer]:
        for row in self.cells:
            footer = None
            if self._follows_footer(row):
                footer = self._continued(row)
            footer = footer or self._begun(row)
            if footer:
                self.footers[row] = footer
        # These begin no block, as patients may follow the heading of a section.
        captions = dict.fromkeys(self._captions(), Footer.NOTE)
        return dict(sorted((captions | self.footers).items()))

    def _follows_footer(self, row: int) -> bool:
        return row - 1 in self.footers and row - 1 in self.cells

    def _captions(self) -> list[int]:
        """Return the rows anywhere with a word in a first column of numbers or codes, and little else: `Ward B`."""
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
        for row in np.flatnonzero(is_short)[is_word].tolist():
            (caption,) = self.body.rows(row, row + 1)
            resemblance = self.usual.compare(caption)
            if caption[first] in resemblance.words and not resemblance.familiar:
                captions.append(row)
        return captions

    def _subtotals(self) -> list[int]:
        """Return the rows anywhere that have a word such as Mean in a first column of numbers or codes."""
        column = self.usual.columns[self.usual.first_column]
        if not (column.holds_figures or column.holds_codes):
            return []
        is_labelled = pc.is_in(self.body.columns[self.usual.first_column], _SUMMARY_SPELLINGS)
        return np.flatnonzero(is_labelled.to_numpy()).tolist()

    def _begun(self, row: int) -> Footer | None:
        """Return the kind of footer that a row is on its own evidence, if any."""
        if self._has_summary_label(row):
            return Footer.SUMMARY
        if self.resemblances[row].is_surely_patient:
            return None
        if self._begins_notes(row):
            return Footer.NOTE
        return Footer.SUMMARY if self._begins_statistics(row) else None

    def _continued(self, row: int) -> Footer | None:
        """Return the kind of footer that a row is, if any, given that the row above it is one."""
        resemblance = self.resemblances[row]
        after_summary = self.footers[row - 1] is Footer.SUMMARY
        is_sparse = len(filled(self.cells[row])) < self.usual.fill
        has_same_gaps = _gaps(self.cells[row]) == _gaps(self.cells[row - 1])
        if after_summary and is_sparse and has_same_gaps and not resemblance.familiar:
            return Footer.SUMMARY
        if is_sparse and self._is_under_title(row):
            return Footer.NOTE
        if resemblance.is_surely_patient:
            return None
        if not resemblance.fits:
            return Footer.NOTE
        if resemblance.misfits and (after_summary or is_sparse or self._is_like_key(row)):
            return self.footers[row - 1]
        if after_summary and self._agreement(row, stop=row).is_mostly_matching:
            return Footer.SUMMARY
        return None

    def _is_under_title(self, row: int) -> bool:
        """Return whether the unbroken block of footers above a row has a title such as Key."""
        while self._follows_footer(row) and not self.body.follows_gap(row):
            row -= 1
            if is_title_of_notes(filled(self.cells[row])[0]):
                return True
        return False

    def _has_summary_label(self, row: int) -> bool:
        cells = self.cells[row]
        label = filled(cells)[0]
        if not _SUMMARY_LABEL.fullmatch(label):
            return False
        position = cells.index(label)
        column = self.usual.columns[position]
        if column.holds_figures or column.holds_codes:
            return True
        # It may be a label like any other, as in "total" and "partial".
        return (
            not self.resemblances[row].familiar
            and pc.index(self.body.columns[position][:row], label).as_py() < 0
        )

    def _begins_notes(self, row: int) -> bool:
        resemblance = self.resemblances[row]
        if self.usual.fill < 2:
            return False
        is_set_apart = self.body.follows_gap(row)
        if resemblance.misfits and not resemblance.fits and not resemblance.free:
            return is_set_apart or any(map(is_note, resemblance.misfits)) or self._is_like_key(row + 1)
        if not resemblance.fits and sum(map(is_note, set(resemblance.words))) > 1:
            return True
        if not resemblance.misfits and not resemblance.fits:
            return is_set_apart and self._is_like_key(row + 1)  # a title in a column of names
        if not self._is_like_key(row) or not self._is_like_key(row + 1):
            return False
        # Two patients may have the same remark, but two lines of a key have not.
        if resemblance.misfits == self.resemblances[row + 1].misfits:
            return False
        return is_set_apart or (
            not resemblance.free and all(map(self._is_like_key, range(row, len(self.body))))
        )

    def _is_like_key(self, row: int) -> bool:
        """Return whether a row is at least as much words as values, as in `1 | fit`."""
        resemblance = self.resemblances.get(row)
        if resemblance is None or resemblance.is_surely_patient:
            return False
        if resemblance.familiar and len(filled(self.cells[row])) >= self.usual.fill:
            return False  # in a narrow table, a patient with a rare label
        return len(resemblance.misfits) >= max(resemblance.fits, 1)

    def _has_label(self, row: int) -> bool:
        """Return whether a row begins with a word that does not belong in its column, ahead of all numbers."""
        label = filled(self.cells[row])[0]
        position = self.cells[row].index(label)
        is_ahead = not any(column.holds_figures for column in self.usual.columns[:position])
        return is_ahead and label in self.resemblances[row].misfits

    def _stands_out(self, row: int) -> bool:
        """Return whether anything about a row sets it apart from the patients."""
        if self._has_label(row) or self.body.follows_gap(row) or row - 1 in self.footers:
            return True
        cells = self.cells[row]
        first = self.usual.first_column
        lacks_name = cells[first] is None and not self.usual.columns[first].holds_figures
        if lacks_name or self.usual.has_landmarks:
            return True
        columns = zip(cells, self.usual.columns, strict=True)
        return sum(column.is_longest(cell) for cell, column in columns if cell and column.holds_figures) >= 2

    def _begins_statistics(self, row: int) -> bool:
        resemblance = self.resemblances[row]
        has_label = self._has_label(row)
        # Each comparison takes a pass over the table, so they are kept to the rows that call for one.
        is_near_end = row >= len(self.body) - _LONGEST_SUMMARY
        if not resemblance.figures or not (is_near_end or has_label or self.body.follows_gap(row)):
            return False
        stands_out = self._stands_out(row)
        if not (stands_out or resemblance.free) or self._is_followed_by_patient(row):
            return False

        agreement = self._agreement(row, stop=row)
        is_one_statistic = agreement.statistic is not None
        if is_one_statistic and (has_label or agreement.measurements > 1) and row + 1 in self.cells:
            # One patient may have every least value, but is not followed by one with every greatest.
            following = self._agreement(row + 1, stop=row)
            if following.statistic not in (None, agreement.statistic) and following.tried >= agreement.tried:
                return True
        if not stands_out or not agreement.is_mostly_matching:
            return False
        # A label among numbers counts for as much as a number that no patient has.
        signs = agreement.telling + 1 if has_label else agreement.telling
        if is_one_statistic or agreement.tried == 1:
            return signs >= 2 or agreement.measurements > 2
        return signs >= (3 if has_label else 4)

    def _is_followed_by_patient(self, row: int) -> bool:
        """Return whether a patient comes next. After statistics come more, notes, a gap or nothing."""
        following = self.resemblances.get(row + 1)
        if following is None or self.body.follows_gap(row + 1):
            return False
        if not following.fits or self._has_label(row + 1):
            return False
        return bool(following.familiar) or not self._agreement(row + 1, stop=row).is_mostly_matching

    def _agreement(self, row: int, stop: int) -> StatisticMatches:
        """Return how a row agrees with the statistics of the patients above the row `stop`."""
        is_patient = np.arange(len(self.body)) < stop
        is_patient[list(self.footers)] = False
        return self.summaries.agreement(self.cells[row], is_patient)


def _gaps(row: Row) -> list[bool]:
    return [cell is None for cell in row]
