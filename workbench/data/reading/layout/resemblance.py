"""How far a row resembles the patients' rows of its table, judged by its values."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from workbench.data.reading.layout.header import (
    MOST_DISTINCT_LABELS,
    are_mostly_figures,
    filled,
    is_figure,
    says_something,
)
from workbench.data.reading.text_grid import Row

_MOST_WORDS_IN_NAME = 5
_CODE = re.compile(r"(?=.*\d)[^\s=:{]+( [^\s=:]+)?")  # P001, 72 kg, 120/80
_MARKED_NUMBER = re.compile(r"[<>]?[\d.,]+ ?[^\W\d]{0,4}[*+!]*")  # 5.4 H, 90+
_TITLE_OF_NOTES = re.compile(
    r"keys?|legende?|légende|leyenda|legenda|notes?|codes|coding|summary", re.IGNORECASE
)


@dataclass
class Resemblance:
    """A row's cells, sorted by how each compares with the rest of its column."""

    figures: list[str] = field(default_factory=list)
    """Numbers, dates and codes, in columns of such."""
    familiar: list[str] = field(default_factory=list)
    """Labels that other rows have too."""
    words: list[str] = field(default_factory=list)
    """Words among figures, and figures or notes among names."""
    strange: list[str] = field(default_factory=list)
    """Labels that no other row has."""
    free: list[str] = field(default_factory=list)
    """Cells of columns that may hold anything, such as names."""
    has_identifier: bool = False
    """Whether it begins with a number or code of its own, as the other rows do."""

    @property
    def fits(self) -> int:
        """The number of cells that are like the rest of their column."""
        return len(self.figures) + len(self.familiar)

    @property
    def misfits(self) -> list[str]:
        return self.words + self.strange

    @property
    def is_nearly_all_words(self) -> bool:
        """Whether the odd cell that fits may be chance: a unit may be 1, and a description may be a label."""
        return len(set(self.misfits)) >= 3 * self.fits and not self.has_identifier

    @property
    def is_surely_patient(self) -> bool:
        return self.has_identifier or (bool(self.familiar) and self.fits > len(self.misfits))


class UsualRows:
    """What the patients' rows look like, from a sample of rows that may hold some others too."""

    def __init__(self, rows: list[Row]) -> None:
        fills = sorted(len(filled(row)) for row in rows)
        upper_quartile = fills[3 * len(fills) // 4]
        well_filled = [row for row in rows if len(filled(row)) > upper_quartile / 2]
        self.size = len(well_filled)
        self.fill = median(len(filled(row)) for row in well_filled)
        self.columns = [UsualCells(filled(list(cells))) for cells in zip(*well_filled, strict=True)]
        self.first_column = next(position for position, column in enumerate(self.columns) if column.cells)
        self._first_cells = Counter(row[self.first_column] for row in rows)

    @cached_property
    def has_landmarks(self) -> bool:
        """Whether a patient usually has an identifier or a label, which a row of statistics lacks."""
        has_labels = any(column.holds_labels for column in self.columns)
        return has_labels or self.columns[self.first_column].holds_identifiers

    def compare(self, row: Row) -> Resemblance:
        resemblance = Resemblance(has_identifier=self._is_identifier(row[self.first_column]))
        for cell, column in zip(row, self.columns, strict=True):
            if cell is not None:
                column.sort_into(resemblance, cell)
        return resemblance

    def _is_identifier(self, cell: str | None) -> bool:
        column = self.columns[self.first_column]
        if cell is None or self._first_cells[cell] > 1 or not column.holds_identifiers:
            return False
        is_of_the_kind = cell.isdecimal() if column.holds_figures else bool(_CODE.fullmatch(cell))
        return is_of_the_kind and abs(len(cell) - median(map(len, column.cells))) <= 1


class UsualCells:
    """What the cells of one column look like."""

    def __init__(self, cells: list[str]) -> None:
        self.cells = cells
        self._times = Counter(map(str.casefold, cells))
        stated = list(filter(says_something, cells))
        self.holds_figures = are_mostly_figures(stated)
        self.holds_labels = not self.holds_figures and len(self._times) < MOST_DISTINCT_LABELS * len(cells)
        self.holds_codes = False
        if not self.holds_figures and not self.holds_labels:
            self.holds_codes = sum(bool(_CODE.fullmatch(cell)) for cell in stated) > len(stated) / 2

    @cached_property
    def holds_identifiers(self) -> bool:
        is_numbered = 2 * sum(map(str.isdecimal, self.cells)) > len(self.cells)
        return (self.holds_codes or is_numbered) and len(self._times) >= 0.85 * len(self.cells)

    @cached_property
    def _has_many_rare_labels(self) -> bool:
        return sum(times == 1 for times in self._times.values()) > 5 + 0.1 * len(self.cells)

    def is_longest(self, cell: str) -> bool:
        """Return whether no other cell is as long, as happens to a total and to an unrounded mean."""
        as_long = [other for other in self.cells if len(other) >= len(cell)]
        return as_long in ([], [cell])

    def sort_into(self, resemblance: Resemblance, cell: str) -> None:
        """Add the cell to the list of `resemblance` that it belongs in. A gap belongs in none."""
        if self.holds_labels and self._times[cell.casefold()] > 1:
            resemblance.familiar.append(cell)
        elif not says_something(cell):
            return
        elif self.holds_figures:
            if is_figure(cell):
                resemblance.figures.append(cell)
            elif not _MARKED_NUMBER.fullmatch(cell):
                resemblance.words.append(cell)
        elif self.holds_codes:
            if _CODE.fullmatch(cell):
                resemblance.figures.append(cell)
            else:
                resemblance.words.append(cell)
        elif self.holds_labels and not self._has_many_rare_labels:
            resemblance.strange.append(cell)
        elif self._is_odd_among_names(cell):
            resemblance.words.append(cell)
        else:
            resemblance.free.append(cell)

    def _is_odd_among_names(self, cell: str) -> bool:
        if not self.cells:
            return True
        return self._holds_names and (is_figure(cell) or is_note(cell, most_words=_MOST_WORDS_IN_NAME))

    @cached_property
    def _holds_names(self) -> bool:
        """Whether the cells are short and plain, unlike remarks."""
        plain = sum(not is_figure(cell) and not is_note(cell, most_words=3) for cell in self.cells)
        return plain >= max(5, 0.7 * len(self.cells))


def is_note(cell: str, most_words: float = 2) -> bool:
    """Return whether a cell reads as a note, a line of a key, or the title of such."""
    if is_figure(cell):
        return False
    has_marks = ":" in cell or "=" in cell or cell[0] in "*#`(†‡※©\x1a"
    return has_marks or len(cell.split()) > most_words or is_title_of_notes(cell)


def is_title_of_notes(cell: str) -> bool:
    return bool(_TITLE_OF_NOTES.fullmatch(cell.removesuffix(":")))
