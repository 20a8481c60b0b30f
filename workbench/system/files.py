"""Writing a file so that a failure never harms the one already there."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from workbench.errors import Refusal

ANY_WRITE_PERMISSION = 0o222
OWNER_ONLY = 0o600


class ChangedElsewhere(Refusal):
    """A file is no longer as this program last saw it, so saving over it would lose somebody's work."""


@dataclass
class LastSeen:
    """What a file held when it was last read or written here. Writing brings it up to date."""

    digest: bytes | None = None
    """With `None`, whatever the file holds may be replaced."""

    @classmethod
    def now(cls, path: str | Path) -> "LastSeen":
        """Return what the file holds at this moment."""
        with suppress(OSError):  # whoever goes on to read the file says why it cannot be
            return cls(_digest(Path(path)))
        return cls()


@contextmanager
def atomic_write(path: str | Path, last_seen: LastSeen | None = None) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace the file only once all of them are on the disk.

    A link is written through, and the file keeps its owner and permissions. It is refused if it is read-only,
    or differs from `last_seen`.
    """
    with _failure_refused(path):
        if Path(path).exists() and not Path(path).is_file():  # a pipe or a device must stay one
            with Path(path).open("wb") as stream:
                yield stream
            return
        target = _writable_target(path)
        draft = target.with_name(f".{token_hex(8)}.part")
        try:
            with _create_like(draft, target) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if last_seen is None:
                draft.replace(target)
            else:
                _replace_if_unchanged(draft, target, last_seen)
        finally:
            if draft.exists():
                draft.unlink()


def refuse_unwritable(path: str | Path) -> None:
    """Refuse now what `atomic_write` would refuse only after the work is done."""
    with _failure_refused(path):
        _writable_target(path)


@contextmanager
def _failure_refused(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"'{path}' could not be saved: {error.strerror or error}.") from error


def _writable_target(path: str | Path) -> Path:
    """Return the file that the path's links lead to."""
    target = Path(os.path.realpath(path))
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        target.parent.stat()  # raises if the folder is absent too
        return target
    # Renaming over a file asks nothing of its permissions, and the system lets an administrator write to any.
    if not (mode & ANY_WRITE_PERMISSION and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only. Save under another name")
    return target


def _create_like(draft: Path, target: Path) -> BinaryIO:
    """Return the new draft, opened for writing, with the owner and permissions of the target."""
    if not target.exists():
        return draft.open("xb")
    facts = target.stat()
    stream = open(draft, "xb", opener=partial(os.open, mode=OWNER_ONLY))  # noqa: SIM115
    # Only an administrator can give a file away, and some disks know no permissions.
    if os.name == "posix":
        with suppress(OSError):
            os.chown(draft, -1, facts.st_gid)
            os.chown(draft, facts.st_uid, -1)
    with suppress(OSError):
        shutil.copystat(target, draft)  # access lists too
    return stream


def _replace_if_unchanged(draft: Path, target: Path, last_seen: LastSeen) -> None:
    written = _digest(draft)
    if last_seen.digest and target.exists() and _digest(target) != last_seen.digest:
        raise ChangedElsewhere(f"'{target.name}' was changed elsewhere since it was opened or saved here.")
    draft.replace(target)
    last_seen.digest = written


def _digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
