"""Numbers that measure nothing: 007 as a name, and 999 for "not known"."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from workbench.data.guessing.identifiers import name_clue
from workbench.data.guessing.kinds.fixes import make_a_gap
from workbench.data.notices import Notice, Severity
from workbench.data.values.numerals import matches
from workbench.data.values.words import vocabulary, words
from workbench.wording import count, number_text

CODE = r"0\d+|\d{16,}"
"""A leading zero, or more digits than a float keeps."""

_CODE_WORDS = vocabulary("code id no nr number zip postcode plz icd drg site centre center ward room bed")
_NINES = {float("9" * whole + "." + "9" * decimals) for whole in range(2, 9) for decimals in range(4)}
"""From 99 and 99.9 to 99999999.999."""
_HIGH_CODES = _NINES | {9, 77, 88, 97, 98, 777, 888, 997, 998, 7777, 8888, 9997, 9998}
_LOW_CODES = _HIGH_CODES | {1, 7, 8, 9.9}
"""These stand for a gap with a minus before them."""


def are_codes(name: str, texts: pa.Array, numbers: np.ndarray, rows: np.ndarray) -> bool:
    """Return whether whole numbers name things. A measurement that is padded with zeros, as 095 is, does not.

    `numbers` and `rows` are the value of each text and the number of its cells.
    """
    if not matches(texts, CODE).any():
        return False
    if name_clue(name) or _CODE_WORDS.intersection(words(name)) or matches(texts, r"\d{5,}").any():
        return True
    is_number = ~np.isnan(numbers)
    return not _scatter_as_measurements(np.repeat(numbers[is_number], rows[is_number]))


def _scatter_as_measurements(numbers: np.ndarray) -> bool:
    """Return whether whole numbers repeat about as often as chance has it, and do not count up from 1."""
    distinct = np.unique(numbers)
    if len(distinct) < 7 or distinct[-1] > 9999:
        return False
    low = distinct[0]
    high = distinct[-1]
    step = np.gcd.reduce(np.diff(distinct).astype(np.int64))
    # The tails of a measurement are thin, so the middle four fifths tell how many values are likely.
    lower_tenth, upper_tenth = np.quantile(numbers, [0.1, 0.9])
    places = (upper_tenth - lower_tenth) / 0.8 / step + 1
    expected_distinct = places * (1 - np.exp(-len(numbers) / places))
    if len(distinct) < 0.5 * expected_distinct:
        return False  # a few categories, far apart
    if len(distinct) == len(numbers):
        return bool(len(numbers) - expected_distinct < 5 and high <= 8 * low)
    counts_up = low <= step and len(distinct) > 0.9 * (high - low) / step
    is_far_from_zero = upper_tenth <= 5 * lower_tenth
    is_skewed = np.median(numbers) - low < (high - low) / 4
    expected_repeats = len(numbers) - expected_distinct
    surplus = len(distinct) - expected_distinct
    repeats_by_chance = len(distinct) >= 20 and surplus**2 < 2 * expected_repeats
    return bool(not counts_up and (is_far_from_zero or is_skewed or repeats_by_chance))


def gap_code_notices(name: str, numbers: np.ndarray) -> Iterator[Notice]:
    """Yield a notice, with its fix, for each code such as 999 or -99 that lies far outside the other numbers.

    They are left as they are, because a 999 can be real.
    """
    codes = []
    if np.fmax.reduce(numbers) in _HIGH_CODES:
        codes += _far_above(numbers, _HIGH_CODES)
    if -np.fmin.reduce(numbers) in _LOW_CODES:
        codes += [-code for code in _far_above(-numbers, _LOW_CODES)]
    for code in codes:
        text = number_text(code)
        cells = count(int((numbers == code).sum()), "cell")
        yield Notice(
            f"In '{name}', {text} ({cells}) lies far outside the other values and may be a code for "
            "'not known'. It was read as a number.",
            f"In '{name}', the number in {cells} may be a code for 'not known'.",
            (make_a_gap(f"Make {text} a gap", column=name, value=text),),
            severity=Severity.DOUBT,
        )


def _far_above(numbers: np.ndarray, codes: set[float]) -> list[float]:
    """Return the highest numbers, if all are among `codes` and a wide gap parts them from the rest."""
    distinct, rows = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    found: list[float] = []
    for position in range(len(distinct) - 1, 1, -1):
        code = distinct[position]
        if code not in codes:
            break
        highest = distinct[position - 1]
        gap = code - highest
        span = highest - distinct[0]
        if code < 10:  # a 9 is often a count, and a -1 a score
            is_alone_in_its_sign = highest <= 0 and gap > 2 and position >= 7
            is_far = is_alone_in_its_sign or (rows[position] > 1 and gap > 1.5 * span)
        else:
            is_alone_in_its_sign = highest <= 0
            least_gap = code / 5 if code < 999 else code / 20  # ages and percentages do reach 99
            is_heaped = rows[position] > 2 and gap > least_gap
            is_far = gap > max(span, code / 5) or is_alone_in_its_sign or is_heaped
        if is_far:
            found = distinct[position:].tolist()
    return found
