"""Decide what each column of text holds, and read it as that."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.assembly import Values, assemble, finite, is_free_text
from workbench.data.dataset import Dataset
from workbench.data.guessing.kinds.codes import CODE, gap_code_notices
from workbench.data.guessing.kinds.labels import doubtful_labels, merge_notice, respellings
from workbench.data.guessing.kinds.quantities import are_measurements, mark_notices, nearly_numeric_notices
from workbench.data.guessing.template import ID_ROLES, Template, keep_units
from workbench.data.notices import Fix, Notice, Severity, note
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Schema
from workbench.data.threads import map_ahead
from workbench.data.values.conversion import (
    encode,
    is_whole,
    nominal,
    rows_of_each,
    sorted_labels,
    spread,
    strings,
)
from workbench.data.values.dates import (
    ANY_DATE,
    dates_from_numbers,
    numbers_as_dates,
    prove_order,
    read_dates,
)
from workbench.data.values.measurements import Measurements, in_one_unit, read_measurements
from workbench.data.values.numerals import matches, read_numbers
from workbench.data.values.spelling import GAPS, NO_NUMBER, REMARK, tidied
from workbench.data.values.units import unit_in_name
from workbench.errors import Refusal
from workbench.wording import count

_GAPS = pa.array(sorted(GAPS))
_NOTHING = pa.scalar(None, pa.string())
_TO_FLOAT = pc.CastOptions(pa.float64())
_ONE = pa.scalar(1, pa.int32())
_PROBE = 200
_ROWS_WORTH_THREADS = 20_000
_MOST_EXAMPLES = 3
_NEARBY = np.timedelta64(25 * 365, "D")

Scanned = np.ndarray | tuple[np.ndarray, pa.Array]
"""Numbers, or else the codes and distinct texts of `encode`."""


@dataclass(frozen=True)
class _Texts:
    """A column as its distinct texts."""

    name: str
    codes: np.ndarray
    """Each row's position in `texts`."""
    texts: pa.Array
    rows: np.ndarray
    """The number of rows that hold each text."""
    known: Column | None
    """The column as a training table had it."""


def read_cells(
    name: str,
    titles: Sequence[str],
    columns: list[pa.ChunkedArray],
    *,
    asked: ReadOptions,
    like: Schema | None,
    place: Callable[[int], str],
) -> tuple[Dataset, ReadOptions]:
    """Return columns of text as a typed table, and the choices made. `place` says where a row came from."""
    template = like if isinstance(like, Template) else Template(like.columns if like else ())
    known = [template.find(title) for title in titles]
    reader = _Reader(columns, known, asked, template, place)
    is_long = bool(columns) and len(columns[0]) > _ROWS_WORTH_THREADS
    map_columns = map_ahead if is_long else map
    texts = ((columns.pop(0), column) for column in known)  # each text is freed as soon as it is read
    scanned = map_columns(lambda pair: reader.scan(*pair), texts)
    values = {
        title: reader.read(title, cells, column)
        for title, cells, column in zip(titles, scanned, known, strict=True)
    }
    dataset = assemble(name, values, reader.notices)
    keep_units(dataset, reader.units)
    decimal = reader.decimal or reader.assumed_decimal
    return dataset, replace(asked, decimal=decimal, day_first=reader.used_day_first)


