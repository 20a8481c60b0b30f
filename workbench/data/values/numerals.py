"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, (12) for −12, 12%."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_REWRITES = (
    ("^[−–]", "-"),
    (r"^([-+]?)[$€£]\s?|[\s\x{a0}\x{202f}]?[%$€£]$", r"\1"),
    (r"^\(([\d.,]+)\)$|^(\d+[.,][\d.,]+|\d{2,})-$", r"-\1\2"),  # a lone "2-" is a grade, not an amount
)
_SPACING = r" '’\x{a0}\x{2009}\x{202f}"
_THOUSANDS = {".": f"[,{_SPACING}]", ",": f"[.{_SPACING}]"}


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray
    """NaN where the text is no finite number."""
    decimal: str | None
    """The decimal mark that the texts themselves prove, if they do."""
    doubtful: str | None
    """A text such as 1,234, when nothing among the texts tells how to read it."""


def read_numbers(texts: pa.Array, decimal: str = ".", *, strict: bool = False) -> Numbers:
    """Read `texts` with the decimal mark they prove, or else with `decimal`; if `strict`, only with that."""
    plain = texts
    for pattern, replacement in _REWRITES:
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    if strict:
        return Numbers(_read_with(plain, decimal), decimal, None)

    with_point = _read_with(plain, ".")
    with_comma = _read_with(plain, ",")
    proven = _mark_that_reads_more(with_point, with_comma)
    if (proven or decimal) == ".":
        values = np.where(np.isnan(with_point), with_comma, with_point)
    else:
        values = np.where(np.isnan(with_comma), with_point, with_comma)
    read_both_ways = np.flatnonzero(np.abs(with_point - with_comma) > 0)
    doubtful = texts[read_both_ways[0]].as_py() if read_both_ways.size and not proven else None
    return Numbers(values, proven, doubtful)


def _mark_that_reads_more(with_point: np.ndarray, with_comma: np.ndarray) -> str | None:
    unread_with_point = np.isnan(with_point).sum()
    unread_with_comma = np.isnan(with_comma).sum()
    if unread_with_point == unread_with_comma:
        return None
    return "." if unread_with_point < unread_with_comma else ","


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    """Return which of `texts` are `pattern` from end to end, in any letter case."""
    found = pc.match_substring_regex(texts, f"^(?:{pattern})$", ignore_case=True)
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def _read_with(texts: pa.Array, decimal: str) -> np.ndarray:
    """Return the numbers that the texts are with this decimal mark, and NaN for those that are none."""
    thousands = _THOUSANDS[decimal]
    whole = rf"\d+|[1-9]\d{{0,2}}({thousands}\d{{3}})+"
    if decimal == ".":
        whole += r"|[1-9]\d?(,\d\d)+,\d{3}"  # 1,50,000 as in India
    valid = matches(texts, rf"[-+]?(({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?")
    ungrouped = pc.replace_substring_regex(texts.filter(valid), thousands, "")
    bare = pc.replace_substring(ungrouped, ",", ".")
    values = np.full(len(texts), np.nan)
    values[valid] = bare.cast(pa.float64()).to_numpy()
    return np.where(np.isinf(values), np.nan, values)
