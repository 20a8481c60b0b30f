"""Rows to and from text through Arrow, which is quick and lets other threads run meanwhile."""

from collections.abc import Callable
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from workbench.data.schema import Kind
from workbench.data.values.conversion import distinct_texts, kind_of

_CELLS_AT_ONCE = 500_000


def parse_block(
    block: str, width: int, gaps: list[str], *, quoted_gaps: bool = True, **syntax: object
) -> pa.Table | None:
    """Return the cells of `block` as text, or `None` unless every row has `width` of them."""
    if not width:
        return None
    data = block.encode()
    names = list(map(str, range(width)))
    try:
        return csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            csv.ParseOptions(**syntax),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=gaps,
                strings_can_be_null=True,
                quoted_strings_can_be_null=quoted_gaps,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None


def as_fields(values: pd.Series, field: Callable[[str], str]) -> pa.Array:
    """Return a column ready for `write_rows`, with all but numbers spelled as `field` has them."""
    if kind_of(values) is Kind.NUMERIC:
        return pa.array(values.to_numpy(), from_pandas=True)
    codes, texts = distinct_texts(values)
    fields = pa.array(list(map(field, texts)), pa.string())
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), fields)


def write_rows(stream: BinaryIO, columns: list[pa.Array], separator: str, *, gap: str) -> None:
    step = max(100, _CELLS_AT_ONCE // len(columns))
    for start in range(0, len(columns[0]), step):
        texts = [cells.slice(start, step).cast(pa.string()) for cells in columns]
        lines = pc.binary_join_element_wise(*texts, separator, null_handling="replace", null_replacement=gap)
        stream.write("\n".join([*lines.to_pylist(), ""]).encode())
