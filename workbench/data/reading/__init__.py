"""Reading and writing tables. A file's content, not its ending, decides how it is read."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from workbench.data.dataset import Dataset, Origin
from workbench.data.endings import COMPRESSED_SUFFIXES, SUFFIXES, TABLE_SUFFIXES
from workbench.data.guessing.conforming import conform
from workbench.data.guessing.roles import guess_roles, with_roles
from workbench.data.notices import Notice, Severity
from workbench.data.options import HIDDEN_CHOICES, PERCENT_CHOICES, ReadOptions
from workbench.data.reading import limits
from workbench.data.reading.formats import excel, sidecar
from workbench.data.reading.formats.arff import read_arff, write_arff
from workbench.data.reading.formats.arff_header import starts_like_arff
from workbench.data.reading.formats.delimited import read_grid, write_delimited
from workbench.data.reading.formats.frames import read_frame
from workbench.data.reading.formats.statistical import PACKAGES, read_statistical
from workbench.data.reading.layout.table import FoundTable, find_table, read_columns
from workbench.data.reading.signatures import Format
from workbench.data.reading.text import check_cells, encoding_notice, guess_encoding, open_text
from workbench.data.reading.unpacking import TableFile, open_table_file
from workbench.data.schema import Role, Schema
from workbench.errors import Refusal, explain
from workbench.system.files import atomic_write

__all__ = ["SUFFIXES", "from_frame", "read_table", "tables_in", "write_table"]

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_GUESS_ALL = ReadOptions()


def read_table(path: str | Path, options: ReadOptions = _GUESS_ALL, like: Schema | None = None) -> Dataset:
    """Return the table in a file. With `like`, columns are read as that schema has them, and not guessed."""
    path = Path(path).absolute()
    try:
        _check_request(path, options)
        with open_table_file(path) as file:
            dataset, used, sheets = _read(file, options, like)
    except OSError as error:
        raise Refusal(f"'{path}' could not be opened: {error.strerror or error}.") from error
    except (Refusal, MemoryError) as error:
        raise Refusal(f"'{path.name}' could not be read. {explain(error)}") from error
    if like is not None:
        dataset = conform(dataset, like)
    return replace(dataset, origin=Origin(str(path), options, used, dataset.schema, sheets))


def tables_in(path: str | Path) -> list[Path]:
    """Return a file itself, or those in a folder whose endings are a table's."""
    if not Path(path).is_dir():
        return [Path(path)]
    found = sorted(file for file in Path(path).glob("[!.~]*") if _is_named_as_table(file) and file.is_file())
    if not found:
        raise Refusal(f"The folder '{path}' holds no tables.")
    return found


def from_frame(frame: pd.DataFrame, name: str) -> Dataset:
    """Return a DataFrame as a table, with its roles guessed as for a file."""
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


def _is_named_as_table(path: Path) -> bool:
    """Return whether a name ends as `.csv` or `.csv.gz` does. A `backup.zip` may hold anything."""
    if path.suffix.lower() in COMPRESSED_SUFFIXES:
        path = path.with_suffix("")
    return path.suffix.lower() in TABLE_SUFFIXES


def _check_request(path: Path, options: ReadOptions) -> None:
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
    if options.percent not in (None, *PERCENT_CHOICES):
        raise Refusal(f"Percentages are read as 'shown' or as a 'fraction', not '{options.percent}'.")
    if options.hidden not in (None, *HIDDEN_CHOICES):
        raise Refusal(f"For hidden cells the choices are 'read' and 'skip', not '{options.hidden}'.")
    if (options.skip or 0) < 0:
        raise Refusal("The number of lines to skip cannot be negative.")


