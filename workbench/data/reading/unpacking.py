"""A table's bytes, from a plain or a compressed file. Nothing is unpacked to the disk."""

import bz2
import gzip
import io
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, BinaryIO

from workbench.data.endings import TABLE_SUFFIXES
from workbench.data.reading import limits
from workbench.data.reading.signatures import Format, recognise
from workbench.data.reading.text import BLOCK
from workbench.errors import Refusal
from workbench.wording import quoted

_DECOMPRESSORS: dict[Format, Callable[[BinaryIO], Any]] = {
    Format.GZIP: gzip.open,
    Format.BZIP2: bz2.open,
    Format.XZ: lzma.open,
}
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


@dataclass(frozen=True)
class TableFile:
    name: PurePath
    stream: BinaryIO
    format: Format
    beside: Callable[[str], BinaryIO | None]
    """Gives the file of a given name from the same folder or archive, if there is one."""


@contextmanager
def open_table_file(path: Path) -> Iterator[TableFile]:
    """Yield the file itself, or the one table that is compressed in it."""

    def in_folder(name: str) -> BinaryIO | None:
        neighbour = path.with_name(name)
        if not neighbour.is_file():
            return None
        limits.check(neighbour.stat().st_size, limits.UNPACKED_BYTES, f"bytes in '{name}'")
        return io.BytesIO(neighbour.read_bytes())

    with path.open("rb") as stream:
        outer = TableFile(path, stream, recognise(stream), in_folder)
        with _naming_damage():
            inner = _unpacked(outer)
        if inner is not outer and (inner.format in _DECOMPRESSORS or _is_archive(inner)):
            raise Refusal("It holds another compressed file. Unpack it first.")
        yield inner


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refusal(f"It is a workbook or a compressed file that is damaged ({error}).") from error


def _unpacked(file: TableFile) -> TableFile:
    if file.format in _DECOMPRESSORS:
        with _DECOMPRESSORS[file.format](file.stream) as packed:
            # These formats state no size that can be trusted, so it is counted before anything is kept.
            while packed.read(BLOCK):
                limits.check(packed.tell(), limits.UNPACKED_BYTES, "bytes or more when unpacked")
            packed.seek(0)
            content = _in_memory(packed)
        return TableFile(PurePath(file.name.stem), content, recognise(content), file.beside)
    return _from_archive(zipfile.ZipFile(file.stream)) if _is_archive(file) else file


def _is_archive(file: TableFile) -> bool:
    if file.format is not Format.ZIP:
        return False
    with _naming_damage(), zipfile.ZipFile(file.stream) as archive:
        return _WORKBOOK_PARTS.isdisjoint(archive.namelist())


def _from_archive(archive: zipfile.ZipFile) -> TableFile:
    members = {PurePosixPath(member.filename): member for member in archive.infolist() if not member.is_dir()}
    table = _only_table([name for name in members if not _is_clutter(name)])

    def in_archive(name: str) -> BinaryIO | None:
        member = members.get(table.with_name(name))
        return None if member is None else _extracted(archive, member)

    content = _extracted(archive, members[table])
    return TableFile(table, content, recognise(content), in_archive)


def _is_clutter(name: PurePosixPath) -> bool:
    """Return whether macOS, Windows or Excel put the file there."""
    return "__MACOSX" in name.parts or not name.name or name.name.startswith((".", "~$"))


def _only_table(names: list[PurePosixPath]) -> PurePosixPath:
    tables = [name for name in names if name.suffix.lower() in TABLE_SUFFIXES or len(names) == 1]
    # Beside any other table, a text file is the README.
    tables = [name for name in tables if name.suffix.lower() != ".txt"] or tables
    if not tables:
        raise Refusal("It is a zip archive that holds no table.")
    if len(tables) > 1:
        raise Refusal(
            f"It is a zip archive of {len(tables):,} tables: {quoted(tables)}. Unpack it and open one of them."
        )
    return tables[0]


def _extracted(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> BinaryIO:
    if member.flag_bits & 1:
        raise Refusal("It is a zip archive protected by a password. Unpack it first.")
    # With other methods the library may unpack far more than the stated size at one go.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("It is a zip archive that is compressed in an unusual way. Unpack it first.")
    limits.check(member.file_size, limits.UNPACKED_BYTES, "bytes when unpacked")
    with _naming_damage(), archive.open(member) as packed:
        return _in_memory(packed)


def _in_memory(packed: Any) -> BinaryIO:
    content = io.BytesIO()
    shutil.copyfileobj(packed, content, BLOCK)
    content.seek(0)
    return content
