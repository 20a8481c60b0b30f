"""Numbers with a limit, a unit or a flag round them: <0.1, 90+, 55 kg, 12.1 H."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.values.numerals import matches, read_numbers
from workbench.data.values.units import factor, is_unit, unit_in_name

_FIGURE = r"[-+−]?[.,]?\d+(?:[.,'’]\d+|[ \x{a0}\x{2009}\x{202f}]\d{3}\b)*(?:[eE][-+]?\d+)?"
_CELL = rf"^(?P<before>\D*?)(?P<figure>{_FIGURE})(?P<after>.*)$"
_NOTHING_ROUND_IT = r"[-+−–(]?[\d.,]*[-)]?"

_SIGNS = r"[*!#^†‡↑↓▲▼⬆⬇]+"
_LETTERS = r"(?:hh?|ll?|(?-i:C[HL])|hi|lo|high|low|crit|critical|abn|abnormal|normal)"
_REFERENCE_RANGE = r"[\d.,]+ ?[-–] ?[\d.,]+"
_BRACKETED = rf"[(\[](?:{_LETTERS}|{_SIGNS}|{_REFERENCE_RANGE}|[an+-])[)\]]"
_BEFORE = re.compile(
    rf"(?P<flag>(?:{_SIGNS}|{_LETTERS}|{_BRACKETED})\s*){{0,2}}"
    r"(?P<limit>[<>≤≥⩽⩾]=?|=[<>]|(?:less|more|greater) than|over|under|above|below)?\s*",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"(?P<limit>\s?\+)?"
    rf"(?P<early_flag>\s?(?:{_SIGNS}|{_BRACKETED}|[hl])(?=\s+\w+/))?"
    r"(?P<unit>\s*(?:[^\W\d_]|[%‰°/℃]|[x×*]?\s?10(?=[\^*e⁰-⁹³]))(?:[\w%°/^*.² ]|-(?=[a-z])){0,24}?)??"
    r"(?P<late_limit>\+|\s(?:or|and) (?:more|less|over|under|above|below|older))?"
    # A letter is a flag only where it cannot be the end of a unit, as the L of mmol/L is.
    rf"(?P<flag>\s*(?:{_SIGNS}|{_BRACKETED})|(?:^|\s+|(?<=[*!])){_LETTERS}|\s+[an-]){{0,2}}",
    re.IGNORECASE,
)
_MAY_BE_UNIT = re.compile(r"[°‰]|[^\W\da-zA-Z]|[^\W\d][^\W\dA-Z]{1,7}(-[a-z]+|\.)?|[^\W\d]*/[^\W\d]+")
_SUFFIX = re.compile(r"(?![gmsdyY])[a-zA-Z\u0400-\u04ff]")  # as in stage 3a or bed 12B
_DEGREES = r"^(\d+[.,]\d+ ?|[3-9]\d |1\d\d )([CF])$"  # 37.2C and 38 C, unlike bed 12C
_LONGEST_MARKS = 40
_SECONDS_IN_AN_HOUR = 3600
_LEAST_UNIT_RATIO = 1.8  # a pound and a kilogram, the closest that are often confused, are 2.2 apart


class _Marks(NamedTuple):
    """What stands on one side of a number."""

    is_understood: bool = True
    is_limit: bool = False
    flag: str = ""
    unit: str = ""


_NOT_UNDERSTOOD = _Marks(is_understood=False)


@dataclass(frozen=True)
class Measurements:
    """A column's distinct texts, taken apart. Each array has an entry for each text."""

    values: np.ndarray
    """NaN where the text holds no number that can be used."""
    is_limit: np.ndarray
    flags: np.ndarray
    is_flag_first: np.ndarray
    """Whether the flag stands before the number."""
    units: np.ndarray
    """As they are written, with an empty text for none."""
    decimal: str | None
    """The decimal mark that the texts themselves prove, if they do."""
    doubtful: str | None
    """A number such as 1,234, when nothing among the texts tells how to read it."""
    unit: str = ""
    """The unit of all the values, once `in_one_unit` has settled it."""

    @property
    def is_number(self) -> np.ndarray:
        return ~np.isnan(self.values)