def _read(
    file: TableFile, options: ReadOptions, like: Schema | None
) -> tuple[Dataset, ReadOptions, tuple[str, ...]]:
    """Return the table, the choices made in reading it, and the names of a workbook's sheets."""
    if file.format in (Format.ZIP, Format.XLS):
        return _read_workbook(file, options, like)
    if file.format in PACKAGES:
        dataset, used = read_statistical(file, options, like)
        if like is None:
            dataset = guess_roles(dataset)
    else:
        dataset, used = _read_text(file, options, like)
    return dataset, used, ()


def _read_workbook(
    file: TableFile, options: ReadOptions, like: Schema | None
) -> tuple[Dataset, ReadOptions, tuple[str, ...]]:
    sheet = excel.read_sheet(file.stream, options)
    table = find_table(sheet.grid, replace(options, sheet=sheet.name, separator=None, encoding=None), like)
    if options.sheet is None and len(sheet.all_names) > 1:
        table.notices.append(excel.choice_notice(sheet))
    dataset, used = _typed(excel.as_shown(sheet, table), file.name.stem, like)
    return dataset, used, sheet.all_names


def _read_text(file: TableFile, options: ReadOptions, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    check_cells(file.stream)
    encoding = options.encoding or guess_encoding(file.stream)
    with open_text(file.stream, encoding) as stream:
        is_arff = starts_like_arff(stream)
    options_used = replace(options, encoding=encoding, sheet=None)
    if is_arff:
        with open_text(file.stream, encoding) as stream:
            dataset = read_arff(stream, file.name.stem, with_guesses=like is None)
        used = ReadOptions(encoding=encoding)
    elif isinstance(file.name, Path) and sidecar.path_beside(file.name).exists():
        dataset, used = _read_saved(file, options_used, like)
    else:
        dataset, used = _read_delimited(file, options_used, like)
    if options.encoding is None and not encoding.startswith("utf"):
        dataset = dataset.with_notices(encoding_notice(encoding))
    return dataset, used


def _read_delimited(
    file: TableFile, options: ReadOptions, like: Schema | None
) -> tuple[Dataset, ReadOptions]:
    with open_text(file.stream, options.encoding or "utf-8") as stream:
        table = find_table(*read_grid(stream, options), like)
    return _typed(table, file.name.stem, like)


def _typed(table: FoundTable, name: str, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    """Return the table with its kinds, and unless it is read `like` another, with its roles."""
    dataset, used = read_columns(table, name, like)
    if like:
        return dataset, used
    target = next((name for name, role in table.roles.items() if role is Role.TARGET), None)
    others = {name: role for name, role in table.roles.items() if name != target}
    return guess_roles(with_roles(dataset, others), target=target), used


def _read_saved(file: TableFile, options: ReadOptions, like: Schema | None) -> tuple[Dataset, ReadOptions]:
    """Return a CSV file as the sidecar beside it describes it, or as guessed if that no longer fits."""
    path = Path(file.name)
    separator = options.separator or _SEPARATORS.get(path.suffix.lower())
    if options.header is not False and not options.skip and options.decimal != ",":
        with open_text(file.stream, options.encoding or "utf-8") as stream:
            grid, used = read_grid(stream, replace(options, separator=separator), verbatim=True)
        saved = sidecar.read_with_sidecar(grid, path)
        if saved is not None:
            return saved, replace(used, decimal=".", header=True, skip=0)
    dataset, used = _read_delimited(file, options, like)
    notice = Notice(
        f"'{sidecar.path_beside(path).name}' no longer fits this file, so its kinds and roles were not used.",
        "The kinds and roles saved beside the file no longer fit it, and were not used.",
        severity=Severity.FAILURE,
    )
    return dataset.with_notices(notice), used


def _reads_back_unaided(dataset: Dataset, path: Path) -> bool:
    """Return whether guessing alone gives the saved table back, so that it needs no sidecar."""
    try:
        with open_table_file(path) as file:
            again, _ = _read_delimited(file, ReadOptions(encoding=guess_encoding(file.stream)), None)
    except Refusal:
        return False
    return again.schema == dataset.schema and again.frame.equals(dataset.frame.reset_index(drop=True))
