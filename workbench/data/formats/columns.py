"""Decide what each column of text holds, and read it as that."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.cells import encode, is_whole, nominal, sorted_labels, spread, strings
from workbench.data.dataset import Dataset
from workbench.data.dates import ANY_DATE, dates_from_numbers, read_dates
from workbench.data.formats.frames import Values, assemble, finite, is_free_text
from workbench.data.formats.layout import Table
from workbench.data.formats.spelling import GAPS, NO_NUMBER, respellings, tidy
from workbench.data.formats.threads import map_ahead
from workbench.data.identifiers import Clue, name_clue
from workbench.data.numerals import Numbers, matches, read_numbers
from workbench.data.options import ReadOptions
from workbench.data.schema import Column, Kind, Schema
from workbench.errors import Refusal
from workbench.wording import count, quoted

_GAPS = pa.array(sorted(GAPS))
_NOTHING = pa.scalar(None, pa.string())
_TO_FLOAT = pc.CastOptions(pa.float64())
_ONE = pa.scalar(1, pa.int32())
_CODE = r"0\d+|\d{16,}"  # a leading zero, or more digits than a float keeps
_BEYOND_ASSAY = r"[<>≤≥]=? ?[\d.,]+"
_PROBE = 200

Scanned = np.ndarray | tuple[np.ndarray, pa.Array]
"""Numbers, or else the codes and distinct texts of `encode`."""


def read_columns(table: Table, name: str, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    """The typed table and the choices made. It empties `table`, to free each text as soon as it is read."""
    reader = _Reader(table)
    known = [like.find(title) if like else None for title in table.names]
    texts = ((table.body.columns.pop(0), column) for column in known)
    is_long = len(table.body) > 20_000
    scanned = (map_ahead if is_long else map)(lambda pair: reader.scan(*pair), texts)
    values = {
        title: reader.read(title, cells, column)
        for title, cells, column in zip(table.names, scanned, known, strict=True)
    }
    used = replace(table.used, decimal=reader.decimal or reader.assumed_decimal, day_first=reader.day_first)
    return assemble(name, values, [*table.notices, *reader.notices]), used


class _Reader:
    """Reads the columns of one table, which share a decimal mark."""

    def __init__(self, table: Table) -> None:
        self.place = table.body.place
        self.asked = table.used
        self.notices: list[str] = []
        self.day_first = self.asked.day_first
        self.decimal = self.asked.decimal or _prove_decimal(table.body.columns)
        self.assumed_decimal = "."

    def scan(self, cells: pa.ChunkedArray, known: Column | None) -> Scanned:
        """All the work that is done for every row. It changes nothing, so columns can share it out."""
        if known is None or known.kind is Kind.NUMERIC:
            numbers = self._plain_numbers(cells)
            if numbers is not None and (known or not _holds_codes(cells, numbers)):
                return numbers
        return encode(cells)

    def read(self, name: str, scanned: Scanned, known: Column | None) -> Values:
        if isinstance(scanned, np.ndarray):
            numbers = finite(name, scanned, self.notices)
            return numbers if known else self._or_day_numbers(name, numbers)

        kind = known.kind if known else None
        codes, texts = scanned
        texts = _tidied(texts, keep=known.labels if known else ())
        rows = np.bincount(codes + 1, minlength=len(texts) + 1)[1:] * texts.is_valid().to_numpy(False)
        if kind in (None, Kind.NUMERIC, Kind.DATE):
            parsed = self._parse(name, texts, rows, kind)
            if parsed is not None:
                self._report_misfits(name, codes, texts, (rows > 0) & np.isnan(parsed), parsed, rows)
                return spread(codes, parsed)
        if kind is Kind.STRING or (kind is None and is_free_text((rows > 0).sum(), rows.sum())):
            return strings(codes, texts)
        return self._labels(name, codes, texts.to_pylist(), rows, merge=kind is None)

    def _plain_numbers(self, cells: pa.ChunkedArray) -> np.ndarray | None:
        """The quick way, for a column of nothing but bare numbers and gaps."""
        point_is_suspect = self.decimal == "," or (self.asked.separator == ";" and not self.decimal)
        if point_is_suspect and pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        if self.decimal == ",":
            cells = pc.replace_substring(cells, ",", ".")
        return _cast(cells)

    def _parse(self, name: str, texts: pa.Array, rows: np.ndarray, kind: Kind | None) -> np.ndarray | None:
        """The texts as numbers or dates, if that is what they are or must be."""
        probe = texts[:: 1 + len(texts) // _PROBE]  # spares a column of names or dates most of the work
        may_be_numbers = len(probe) == len(texts) or not np.isnan(read_numbers(probe).values).all()
        if kind is None and not may_be_numbers and not matches(probe, ANY_DATE).any():
            return None
        stated = rows * ~matches(texts, NO_NUMBER)
        if kind is None and rows.any() and not pc.any(pc.match_substring_regex(texts, r"\d")).as_py():
            return None
        if kind is Kind.NUMERIC or (kind is None and may_be_numbers):
            # Semicolons separate values where commas mark decimals.
            comma_is_likely = self.asked.separator == ";" and matches(texts, ".*,.*").any()
            default = self.decimal or ("," if comma_is_likely else ".")
            numbers = read_numbers(texts, default, strict=self.asked.decimal is not None)
            if kind is Kind.NUMERIC or _are_measurements(name, texts, stated, numbers.values):
                self._report_decimal(name, numbers, default)
                return self._with_limits(name, texts, rows, numbers.values, numbers.decimal or default)
        dates = read_dates(texts, self.asked.day_first)
        if dates.doubtful and self.day_first is False:
            dates = read_dates(texts, day_first=False)
        if kind is None and stated[~np.isnat(dates.values)].sum() < 0.8 * stated.sum():
            return None
        if dates.doubtful:
            self.notices.append(
                f"Dates in '{name}', such as {dates.doubtful}, could have the day or the month first. They "
                "were read day first; for the other way, use --month-first or Reading options."
            )
        if dates.day_first is not None:
            self.day_first = dates.day_first
        return dates.values

    def _with_limits(
        self, name: str, texts: pa.Array, rows: np.ndarray, values: np.ndarray, decimal: str
    ) -> np.ndarray:
        """`<0.1` is read as 0.1. As a gap it would be filled with the mean, though it is the lowest of all."""
        beyond = np.flatnonzero(matches(texts, _BEYOND_ASSAY))
        if len(beyond):
            limits = pc.replace_substring_regex(texts.take(beyond), "^[<>≤≥]=? ?", "")
            values[beyond] = read_numbers(limits, decimal).values
            self.notices.append(
                f"In '{name}', {count(rows[beyond].sum(), 'cell')} such as '{texts[beyond[0]]}' were read as the limit."
            )
        return values

    def _labels(
        self, name: str, codes: np.ndarray, texts: list[str | None], rows: np.ndarray, *, merge: bool
    ) -> pd.Categorical:
        counts: Counter[str] = Counter()
        for text, times in zip(texts, rows.tolist(), strict=True):
            if text is not None:
                counts[text] += times
        merged = respellings(counts) if merge else {}
        if merged:
            self.notices.append(
                f"In '{name}', labels that differ only in letter case, spacing or a full stop were merged: "
                f"{quoted(merged)} into {quoted(dict.fromkeys(merged.values()))}."
            )
        labels = sorted_labels(counts.keys() - merged.keys())
        return nominal(codes, [text and merged.get(text, text) for text in texts], labels)

    def _or_day_numbers(self, name: str, numbers: np.ndarray) -> np.ndarray:
        dates = dates_from_numbers(name, numbers)
        if dates is None:
            return numbers
        self.notices.append(f"The numbers in '{name}' were read as dates.")
        return dates

    def _report_decimal(self, name: str, numbers: Numbers, default: str) -> None:
        if numbers.doubtful and not self.decimal:
            self.notices.append(
                f"In '{name}', the mark in {numbers.doubtful} could separate decimals or thousands. The "
                f"decimal mark was taken to be '{default}'; to change it, use --decimal or Reading options."
            )
        elif numbers.decimal and self.decimal not in (None, numbers.decimal):
            self.notices.append(
                f"Unlike other columns, '{name}' has '{numbers.decimal}' as its decimal mark."
            )
        if numbers.doubtful or numbers.decimal:
            self.assumed_decimal = numbers.decimal or default

    def _report_misfits(
        self,
        name: str,
        codes: np.ndarray,
        texts: pa.Array,
        misfit: np.ndarray,
        parsed: np.ndarray,
        rows: np.ndarray,
    ) -> None:
        if not misfit.any():
            return
        noun = "date" if parsed.dtype.kind == "M" else "number"
        at = np.flatnonzero(np.append(misfit, False)[codes])
        examples = ", ".join(f"'{texts[codes[row]]}' on {self.place(row)}" for row in at[:3])
        is_word = misfit & ~matches(texts, f"{NO_NUMBER}|{_BEYOND_ASSAY}")
        if noun == "number" and 2 * rows[is_word].sum() > rows.sum():
            raise Refusal(f"'{name}' must hold numbers, but has {examples}.")
        self.notices.append(
            f"In '{name}', {count(len(at), 'cell')} with no {noun} became missing: "
            f"{examples}{' and others' if len(at) > 3 else ''}."
        )


def _prove_decimal(columns: list[pa.ChunkedArray]) -> str | None:
    """The decimal mark that the first rows leave no doubt about."""
    sample = pa.concat_arrays([chunk for cells in columns[:_PROBE] for chunk in cells[:_PROBE].chunks])
    return read_numbers(sample.unique()).decimal


def _cast(cells: pa.ChunkedArray) -> np.ndarray | None:
    numbers = np.empty(len(cells))
    start, has_gap_words = 0, False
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


def _holds_codes(cells: pa.ChunkedArray, numbers: np.ndarray) -> bool:
    if not is_whole(numbers):
        return False
    lengths = pc.binary_length(cells)
    longest = pc.max(lengths).as_py() or 0
    if 1 < longest < 16:
        cells = cells.filter(pc.and_(pc.starts_with(cells, "0"), pc.greater(lengths, _ONE)))
    return longest > 1 and len(cells) > 0 and bool(matches(cells.unique(), _CODE).any())


def _tidied(texts: pa.Array, keep: tuple[str, ...]) -> pa.Array:
    """`texts` in their one form, with null for a gap. Those in `keep` are labels whatever they look like."""
    untidy = ~matches(texts, r"[ -&(-~\xa0-\x{2ff}][ -~\xa0-\x{2ff}]*")  # Latin letters are tidy as they are
    if untidy.any():
        replacements = [tidy(text) or None for text in texts.filter(untidy).to_pylist()]
        texts = pc.replace_with_mask(texts, pa.array(untidy), pa.array(replacements, pa.string()))
    return pc.if_else(pc.is_in(texts, pa.array(GAPS.difference(keep), pa.string())), _NOTHING, texts)


def _are_measurements(name: str, texts: pa.Array, stated: np.ndarray, values: np.ndarray) -> bool:
    """Whether numbers with a few odd cells among them are still numbers; 1, 2, 3a are labels."""
    is_number = ~np.isnan(values)
    numbers = values[is_number]
    whole = is_whole(numbers)
    if whole and matches(texts, _CODE).any():
        return False
    odd = stated * ~is_number
    if not odd.any():
        return True
    if name_clue(name) >= Clue.SOMETHING or (whole and len(numbers) < 7 and numbers.max(initial=0) < 20):
        return False
    unexplained = odd[~matches(texts, _BEYOND_ASSAY)].sum()
    return bool(unexplained <= max(1, 0.2 * stated.sum()) and 2 * odd.sum() < stated.sum())