def read_measurements(
    texts: pa.Array, rows: np.ndarray, decimal: str = ".", *, strict: bool = False, unit: str = ""
) -> Measurements:
    """Return the numbers in `texts`, each in the unit that it is written in.

    `rows` counts the cells that hold each text. `decimal` and `strict` are those of `read_numbers`.
    `unit` is a word that is known to be the column's unit.
    """
    is_limit = np.zeros(len(texts), bool)
    is_flag_first = np.zeros(len(texts), bool)
    flags = np.full(len(texts), "", object)
    units = np.full(len(texts), "", object)
    figures = texts
    is_marked = ~matches(texts, _NOTHING_ROUND_IT) & matches(texts, r".*\d.*")
    if is_marked.any():
        marked = texts.filter(is_marked)
        parts = pc.extract_regex(pc.replace_substring_regex(marked, _DEGREES, r"\1°\2"), _CELL)
        before = _marks_by_field(parts.field("before"), _marks_before)
        after = _marks_by_field(parts.field("after"), _marks_after)
        is_understood = before["is_understood"] & after["is_understood"]
        is_understood &= ~_is_no_unit(after["unit"], rows[is_marked], unit)
        is_limit[is_marked] = is_understood & (before["is_limit"] | after["is_limit"])
        flags[is_marked] = np.where(is_understood, before["flag"] + after["flag"], "")
        is_flag_first[is_marked] = is_understood & (before["flag"] != "")
        units[is_marked] = np.where(is_understood, after["unit"], "")
        bare = pc.if_else(is_understood, parts.field("figure"), marked)
        figures = pc.replace_with_mask(texts, pa.array(is_marked), bare)
    numbers = read_numbers(figures, decimal, strict=strict)
    units[np.isnan(numbers.values)] = ""
    return Measurements(
        values=numbers.values,
        is_limit=is_limit,
        flags=flags,
        is_flag_first=is_flag_first,
        units=units,
        decimal=numbers.decimal,
        doubtful=numbers.doubtful,
    )


def in_one_unit(measured: Measurements, rows: np.ndarray, name: str = "", unit: str = "") -> Measurements:
    """Return the measurements in `unit`, or else in the one that the heading `name` or the cells favour.

    A number that cannot be brought into that unit becomes NaN.
    """
    measured = _with_litres_and_hours(measured, rows, unit)
    has_unit = measured.units != ""
    if not has_unit.any():
        return replace(measured, unit=unit)
    is_bare = measured.is_number & ~has_unit
    written = list(_tally(measured.units, rows))
    heading = unit_in_name(name)
    if not unit and heading and (is_bare.any() or any(factor(text, heading) == 1 for text in written)):
        unit = heading
    is_settled = bool(unit)
    unit = unit or _likeliest_unit(measured, rows, is_bare)

    values = measured.values.copy()
    for text in written:
        values[measured.units == text] *= factor(text, unit) or np.nan
    # People often write a unit only where it is not the usual one.
    is_ordinary = ~np.isnan(values) & ~measured.is_limit & (measured.flags == "")
    bare_values = np.repeat(values[is_ordinary & is_bare], rows[is_ordinary & is_bare])
    unit_values = np.repeat(values[is_ordinary & has_unit], rows[is_ordinary & has_unit])
    if not is_settled and _lie_apart(bare_values, unit_values):
        if unit == "%" and bare_values.max() <= 1 and not _lie_apart(100 * bare_values, unit_values):
            values[is_bare] = np.round(100 * values[is_bare], 10)  # 0.4 beside 55%
        elif len(bare_values) >= len(unit_values):
            values[has_unit] = np.nan
            unit = ""
        else:
            values[is_bare] = np.nan
    return replace(measured, values=values, unit=unit)


def _marks_by_field(sides: pa.Array, read: Callable[[str], _Marks]) -> dict[str, np.ndarray]:
    """Return each field of the marks as an array. A column has few different ones, so each is read once."""
    encoded = sides.dictionary_encode()
    distinct = [
        read(text) if len(text) <= _LONGEST_MARKS else _NOT_UNDERSTOOD
        for text in encoded.dictionary.to_pylist()
    ]
    positions = encoded.indices.to_numpy()
    return {
        field: np.array(values, bool if field.startswith("is_") else object)[positions]
        for field, values in zip(_Marks._fields, zip(*distinct, strict=True), strict=True)
    }


def _marks_before(text: str) -> _Marks:
    found = _BEFORE.fullmatch(text)
    if found is None:
        return _NOT_UNDERSTOOD
    return _Marks(is_limit=bool(found["limit"]), flag=found["flag"] or "")