class _Reader:
    """Reads the columns of one table, which share a decimal mark and an order of day and month.

    Each of the two is what the user asked for, or else what a column's values prove, or else what the first rows
    of the whole table prove, or else what the training table had.
    """

    def __init__(
        self,
        columns: list[pa.ChunkedArray],
        known: list[Column | None],
        asked: ReadOptions,
        template: Template,
        place: Callable[[int], str],
    ) -> None:
        self.asked = asked
        self.template = template
        self.place = place
        self.notices: list[Notice] = []
        self.units: dict[str, str] = {}
        self.assumed_decimal = "."

        sample = _sample(columns, known)
        proven_decimal = read_measurements(sample, np.ones(len(sample), int)).decimal
        self.decimal = asked.decimal or proven_decimal or template.decimal
        self.is_decimal_certain = bool(asked.decimal or proven_decimal)
        orders = (asked.day_first, prove_order(sample), template.day_first)
        self.day_first = next((order for order in orders if order is not None), None)
        self.used_day_first = self.day_first

    def scan(self, cells: pa.ChunkedArray, known: Column | None) -> Scanned:
        """Do all the work that each row needs. It changes nothing, so threads can share out the columns."""
        if known is None or known.kind is Kind.NUMERIC:
            numbers = self._plain_numbers(cells)
            if numbers is not None and (known or not _may_hold_codes(cells, numbers)):
                return numbers
        return encode(cells)

    def read(self, name: str, scanned: Scanned, known: Column | None) -> Values:
        """Return a scanned column's values: as the `known` column's kind, or else as the first kind that fits."""
        if isinstance(scanned, np.ndarray):
            numbers = finite(name, scanned, self.notices)
            return numbers if known else self._guessed_numbers(name, numbers)

        codes, texts = scanned
        texts = tidied(texts, keep=known.labels if known else ())
        column = _Texts(name, codes, texts, rows_of_each(codes, texts), known)
        kind = known.kind if known else None
        if known and known.role in ID_ROLES and kind is Kind.NUMERIC and _has_letters(texts):
            kind = Kind.STRING  # another hospital numbers its patients in its own way
        if kind in (None, Kind.DATE) and (dates := self._dates(column)) is not None:
            return dates
        if kind in (None, Kind.NUMERIC) and (measured := self._numbers(column)) is not None:
            return measured if known else self._guessed_numbers(name, measured)
        if kind is Kind.STRING or (kind is None and is_free_text((column.rows > 0).sum(), column.rows.sum())):
            return strings(codes, texts)
        return self._labels(column)

    def _plain_numbers(self, cells: pa.ChunkedArray) -> np.ndarray | None:
        """Return a column of nothing but bare numbers and gaps, the quick way; `None` for any other."""
        point_is_suspect = self.decimal == "," or (self.asked.separator == ";" and not self.decimal)
        if point_is_suspect and pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        if self.decimal == ",":
            cells = pc.replace_substring(cells, ",", ".")
        return _cast(cells)

    def _guessed_numbers(self, name: str, numbers: np.ndarray) -> np.ndarray:
        """Return the numbers, or the dates that they stand for."""
        dates = dates_from_numbers(name, numbers)
        if dates is None:
            self.notices += gap_code_notices(name, numbers)
            return numbers
        self.notices.append(note(f"The numbers in '{name}' were read as dates."))
        return dates

    def _numbers(self, column: _Texts) -> np.ndarray | None:
        """Return the column as numbers, if that is what it holds or must hold."""
        name = column.name
        texts = column.texts
        rows = column.rows
        if column.known is None and not _may_be_numbers(texts, rows):
            return None
        # Semicolons separate values where commas mark decimals.
        comma_is_likely = self.asked.separator == ";" and bool(matches(texts, r".*\d,\d.*").any())
        default = self.decimal or ("," if comma_is_likely else ".")
        trained_unit = self.template.units.get(column.known.name, "") if column.known else ""
        written = read_measurements(
            texts, rows, default, strict=self.asked.decimal is not None, unit=trained_unit
        )
        if column.known is None and not are_measurements(name, texts, rows, written):
            self.notices += nearly_numeric_notices(name, texts, rows, written)
            return None
        wanted_unit = (trained_unit or unit_in_name(name)) if column.known else ""
        read = in_one_unit(written, rows, name, wanted_unit)
        if read.unit:
            self.units[name] = read.unit
        is_guess = not self.decimal or (comma_is_likely and default == "." and not self.is_decimal_certain)
        self._report_decimal(name, written, default, is_guess=bool(is_guess))
        self.notices += mark_notices(name, texts, rows, written, read)
        if column.known and read.unit not in (wanted_unit, "%"):
            text = (
                f"'{name}' is in '{read.unit}', and the training table names no unit. Check that they agree."
            )
            shareable = f"'{name}' has a unit that the training table does not name."
            self.notices.append(Notice(text, shareable, severity=Severity.DOUBT))
        self._report_misfits(column, (rows > 0) & ~written.is_number, "number")
        return spread(column.codes, read.values)

    def _dates(self, column: _Texts) -> np.ndarray | None:
        """Return the column as dates, if that is what it holds or must hold."""
        name = column.name
        texts = column.texts
        rows = column.rows
        if column.known is None and not matches(_probe(texts), ANY_DATE).any():
            return None
        dates = read_dates(
            texts,
            self.day_first is not False,
            strict=self.asked.day_first is not None,
            near_year=self.template.years.get(column.known.name) if column.known else None,
        )
        values = dates.values.copy()
        is_written = ~np.isnat(values)
        values[~is_written] = numbers_as_dates(read_numbers(texts.filter(~is_written)).values)
        is_day_number = ~is_written & ~np.isnat(values)
        if column.known is None:
            stated = rows * ~matches(texts, NO_NUMBER)
            if not is_written.any() or stated[~np.isnat(values)].sum() < 0.8 * stated.sum():
                return None
            if is_day_number.any() and not _lie_near(values[is_day_number], values[is_written]):
                return None

        if dates.doubtful and self.day_first is None:
            self.notices.append(_date_order_notice(name, dates.doubtful))
        if dates.day_first is not None:
            self.used_day_first = dates.day_first
        if is_day_number.any():
            cells = count(rows[is_day_number].sum(), "cell")
            self.notices.append(note(f"In '{name}', the number in {cells} was read as a date."))
        if dates.has_short_years and column.known is None:
            self._report_century(name, values[is_written])
        self._report_misfits(column, (rows > 0) & np.isnat(values), "date")
        return spread(column.codes, values)

    def _labels(self, column: _Texts) -> pd.Categorical:
        """Return the column as labels. Unless it is known, spellings of one label are merged."""
        texts = column.texts.to_pylist()
        counts: Counter[str] = Counter()
        for text, rows in zip(texts, column.rows.tolist(), strict=True):
            if text is not None:
                counts[text] += rows
        merged = {}
        if column.known is None:
            merged = respellings(counts)
            if merged:
                self.notices.append(merge_notice(column.name, merged, counts))
            for label, commonest in merged.items():
                counts[commonest] += counts.pop(label)
            self.notices += doubtful_labels(column.name, counts)
        return nominal(
            column.codes, [text and merged.get(text, text) for text in texts], sorted_labels(counts)
        )

    def _report_century(self, name: str, dates: np.ndarray) -> None:
        """Say how years of two digits were read, unless all are of this century, as anyone would expect."""
        first, last = (date.astype("M8[Y]") for date in (dates.min(), dates.max()))
        if first < np.datetime64("2000"):
            text = f"In '{name}', years of two digits were given the century that keeps the dates together"
            self.notices.append(Notice(f"{text}: {first} to {last}.", f"{text}."))

    def _report_decimal(self, name: str, numbers: Measurements, default: str, *, is_guess: bool) -> None:
        if numbers.doubtful and is_guess:
            self.notices.append(_decimal_mark_notice(name, numbers.doubtful, taken=default))
        elif numbers.decimal and self.decimal not in (None, numbers.decimal):
            self.notices.append(
                note(f"Unlike other columns, '{name}' has '{numbers.decimal}' as its decimal mark.")
            )
        if numbers.doubtful or numbers.decimal:
            self.assumed_decimal = numbers.decimal or default

    def _report_misfits(self, column: _Texts, is_misfit: np.ndarray, noun: str) -> None:
        """Add a notice of the texts that are no `noun`, or refuse a column that is mostly words."""
        if not is_misfit.any():
            return
        name = column.name
        texts = column.texts
        misfits = np.flatnonzero(np.append(is_misfit, False)[column.codes])  # the last entry is for a gap
        examples = ", ".join(
            f"'{texts[column.codes[row]]}' on {self.place(row)}" for row in misfits[:_MOST_EXAMPLES]
        )
        # One word may be a remark. Where most cells are words, it is the wrong column.
        word_rows = column.rows[is_misfit & ~matches(texts, f"{NO_NUMBER}|{REMARK}")].sum()
        if noun == "number" and word_rows > max(1, column.rows.sum() / 2):
            raise Refusal(f"'{name}' must hold numbers, but has {examples}.")
        finding = f"In '{name}', {count(len(misfits), 'cell')} with no {noun} became missing"
        if len(misfits) > _MOST_EXAMPLES:
            examples += " and others"
        self.notices.append(Notice(f"{finding}: {examples}.", f"{finding}."))


