"""A text file as lines, a block at a time, so that a large one is never in memory whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer
import numpy as np

from workbench.data.formats import limits
from workbench.errors import Refusal

BLOCK = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NAME_IT = "If it is a table, name its encoding with --encoding or in Reading options."


def guess_encoding(path: Path) -> str:
    """Judged on the first block that is more than ASCII."""
    with path.open("rb") as stream:
        while (sample := stream.read(BLOCK)) and sample.isascii():
            pass
        if b"\0" not in sample:
            sample += stream.readline(BLOCK)  # end on a whole character
    fits = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100)
    if not fits:
        raise Refusal(f"It is not text in UTF-8, UTF-16 or Windows-1252. {_NAME_IT}")
    return min((fit.encoding for fit in fits), key=_ENCODINGS.index).replace("_", "-")


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """The file after any byte order mark, with its line ends as they are."""
    try:
        "".encode(encoding)
    except LookupError:
        raise Refusal(f"There is no encoding '{encoding}'. Try utf-8, cp1252 or shift_jis.") from None
    try:
        with path.open(encoding=encoding, newline="") as stream:
            start = stream.read(4096)
            if 10 * start.count("\0") > 3 * len(start) or "\0\0\1" in start or "\3\4" in start:
                raise Refusal(f"It does not hold text. {_NAME_IT}")
            stream.seek(0)
            stream.read(start.startswith("\ufeff"))
            yield stream
    except UnicodeError as error:
        raise Refusal(f"It is not {encoding} text throughout. {_NAME_IT}") from error


def check_cells(path: Path) -> None:
    """Count the cells of a very large file by its commonest separator, which takes no memory."""
    if path.stat().st_size <= limits.CELLS:
        return
    with path.open("rb") as stream:
        block, cells = stream.read(BLOCK), 0
        separator = max(b",;|\t", key=block.count)
        while separator in block:
            cells += block.count(separator)
            limits.check_shape(cells, 1)
            block = stream.read(BLOCK)


def read_blocks(stream: TextIO) -> Iterator[str]:
    """The rest of the file, in runs of whole lines."""
    while block := stream.read(BLOCK):
        yield block + read_line(stream)


def read_line(stream: TextIO) -> str:
    line = stream.readline(limits.LINE_CHARACTERS + 1)
    limits.check(len(line), limits.LINE_CHARACTERS, "characters or more on one line")
    return line


def count_lines(block: str) -> int:
    ends = int(np.count_nonzero(np.frombuffer(block.encode(), np.uint8) == ord("\n")))  # str.count is slower
    if "\r" in block:
        ends += block.count("\r") - block.count("\r\n")
    return ends + (not block.endswith(("\n", "\r")))