def _marks_after(text: str) -> _Marks:
    text = re.sub(r"\s", " ", text)
    if (bracketed := re.fullmatch(r" ?[(\[](..+)[)\]]", text)) and is_unit(bracketed[1]):
        return _Marks(unit=bracketed[1])
    found = _AFTER.fullmatch(text)
    if found is None:
        return _NOT_UNDERSTOOD
    unit = found["unit"] or ""
    is_suffix = bool(_SUFFIX.fullmatch(unit))
    is_limit = bool(found["limit"] or found["late_limit"])
    flag = found["early_flag"] or found["flag"] or ""
    return _Marks(is_understood=not is_suffix, is_limit=is_limit, flag=flag.strip(), unit=unit.strip())


def _is_no_unit(units: np.ndarray, rows: np.ndarray, known: str) -> np.ndarray:
    """Return which words after a number are no unit. An unknown word is one if it is the only one, and recurs."""
    tally = _tally(units, rows)
    unknown = [text for text in tally if not is_unit(text) and not (known and factor(text, known))]
    if len({text.casefold() for text in tally}) == 1 and tally.total() >= 3:
        unknown = [text for text in unknown if not _MAY_BE_UNIT.fullmatch(text)]
    return pc.is_in(pa.array(units, pa.string()), pa.array(unknown, pa.string())).to_numpy(False)


def _tally(units: np.ndarray, rows: np.ndarray) -> Counter[str]:
    """Return the number of cells that each unit is written in."""
    tally: Counter[str] = Counter()
    has_unit = units != ""
    for unit, cells in zip(units[has_unit], rows[has_unit].tolist(), strict=True):
        tally[unit] += cells
    return tally


def _with_litres_and_hours(measured: Measurements, rows: np.ndarray, unit: str) -> Measurements:
    """Return the measurements with L and H as units, not flags, where the column's other cells say so."""
    for letter in "LlHh":
        has_letter = (
            measured.is_number & (measured.flags == letter) & ~measured.is_flag_first & (measured.units == "")
        )
        if not has_letter.any():
            continue
        cells = rows[has_letter].sum()
        is_everywhere = not unit and cells > 5 and cells == rows[measured.is_number].sum()
        size = np.median(measured.values[has_letter])
        others = {*_tally(measured.units, rows), unit}
        if is_everywhere or any(_fits_as_unit(letter, size, other, measured) for other in others):
            flags = np.where(has_letter, "", measured.flags)
            measured = replace(measured, flags=flags, units=np.where(has_letter, letter, measured.units))
    return measured


def _fits_as_unit(letter: str, size: float, other: str, measured: Measurements) -> bool:
    """Return whether a letter after numbers of this size is a unit: 2 L beside 900 mL is, and 75 L beside 88 fL not."""
    scale = factor(letter, other)
    if scale is None or scale > _SECONDS_IN_AN_HOUR:
        return False
    beside = measured.values[measured.units == other]
    if not len(beside):
        return True
    usual = np.median(beside)
    if size <= 0 or usual <= 0:
        return True
    distance_as_unit = abs(np.log(size * scale / usual))
    distance_as_flag = abs(np.log(size / usual))
    return bool(distance_as_unit <= distance_as_flag)


def _likeliest_unit(measured: Measurements, rows: np.ndarray, is_bare: np.ndarray) -> str:
    """Return the unit whose numbers are most like those that have none, or else the commonest."""
    tally = _tally(measured.units, rows)
    written = [text for text, _ in tally.most_common()]
    if not is_bare.any():
        return max(written, key=lambda unit: sum(tally[text] for text in written if factor(text, unit) == 1))
    usual = np.median(measured.values[is_bare])
    return min(written, key=lambda unit: abs(np.median(measured.values[measured.units == unit]) - usual))


def _lie_apart(first: np.ndarray, second: np.ndarray) -> bool:
    """Return whether two sets of numbers differ as the same measurement in two units would."""
    if not len(first) or not len(second) or len(first) + len(second) < 10:
        return False
    low, high = sorted((first, second), key=np.median)
    if not 0 < _LEAST_UNIT_RATIO * np.median(low) < np.median(high):
        return False
    # The share of pairs, one from each set, in which the number from `high` is the greater.
    ordered_share = np.searchsorted(np.sort(low), high).mean() / len(low)
    return bool(ordered_share > 0.95)