def _date_order_notice(name: str, example: str) -> Notice:
    return Notice(
        f"Dates in '{name}', such as {example}, could have the day or the month first. They "
        "were read day first; for the other way, use --month-first or Reading options.",
        f"Dates in '{name}' could have the day or the month first. They were read day first.",
        fixes=(Fix("Read month first", reading=ReadOptions(day_first=False)),),
        severity=Severity.DOUBT,
    )


def _decimal_mark_notice(name: str, example: str, taken: str) -> Notice:
    other = "," if taken == "." else "."
    finding = f"could separate decimals or thousands. The decimal mark was taken to be '{taken}'"
    return Notice(
        f"In '{name}', the mark in {example} {finding}; to change it, use --decimal or Reading options.",
        f"In '{name}', the mark in the numbers {finding}.",
        fixes=(Fix(f"Use '{other}' for decimals", reading=ReadOptions(decimal=other)),),
        severity=Severity.DOUBT,
    )


def _sample(columns: list[pa.ChunkedArray], known: list[Column | None]) -> pa.Array:
    """Return the distinct texts of the first rows, without those of columns that are known to hold labels."""
    chunks = [
        chunk
        for cells, column in zip(columns[:_PROBE], known, strict=False)
        if column is None or column.kind in (Kind.NUMERIC, Kind.DATE)
        for chunk in cells[:_PROBE].chunks
    ]
    return pa.chunked_array(chunks, pa.string()).unique()


