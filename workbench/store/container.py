"""The envelope of every file of ours: a zip with a header that says what it is. It loads no heavy library."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from workbench.errors import Refusal, explain
from workbench.system.files import LastSeen, atomic_write

PROGRAM = "clinical-ml-workbench"
HEADER = "header.json"
ZIP_SIGNATURE = b"PK"
MEGABYTE = 2**20

# The limits of a file once it is unpacked. JSON has its own, because it swells when it is parsed.
MOST_BYTES = 2048 * MEGABYTE
MOST_JSON_BYTES = 128 * MEGABYTE
MOST_PARTS = 500_000


class Size(NamedTuple):
    """The three measures of a file that have a limit."""

    all_bytes: int
    json_bytes: int
    parts: int

    @classmethod
    def summing(cls, sizes: list[tuple[str, int]]) -> "Size":
        """Return the size of a file whose parts have these names and these numbers of bytes."""
        return cls(
            all_bytes=sum(size for _, size in sizes),
            json_bytes=sum(size for name, size in sizes if name.endswith(".json")),
            parts=len(sizes),
        )

    @classmethod
    def of(cls, parts: Mapping[str, bytes]) -> "Size":
        return cls.summing([(name, len(part)) for name, part in parts.items()])

    @classmethod
    def limit(cls) -> "Size":
        return cls(MOST_BYTES, MOST_JSON_BYTES, MOST_PARTS)


@dataclass(frozen=True)
class Container:
    """One kind of file."""

    kind: str
    version: int
    """The newest version that can be read, which is also the one that is written."""
    ending: str

    def with_header(self, header: Mapping[str, Any], parts: Mapping[str, bytes]) -> dict[str, bytes]:
        """Return all the parts that the file would have."""
        header = {"program": PROGRAM, "kind": self.kind, "version": self.version, **header}
        return {HEADER: json.dumps(header, indent=1).encode(), **parts}

    def write(
        self,
        path: str | Path,
        header: Mapping[str, Any],
        parts: Mapping[str, bytes],
        last_seen: LastSeen | None = None,
    ) -> None:
        """Write the file whole or not at all. It refuses to replace one that differs from `last_seen`."""
        parts = self.with_header(header, parts)
        _check_size(path, Size.of(parts))
        with atomic_write(path, last_seen) as stream, zipfile.ZipFile(stream, "w") as archive:
            for name, part in parts.items():
                archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED, compresslevel=1)

    def read(self, path: str | Path) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Return the header, and the other parts."""
        with self._opened(path) as (archive, header):
            if header["version"] > self.version:
                raise Refusal(
                    f"'{Path(path).name}' was saved by a newer release of the workbench. Update to open it."
                )
            return header, {name: _part(archive, name) for name in archive.namelist() if name != HEADER}

    def claims(self, path: str | Path) -> bool:
        """Return whether the file is meant to be of this kind, by its ending or by its header."""
        if Path(path).suffix.lower() == f".{self.ending}":
            return True
        with suppress(Refusal), self._opened(path):
            return True
        return False

    @contextmanager
    def _opened(self, path: str | Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
        """Yield the archive and its header, or refuse a file that is absent, of another kind or too large."""
        foreign = Refusal(f"'{Path(path).name}' is not a {self.kind} that the workbench saved.")
        if not Path(path).is_file():
            raise Refusal(f"There is no file '{path}'.")
        with damage_refused(path), Path(path).open("rb") as stream:
            if stream.read(len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
                raise foreign
            with zipfile.ZipFile(stream) as archive:
                if HEADER not in archive.namelist():
                    raise foreign
                sizes = [(entry.filename, entry.file_size) for entry in archive.infolist()]
                _check_size(path, Size.summing(sizes))
                header = json.loads(_part(archive, HEADER))
                if (header.get("program"), header.get("kind")) != (PROGRAM, self.kind):
                    raise foreign
                yield archive, header


MODEL = Container("model", 2, "wbmodel")
PROJECT = Container("project", 2, "wbproject")


@contextmanager
def damage_refused(path: str | Path) -> Iterator[None]:
    """Refuse the file as damaged if anything goes wrong in making sense of it."""
    try:
        yield
    except Refusal:
        raise
    except PermissionError as error:
        raise Refusal(f"'{path}' could not be opened: {error.strerror}.") from error
    except MemoryError as error:
        raise Refusal(f"'{Path(path).name}' could not be opened. {explain(error)}") from error
    except Exception as error:
        raise Refusal(f"'{Path(path).name}' is damaged and cannot be used: {explain(error)}.") from error


def _part(archive: zipfile.ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed in an unknown way")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size)  # never more than was declared, and so checked


def _check_size(path: str | Path, size: Size) -> None:
    if any(amount > most for amount, most in zip(size, Size.limit(), strict=True)):
        raise Refusal(
            f"'{Path(path).name}' is too large. Unpacked, the limits are {MOST_BYTES // MEGABYTE:,} MB, "
            f"{MOST_JSON_BYTES // MEGABYTE:,} MB of it text, and {MOST_PARTS:,} parts."
        )
