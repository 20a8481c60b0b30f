"""Rows to and from text through Arrow, which is quick and lets other threads run meanwhile."""

from collections.abc import Callable
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from workbench.data.cells import distinct_texts, kind_of
from workbench.data.dates import date_texts
from workbench.data.schema import Kind

_CELLS_AT_ONCE = 500_000


def parse_block(
    block: str, types: list[pa.DataType], gaps: list[str], *, quoted_gaps: bool = True, **syntax: object
) -> pa.Table | None:
    """The rows of `block`, or None if any of them does not fit `types`."""
    data = block.encode()
    names = list(map(str, range(len(types))))
    if not names:
        return None
    try:
        return csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(newlines_in_values=True, **syntax),
            csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)),
                null_values=gaps,
                strings_can_be_null=True,
                quoted_strings_can_be_null=quoted_gaps,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None


def write_rows(
    stream: BinaryIO,
    frame: pd.DataFrame,
    separator: str,
    field: Callable[[str], str],
    *,
    gap: str,
    date_quote: str = "",
) -> None:
    """One line a row, with each text written as `field` gives it."""
    columns = [_prepared(frame[name], field, date_quote) for name in frame]
    step = max(100, _CELLS_AT_ONCE // len(columns))
    for start in range(0, len(frame), step):
        texts = [cells.slice(start, step).cast(pa.string()) for cells in columns]
        lines = pc.binary_join_element_wise(*texts, separator, null_handling="replace", null_replacement=gap)
        stream.write("\n".join([*lines.to_pylist(), ""]).encode())


def _prepared(values: pd.Series, field: Callable[[str], str], date_quote: str) -> pa.Array:
    kind = kind_of(values)
    if kind is Kind.NUMERIC:
        return pa.array(values.to_numpy(), from_pandas=True)
    if kind is Kind.DATE:
        return pc.binary_join_element_wise(date_quote, date_texts(values.to_numpy()), date_quote, "")
    codes, texts = distinct_texts(values)
    fields = pa.array(list(map(field, texts)), pa.string())
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), fields)
