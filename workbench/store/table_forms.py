"""How tables are saved: column by column, as plain arrays."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.data.dataset import Dataset
from workbench.data.values.conversion import column_of
from workbench.registry.records import State
from workbench.store.objects import make_checked, whole_state


def take_table(data: Dataset) -> State:
    """Return the table's fields, with only those columns in its frame that differ from the columns as read.

    So an edited table takes little room, and yet no edit has to be made again on opening.
    """
    frame = data.frame
    if data.unedited is not None:
        as_read = _with_rows(data.unedited.frame, frame.index)
        changed = [name for name in frame if name not in as_read or not _are_same(frame[name], as_read[name])]
        frame = frame[changed]
    return whole_state(data) | {"frame": frame}


def make_table(cls: type, state: State) -> Dataset:
    """Return the table with all its columns, or raise `ValueError` if one does not fit the schema."""
    frame = state["frame"]
    names = state["schema"].names
    if state["unedited"] is not None:
        as_read = _with_rows(state["unedited"].frame, frame.index)
        unchanged = [name for name in names if name not in frame]
        frame = pd.concat([as_read[unchanged], frame], axis=1)
    data = make_checked(cls, state | {"frame": frame[names]})
    for declared, (_, values) in zip(data.schema.columns, data.frame.items(), strict=True):
        found = column_of(declared.name, values)
        if (found.kind, found.labels) != (declared.kind, tuple(declared.labels)):
            raise ValueError(f"its column '{declared.name}' is not as declared")
    return data


def take_frame(frame: pd.DataFrame) -> State:
    return {
        "rows": _take_values(frame.index),
        "names": frame.columns.tolist(),
        "columns": [_take_values(values) for _, values in frame.items()],
        "notes": dict(frame.attrs),
    }


def make_frame(cls: type, state: State) -> pd.DataFrame:
    # The columns go by number at first, since two of them may have the same name.
    columns = dict(enumerate(map(_make_values, state["columns"])))
    frame = pd.DataFrame(columns, _make_index(state["rows"]), copy=False).set_axis(state["names"], axis=1)
    frame.attrs = state["notes"]
    return frame


def take_series(values: pd.Series) -> State:
    return {"rows": _take_values(values.index), "values": _take_values(values), "name": values.name}


def make_series(cls: type, state: State) -> pd.Series:
    return pd.Series(_make_values(state["values"]), _make_index(state["rows"]), name=state["name"])


def _take_values(values: pd.Series | pd.Index) -> State:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return {"codes": np.asarray(values.array.codes), "labels": _take_values(values.dtype.categories)}
    if isinstance(values.dtype, np.dtype) and not values.dtype.hasobject:
        return {"numbers": np.ascontiguousarray(values)}
    return _take_texts(values)


def _make_values(state: State) -> Any:
    if "codes" in state:
        return pd.Categorical.from_codes(state["codes"], _make_values(state["labels"]))
    if "numbers" in state:
        return state["numbers"]
    return _make_texts(state)


def _take_texts(values: pd.Series | pd.Index) -> State:
    """Return the texts as Arrow holds them: all their bytes in one array, and the bounds between them."""
    filled = pa.array(values.astype("str").fillna(""), pa.large_string())
    texts = pa.chunked_array(filled).combine_chunks()
    _, bounds_buffer, bytes_buffer = texts.buffers()
    # The buffers may be those of a longer array, of which this one is a slice.
    bounds = np.frombuffer(bounds_buffer, np.int64)[texts.offset :][: len(texts) + 1]
    utf8 = np.frombuffer(bytes_buffer, np.uint8)[bounds[0] : bounds[-1]]
    return {"text": utf8, "bounds": bounds - bounds[0], "gaps": np.asarray(values.isna())}


def _make_texts(state: State) -> Any:
    gaps = state["gaps"]
    texts = pa.LargeStringArray.from_buffers(
        len(gaps), pa.py_buffer(state["bounds"]), pa.py_buffer(state["text"])
    )
    texts.validate(full=True)  # compiled code trusts the bounds
    return pd.Series(texts, dtype="str").mask(gaps).array


def _make_index(state: State) -> pd.Index:
    index = pd.Index(_make_values(state))
    counting = pd.RangeIndex(len(index))
    return counting if index.equals(counting) else index


def _with_rows(frame: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    return frame if rows.equals(frame.index) else frame.loc[rows]


def _are_same(edited: pd.Series, as_read: pd.Series) -> bool:
    """Return whether the columns are equal, and have any labels in the same order, which pandas ignores."""
    if not edited.equals(as_read):
        return False
    if isinstance(edited.dtype, pd.CategoricalDtype):
        return edited.dtype.categories.equals(as_read.dtype.categories)
    return True
