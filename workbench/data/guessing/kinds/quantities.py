"""Whether a column with numbers in it is a measurement, and what the user should know of how it was read."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.guessing.identifiers import Clue, name_clue
from workbench.data.guessing.kinds.codes import are_codes
from workbench.data.guessing.kinds.fixes import read_as_numbers
from workbench.data.notices import Notice, Severity
from workbench.data.values.conversion import is_whole
from workbench.data.values.measurements import Measurements
from workbench.data.values.numerals import matches
from workbench.data.values.spelling import NO_NUMBER, REMARK
from workbench.data.values.units import factor
from workbench.wording import count, quoted

_MOST_GRADES = 6
_RESULT_IN_WORDS = r"[<>].*|neg.*|pos.*|undetect.*|trace|normal|absent|low|high"


def are_measurements(name: str, texts: pa.Array, rows: np.ndarray, measured: Measurements) -> bool:
    """Return whether the column is one of numbers, whatever stands round them or in place of a few.

    Stages (1, 2, 3a), grades (1+, 2+), bands (<20, 20-50) and codes (007) are labels.
    """
    is_number = measured.is_number
    distinct = np.unique(measured.values[is_number])
    whole = is_whole(distinct)
    if whole and are_codes(name, texts, measured.values, rows):
        return False
    has_unit = (measured.units != "") & (measured.units != "%")
    is_marked = measured.is_limit | (measured.flags != "")
    is_odd = (rows > 0) & ~is_number & ~matches(texts, NO_NUMBER)
    if not (is_odd | is_marked | has_unit).any():
        return True
    least_clue = Clue.SOMETHING if is_odd.any() else Clue.BARE_ID
    if not len(distinct) or (whole and name_clue(name) >= least_clue):
        return False

    has_few_values = len(distinct) <= _MOST_GRADES
    looks_graded = whole and has_few_values and distinct[-1] < 20
    if looks_graded and (is_odd.any() or (is_marked.any() and distinct[0] <= 2)):
        return False
    number_rows = rows[is_number].sum()
    if has_few_values and has_unit[is_number].all() and number_rows >= 2 * len(distinct):
        return False  # the arms of a trial: 10 mg, 20 mg
    exact = np.unique(measured.values[is_number & ~measured.is_limit])
    if 2 * rows[measured.is_limit].sum() >= number_rows and len(exact) < 3:
        return False
    if measured.is_flag_first[is_number].all():
        return False  # L20.9 is a diagnosis

    odd_rows = rows[is_odd & ~matches(texts, REMARK)].sum()
    if odd_rows <= max(1, 0.2 * (number_rows + odd_rows)):
        could_be_labels = len(distinct) <= 2 and rows[is_odd].sum() >= number_rows
        return bool(odd_rows < number_rows and not could_be_labels)
    # A few recurring words among many different numbers say why there is none, unless they are results.
    are_words = not matches(texts.filter(is_odd), rf".*\d.*|{_RESULT_IN_WORDS}").any()
    return bool(are_words and not has_few_values and is_odd.sum() < len(distinct) and odd_rows < number_rows)


def mark_notices(
    name: str, texts: pa.Array, rows: np.ndarray, written: Measurements, read: Measurements
) -> Iterator[Notice]:
    """Yield what was done to the cells with a limit, a flag or a unit. `read` is `written` in one unit."""
    is_converted = read.is_number & (read.values != written.values)
    is_lost = written.is_number & ~read.is_number
    keeps_unit = read.is_number & ~is_converted & (read.units != "") & (read.units != "%")
    units = [unit for unit in dict.fromkeys(read.units[is_lost]) if unit]
    if read.unit and units and factor(units[0], read.unit) is None:
        cause = f"{quoted(units, 3)} cannot be converted to '{read.unit}'"
    else:
        cause = "the numbers with a unit and those without differ too much to be in the same one"
    findings = (
        (is_lost, "became missing, for being in other units", f": {cause}. Give the column one unit"),
        (is_converted, "had other units and were converted", f" to '{read.unit}'"),
        (read.is_number & read.is_limit, "were read as the limit", ""),
        (read.is_number & (read.flags != ""), "were read without their flag", ""),
        (keeps_unit, "were read without their unit", ""),
    )
    for applies, fate, detail in findings:
        if not applies.any():
            continue
        cells = int(rows[applies].sum())
        if cells == 1:
            fate = fate.replace("were", "was").replace("their", "its")
        subject = f"In '{name}', {count(cells, 'cell')}"
        yield Notice(
            f"{subject} such as '{texts[applies.argmax()]}' {fate}{detail}.",
            f"{subject} {fate}.",
            severity=Severity.DOUBT if applies is is_lost else Severity.NOTE,
        )


def nearly_numeric_notices(
    name: str, texts: pa.Array, rows: np.ndarray, measured: Measurements
) -> Iterator[Notice]:
    """Yield a notice, with its fix, if a column that was read as text has many different numbers."""
    is_odd = (rows > 0) & ~measured.is_number
    numbers = measured.values[measured.is_number]
    is_named_as_id = name_clue(name) >= Clue.SOMETHING
    if is_odd.sum() + len(numbers) <= _MOST_GRADES or not is_odd.any() or is_named_as_id:
        return
    if len(numbers) <= max(_MOST_GRADES, is_odd.sum()):
        yield from _unknown_unit_notices(name, texts.filter(rows > 0))
        return
    if is_whole(numbers) and are_codes(name, texts, measured.values, rows):
        return
    cells = count(int(rows[is_odd].sum()), "cell")
    yield Notice(
        f"'{name}' was read as text, because of {cells} with no number, such as '{texts[is_odd.argmax()]}'.",
        f"'{name}' was read as text, because of {cells} with no number.",
        (read_as_numbers(name),),
        severity=Severity.DOUBT,
    )


def _unknown_unit_notices(name: str, texts: pa.Array) -> Iterator[Notice]:
    """Yield a notice if many different numbers are each followed by one of a few words."""
    parts = pc.extract_regex(texts, r"^(?P<number>[\d.,]+) (?P<word>\pL+)$").drop_null()
    words = parts.field("word").unique().to_pylist()
    has_many_numbers = len(parts.field("number").unique()) > max(_MOST_GRADES, 2 * len(words))
    if has_many_numbers and 1 < len(words) <= 4 and 2 * len(parts) > len(texts):
        finding = f"'{name}' was read as text, because its numbers seem to be in different units"
        yield Notice(
            f"{finding}: {quoted(words)}. Give the column one unit.", f"{finding}.", severity=Severity.DOUBT
        )
