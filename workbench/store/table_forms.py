"""How tables are saved: column by column, as plain arrays."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.data.dataset import Dataset
from workbench.data.values.conversion import column_of
from workbench.registry.records import State
from workbench.store.objects import whole_state
from workbench.system.field_types import check_fields


def _take_values(values: pd.Series | pd.Index) -> State:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return {"codes": np.asarray(values.array.codes), "labels": _take_values(values.dtype.categories)}
    if isinstance(values.dtype, np.dtype) and not values.dtype.hasobject:
        return {"numbers": np.ascontiguousarray(values)}
    texts = pa.chunked_array(pa.array(values.astype("str").fillna(""), pa.large_string())).combine_chunks()
    ends = np.frombuffer(texts.buffers()[1], np.int64)[texts.offset :][: len(texts) + 1]
    letters = np.frombuffer(texts.buffers()[2], np.uint8)[ends[0] : ends[-1]]
    return {"text": letters, "bounds": ends - ends[0], "gaps": np.asarray(values.isna())}


def _make_values(state: State) -> Any:
    if "codes" in state:
        return pd.Categorical.from_codes(state["codes"], _make_values(state["labels"]))
    if "numbers" in state:
        return state["numbers"]
    buffers = pa.py_buffer(state["bounds"]), pa.py_buffer(state["text"])
    texts = pa.LargeStringArray.from_buffers(len(state["gaps"]), *buffers)
    texts.validate(full=True)  # compiled code trusts the bounds
    return pd.Series(texts, dtype="str").mask(state["gaps"]).array


def take_frame(frame: pd.DataFrame) -> State:
    return {
        "rows": _take_values(frame.index),
        "names": frame.columns.tolist(),
        "columns": [_take_values(values) for _, values in frame.items()],
        "notes": dict(frame.attrs),
    }


def make_frame(cls: type, state: State) -> pd.DataFrame:
    columns = dict(enumerate(map(_make_values, state["columns"])))
    frame = pd.DataFrame(columns, _make_index(state["rows"]), copy=False).set_axis(state["names"], axis=1)
    frame.attrs = state["notes"]
    return frame


def _make_index(state: State) -> pd.Index:
    index = pd.Index(_make_values(state))
    return counting if index.equals(counting := pd.RangeIndex(len(index))) else index


def take_series(values: pd.Series) -> State:
    return {"rows": _take_values(values.index), "values": _take_values(values), "name": values.name}


def make_series(cls: type, state: State) -> pd.Series:
    return pd.Series(_make_values(state["values"]), _make_index(state["rows"]), name=state["name"])


def take_table(data: Dataset) -> State:
    """An edited table keeps only the columns that differ from those as read, so no edit is ever made again."""
    frame = data.frame
    if data.unedited is not None:
        read = _rows(data.unedited.frame, frame.index)
        frame = frame[[name for name in frame if name not in read or not _same(frame[name], read[name])]]
    return whole_state(data) | {"frame": frame}


def make_table(cls: type, state: State) -> Dataset:
    frame, names = state["frame"], state["schema"].names
    if state["unedited"] is not None:
        read = _rows(state["unedited"].frame, frame.index)
        frame = pd.concat([read[[name for name in names if name not in frame]], frame], axis=1)
    check_fields(data := Dataset(**state | {"frame": frame[names]}))
    for column, (_, values) in zip(data.schema.columns, data.frame.items(), strict=True):
        found = column_of(column.name, values)
        if (found.kind, found.labels) != (column.kind, tuple(column.labels)):
            raise ValueError(f"its column '{column.name}' is not as declared")
    return data


def _rows(frame: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    return frame if rows.equals(frame.index) else frame.loc[rows]


def _same(ours: pd.Series, theirs: pd.Series) -> bool:
    """To pandas, the order of the labels makes no difference."""
    labelled = isinstance(ours.dtype, pd.CategoricalDtype)
    return ours.equals(theirs) and (not labelled or ours.dtype.categories.equals(theirs.dtype.categories))
