"""Reading and writing tables. A file's content, not its ending, decides how it is read."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from workbench.data.dataset import Dataset, Origin
from workbench.data.formats import excel, limits, sidecar
from workbench.data.formats.arff import read_arff, write_arff
from workbench.data.formats.arff_header import starts_like_arff
from workbench.data.formats.columns import read_columns
from workbench.data.formats.delimited import read_grid, write_delimited
from workbench.data.formats.frames import read_frame
from workbench.data.formats.layout import find_table
from workbench.data.formats.like import conform
from workbench.data.formats.text import check_cells, guess_encoding, open_text
from workbench.data.options import ReadOptions
from workbench.data.roles import guess_roles
from workbench.data.schema import Schema
from workbench.errors import Refusal, explain
from workbench.files import atomic_write

__all__ = ["SUFFIXES", "from_frame", "read_table", "tables_in", "write_table"]

SUFFIXES = (".arff", ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", *excel.SUFFIXES)
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_GUESS_ALL = ReadOptions()


def read_table(path: str | Path, options: ReadOptions = _GUESS_ALL, like: Schema | None = None) -> Dataset:
    """The table in a file. With `like`, columns are read as that schema has them instead of being guessed."""
    path = Path(path).absolute()
    sheets: tuple[str, ...] = ()
    try:
        _check(path, options)
        if excel.is_workbook(path):
            dataset, used, sheets = _read_workbook(path, options, like)
        else:
            dataset, used = _read_text(path, options, like)
    except OSError as error:
        raise Refusal(f"'{path}' could not be opened: {error.strerror or error}.") from error
    except (Refusal, MemoryError) as error:
        raise Refusal(f"'{path.name}' could not be read. {explain(error)}") from error
    if like is not None:
        dataset = conform(dataset, like)
    return replace(dataset, origin=Origin(str(path), options, used, dataset.schema, sheets))


def tables_in(path: str | Path) -> list[Path]:
    """A file itself, or those in a folder whose endings are a table's."""
    if not Path(path).is_dir():
        return [Path(path)]
    found = sorted(
        own for own in Path(path).glob("[!.~]*") if own.suffix.lower() in SUFFIXES and own.is_file()
    )
    if not found:
        raise Refusal(f"The folder '{path}' holds no tables.")
    return found


def from_frame(frame: pd.DataFrame, name: str) -> Dataset:
    """A DataFrame as a table, with its roles guessed as for a file."""
    dataset = guess_roles(read_frame(frame, name))
    return replace(dataset, origin=Origin("", _GUESS_ALL, _GUESS_ALL, dataset.schema))


def write_table(dataset: Dataset, path: str | Path) -> None:
    """Save as ARFF, CSV or TSV, by the ending of `path`, so that it reads back the same."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix != ".arff" and suffix not in _SEPARATORS:
        raise Refusal(f"'{path.name}' could not be saved: its name must end in .arff, .csv or .tsv.")
    with atomic_write(path) as stream:
        if suffix == ".arff":
            write_arff(dataset, stream)
            return
        write_delimited(dataset, stream, _SEPARATORS[suffix])
    if not _reads_back_unaided(dataset, path):
        sidecar.write_sidecar(dataset.schema, path)
        return
    try:
        sidecar.path_beside(path).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"The outdated '{error.filename}' could not be removed: {error.strerror}.") from error


def _check(path: Path, options: ReadOptions) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise Refusal("It is a folder or a device, not a file.")
    if size == 0:
        raise Refusal("It is empty.")
    limits.check(size, limits.FILE_BYTES, "bytes")
    if options.separator is not None and (len(options.separator) != 1 or options.separator in '"\r\n'):
        raise Refusal(f"The separator must be one character, and no quote, not '{options.separator}'.")
    if options.decimal not in (None, ".", ","):
        raise Refusal(f"The decimal mark must be '.' or ',', not '{options.decimal}'.")
    if (options.skip or 0) < 0:
        raise Refusal("The number of lines to skip cannot be negative.")


def _read_workbook(
    path: Path, options: ReadOptions, like: Schema | None
) -> tuple[Dataset, ReadOptions, tuple[str, ...]]:
    grid, sheet, sheets = excel.read_sheet(path, options.sheet)
    table = find_table(grid, replace(options, sheet=sheet, separator=None, encoding=None), like)
    if options.sheet is None and len(sheets) > 1:
        table.notices.append(f"The sheet '{sheet}' was read. For another, use --sheet or Reading options.")
    dataset, used = read_columns(table, path.stem, like)
    return dataset if like else guess_roles(dataset), used, sheets


def _read_text(path: Path, options: ReadOptions, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    check_cells(path)
    encoding = options.encoding or guess_encoding(path)
    with open_text(path, encoding) as stream:
        is_arff = starts_like_arff(stream)
    options_used = replace(options, encoding=encoding, sheet=None)
    if is_arff:
        with open_text(path, encoding) as stream:
            dataset, used = read_arff(stream, path.stem, roles=like is None), ReadOptions(encoding=encoding)
    elif sidecar.path_beside(path).exists():
        dataset, used = _read_saved(path, options_used, like)
    else:
        dataset, used = _read_delimited(path, options_used, like)
    if encoding == "cp1252" and options.encoding is None:
        dataset = dataset.with_notices(
            "The text was read as Windows-1252. If letters look wrong, use --encoding or Reading options."
        )
    return dataset, used


def _read_delimited(path: Path, options: ReadOptions, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    with open_text(path, options.encoding or "utf-8") as stream:
        table = find_table(*read_grid(stream, options), like)
    dataset, used = read_columns(table, path.stem, like)
    return dataset if like else guess_roles(dataset), used


def _read_saved(path: Path, options: ReadOptions, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    separator = options.separator or _SEPARATORS.get(path.suffix.lower())
    if options.header is not False and not options.skip and options.decimal != ",":
        with open_text(path, options.encoding or "utf-8") as stream:
            grid, used = read_grid(stream, replace(options, separator=separator), verbatim=True)
        if (dataset := sidecar.read_with_sidecar(grid, path)) is not None:
            return dataset, replace(used, decimal=".", header=True, skip=0)
    dataset, used = _read_delimited(path, options, like)
    notice = (
        f"'{sidecar.path_beside(path).name}' no longer fits this file, so its kinds and roles were not used."
    )
    return dataset.with_notices(notice), used


def _reads_back_unaided(dataset: Dataset, path: Path) -> bool:
    try:
        again, _ = _read_delimited(path, ReadOptions(encoding=guess_encoding(path)), None)
    except Refusal:
        return False
    return again.schema == dataset.schema and again.frame.equals(dataset.frame.reset_index(drop=True))