def _probe(texts: pa.Array) -> pa.Array:
    """Return a few of the texts, evenly spread. They spare a long column most of the work."""
    return texts[:: 1 + len(texts) // (5 * _PROBE)]


def _may_be_numbers(texts: pa.Array, rows: np.ndarray) -> bool:
    probe = _probe(texts)
    if len(probe) == len(texts):
        return not rows.any() or bool(matches(texts, r"[^a-z]*\d.*").any())
    return bool(read_measurements(probe, np.ones(len(probe), int)).is_number.mean() > 0.2)


def _has_letters(texts: pa.Array) -> bool:
    return bool(matches(texts, r".*[a-z].*").any())


def _lie_near(day_numbers: np.ndarray, written: np.ndarray) -> bool:
    """Return whether numbers, taken as dates, belong with the written dates of their column."""
    middle = np.sort(day_numbers)[len(day_numbers) // 2]
    return bool(written.min() - _NEARBY < middle < written.max() + _NEARBY)


def _cast(cells: pa.ChunkedArray) -> np.ndarray | None:
    """Return the cells as numbers, or `None` if any is neither a number nor a gap."""
    numbers = np.empty(len(cells))
    start = 0
    has_gap_words = False
    for chunk in cells.chunks:  # one at a time, as a cast is slow to fail
        part = None if has_gap_words else _cast_chunk(chunk)
        if part is None:
            has_gap_words = True
            part = _cast_chunk(pc.if_else(pc.is_in(chunk, _GAPS), _NOTHING, chunk))
            if part is None:
                return None
        numbers[start : start + len(part)] = part
        start += len(part)
    return numbers


def _cast_chunk(chunk: pa.Array) -> np.ndarray | None:
    try:
        return pc.call_function("cast", [chunk], _TO_FLOAT).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _may_hold_codes(cells: pa.ChunkedArray, numbers: np.ndarray) -> bool:
    """Return whether some whole number has a leading zero, or more digits than a float keeps."""
    if not is_whole(numbers):
        return False
    lengths = pc.binary_length(cells)
    longest = pc.max(lengths).as_py() or 0
    if 1 < longest < 16:
        cells = cells.filter(pc.and_(pc.starts_with(cells, "0"), pc.greater(lengths, _ONE)))
    return longest > 1 and len(cells) > 0 and bool(matches(cells.unique(), CODE).any())
