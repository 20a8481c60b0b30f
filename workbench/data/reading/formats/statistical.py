"""The files of SPSS, Stata and SAS, with their value labels, missing codes and dates."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.assembly import Values, assemble
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, failure
from workbench.data.options import ReadOptions
from workbench.data.reading import limits, text_grid
from workbench.data.reading.layout.names import check_names
from workbench.data.reading.layout.table import FoundTable, read_columns
from workbench.data.reading.signatures import Format
from workbench.data.reading.text_grid import LIKE_THOUSANDS
from workbench.data.reading.unpacking import TableFile
from workbench.data.schema import Column, Kind, Schema
from workbench.data.values.conversion import nominal, sorted_labels
from workbench.data.values.spelling import tidy
from workbench.errors import Refusal
from workbench.wording import count, number_text, quoted

PACKAGES = {
    Format.SPSS: "SPSS",
    Format.SPSS_PORTABLE: "SPSS",
    Format.STATA: "Stata",
    Format.SAS: "SAS",
    Format.SAS_TRANSPORT: "SAS",
}
_STATA_TIME_UNITS = {"%td": "D", "%d": "D", "%tc": "ms", "%tC": "ms"}
_USUAL_MISSING_CODE = re.compile(r"([789])\1*[6-9]|-\d+")
_SAYS_MISSING = re.compile(
    r"missing|unknown|refused|declined|n/?a|no (answer|data|response)|(don.?t|do not) know"
    r"|not (known|done|measured|recorded|applicable|available|asked|answered|assessed)",
    re.IGNORECASE,
)

ValueLabels = Mapping[Any, str]


def read_statistical(
    file: TableFile, options: ReadOptions, like: Schema | None
) -> tuple[Dataset, ReadOptions]:
    """Return the typed table and the choices made. Columns without labels are read as in any other file."""
    frame, labels_by_name, notices = _load(file, options.encoding)
    labelled: dict[str, Values] = {}
    texts: dict[str, pa.ChunkedArray] = {}
    names = [tidy(name) for name in frame.columns]
    check_names(names)
    for name, stored_name in zip(names, list(frame.columns), strict=True):
        values = frame.pop(stored_name)
        labels = labels_by_name.get(stored_name, {})
        if labels and _are_categories(values, labels, like.find(name) if like else None):
            labelled[name] = _with_labels(values, labels)
        else:
            texts[name] = _as_text(_without_missing_codes(name, values, labels, notices))

    used = ReadOptions(decimal=options.decimal, day_first=options.day_first, encoding=options.encoding)
    columns = dict(labelled)
    if texts:
        body = replace(text_grid.from_columns(list(texts.values()), 1), unit="row")
        unlabelled, used = read_columns(FoundTable(list(texts), body, used, notices), file.name.stem, like)
        columns |= dict(unlabelled.frame.items())
        notices = list(unlabelled.notices)
    return assemble(file.name.stem, {name: columns[name] for name in names}, notices), used


def _load(file: TableFile, encoding: str | None) -> tuple[pd.DataFrame, dict[str, ValueLabels], list[Notice]]:
    """Return the stored values, with gaps for declared missing codes; each column's value labels; and any notices."""
    import pyreadstat  # most tables are read without it

    readers: dict[Format, Any] = {
        Format.SPSS: pyreadstat.read_sav,
        Format.SPSS_PORTABLE: pyreadstat.read_por,
        Format.STATA: pyreadstat.read_dta,
        Format.SAS: pyreadstat.read_sas7bdat,
        Format.SAS_TRANSPORT: pyreadstat.read_xport,
    }
    read = readers[file.format]
    settings = {"encoding": encoding} if encoding and file.format is not Format.SPSS_PORTABLE else {}
    read_catalogue: Any = pyreadstat.read_sas7bcat  # its hints do not allow for a BinaryIO
    errors = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError)
    try:
        _, header = read(file.stream, metadataonly=True, **settings)
        limits.check_shape(header.number_rows or 1, header.number_columns or 1)
        file.stream.seek(0)
        frame, header = read(file.stream, dates_as_pandas_datetime=True, **settings)
        frame = _with_stored_types(frame, header, file.format)
    except errors as error:
        raise Refusal(
            f"This {PACKAGES[file.format]} file is damaged, or its text has an encoding that it does not state "
            f"({error}). An encoding can be named with --encoding or in Reading options."
        ) from error
    if frame.empty:
        raise Refusal(f"This {PACKAGES[file.format]} file has no data rows.")

    catalogue = _catalogue(file)
    if catalogue is None:
        return frame, header.variable_value_labels, []
    try:
        _, formats = read_catalogue(catalogue, **settings)
    except errors:
        unread = "The SAS catalogue beside the table could not be read, so its codes have no labels."
        return frame, {}, [failure(unread)]
    by_format = {name.upper(): labels for name, labels in formats.value_labels.items()}
    by_name = {name: by_format.get(key.upper(), {}) for name, key in header.variable_to_label.items()}
    return frame, by_name, []


