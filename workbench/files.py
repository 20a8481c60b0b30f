"""Writing a file so that a failure never harms the one already there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from workbench.errors import Refusal


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` only once all of them are on the disk."""
    path = Path(path)
    draft = path.with_name(f".{token_hex(8)}.part")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)  # a private file stays private
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        raise Refusal(f"'{path}' could not be saved: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()