def _catalogue(file: TableFile) -> BinaryIO | None:
    """Return the file in which SAS keeps value labels: one of the table's name, or the one for the folder."""
    if PACKAGES[file.format] != "SAS":
        return None
    return file.beside(f"{file.name.stem}.sas7bcat") or file.beside("formats.sas7bcat")


def _with_stored_types(frame: pd.DataFrame, header: Any, file_format: Format) -> pd.DataFrame:
    """Return the frame with the types that the library leaves undone."""
    for name in frame.columns:
        values = frame[name].infer_objects()
        if values.dtype.kind in "if":
            shown_as = header.original_variable_types.get(name) or ""
            style = re.match("%t[dcC]|%d", shown_as.replace("%-", "%"))
            if style and file_format is Format.STATA:
                values = pd.to_datetime(values, unit=_STATA_TIME_UNITS[style[0]], origin="1960-01-01")
            elif header.readstat_variable_types[name] == "float":
                values = values.astype(np.float32)  # as a double, 5.4 would be written 5.400000095
        frame[name] = values
    return frame


def _are_categories(values: pd.Series, labels: ValueLabels, known: Column | None) -> bool:
    """Return whether the labels stand for the values, unlike those on a scale's ends or on a code for 'refused'."""
    if known is not None:
        if known.kind is not Kind.NOMINAL:
            return known.kind is Kind.STRING
        as_labels = sum(tidy(label.strip()) in known.labels for label in labels.values())
        as_codes = sum(_code_text(code) in known.labels for code in labels)
        return as_labels >= as_codes
    if values.dtype.kind not in "if":
        return values.dtype.kind != "M"
    has_label = values.dropna().isin(list(labels))
    meaningful = [code for code, label in labels.items() if not _SAYS_MISSING.fullmatch(label.strip())]
    if has_label.all():
        return bool(meaningful)
    # A slip of the finger leaves a few codes without a label.
    return len(meaningful) > 1 and has_label.mean() >= 0.9


def _with_labels(values: pd.Series, labels: ValueLabels) -> pd.Categorical:
    positions, codes = pd.factorize(values)
    texts = [tidy(labels.get(code, "").strip()) or _code_text(code) for code in codes.tolist()]
    return nominal(positions, texts, sorted_labels(set(texts) - {""}))


def _code_text(code: object) -> str:
    return number_text(code) if isinstance(code, float) else str(code).strip()


def _without_missing_codes(
    name: str, values: pd.Series, labels: ValueLabels, notices: list[Notice]
) -> pd.Series:
    """Return a measurement with gaps where a label, though no declaration, shows a value to be a missing code."""
    if not labels or values.dtype.kind not in "if":
        return values
    measured = values[~values.isin(list(labels))]
    present = set(values.unique().tolist())
    codes = [code for code in labels if code in present and _is_missing_code(code, labels, measured)]
    if not codes:
        return values
    is_code = values.isin(codes)
    cells = count(int(is_code.sum()), "cell")
    meanings = quoted(f"{_code_text(code)} = {labels[code]}" for code in codes)
    notices.append(
        Notice(
            f"In '{name}', {cells} labelled {meanings} became missing.",
            f"In '{name}', {cells} with a labelled code in place of a measurement became missing.",
        )
    )
    return values.mask(is_code)


def _is_missing_code(code: float, labels: ValueLabels, measured: pd.Series) -> bool:
    label = labels[code].strip()
    if _SAYS_MISSING.fullmatch(label):
        return True
    text = _code_text(code)
    is_end_of_scale = text in label or -code in labels  # as in "99 or older", or from -3 to 3
    is_among_measured = measured.min() <= code <= measured.max()
    return bool(_USUAL_MISSING_CODE.fullmatch(text)) and not is_end_of_scale and not is_among_measured


def _as_text(values: pd.Series) -> pa.ChunkedArray:
    cells = pa.Table.from_pandas(values.to_frame(), preserve_index=False).column(0)
    if pa.types.is_timestamp(cells.type):
        cells = cells.cast(pa.timestamp("s"), safe=False)
    texts = cells.cast(pa.string())
    if values.dtype.kind == "f":
        return pc.replace_substring_regex(texts, f"^{LIKE_THOUSANDS}$", r"\00")
    return text_grid.trimmed(pc.if_else(pc.equal(texts, ""), None, texts))
