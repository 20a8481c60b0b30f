"""A text file as lines, a block at a time, so that a large one is never in memory whole."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

import numpy as np

from workbench.data.notices import Fix, Notice
from workbench.data.options import ReadOptions
from workbench.data.reading import limits
from workbench.errors import Refusal

BLOCK = 1 << 20
# Unicode, and what Excel saves on Windows. Each further encoding is one more for a small table to be taken for.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "cp866"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
)
_SHORTEST_SAMPLE = 2000
_BETWEEN_CELLS = re.compile(rb"[\r\n\t,;]")
_LETTER = re.compile(rb"[A-Za-z\x80-\xff]")
_NAME_IT = "If it is a table, name its encoding with --encoding or in Reading options."


def guess_encoding(file: BinaryIO) -> str:
    """Return the encoding that chardet finds for the words in the first block that is more than ASCII."""
    file.seek(0)
    while (block := file.read(BLOCK)) and block.isascii():
        pass
    if not block:
        return "utf-8"
    import chardet  # most tables are read without it

    is_wide = b"\0" in block  # UTF-16 cannot be cut at single bytes
    sample = block if is_wide else _words_in(block + file.readline(BLOCK))
    found = chardet.detect(sample, max_bytes=2 * BLOCK, include_encodings=_ENCODINGS, compat_names=False)
    return (found["encoding"] or "utf-8").removesuffix("-sig")


def _words_in(block: bytes) -> bytes:
    """Return the distinct cells with letters, as running text. Among numbers, a few accents carry no weight."""
    cells = dict.fromkeys(_BETWEEN_CELLS.split(block))
    words = b" ".join(filter(_LETTER.search, cells)) + b" "
    return words * (1 + _SHORTEST_SAMPLE // len(words))  # in a very short text, µm passes for Korean


def encoding_notice(encoding: str) -> Notice:
    """Return the notice that an encoding was guessed. It offers the commonest, which is often mistaken."""
    guess = f"The text was read as {encoding.replace('cp125', 'Windows-125')}."
    western = Fix("Read as Western European", reading=ReadOptions(encoding="cp1252"))
    return Notice(
        f"{guess} If letters look wrong, use --encoding or Reading options.",
        guess,
        fixes=() if encoding == "cp1252" else (western,),
    )


@contextmanager
def open_text(file: BinaryIO, encoding: str) -> Iterator[TextIO]:
    """Yield the file from its start, after any byte order mark, with its line ends as they are."""
    try:
        "".encode(encoding)
    except LookupError:
        raise Refusal(f"There is no encoding '{encoding}'. Try utf-8, cp1252 or shift_jis.") from None
    file.seek(0)
    stream = io.TextIOWrapper(file, encoding, newline="")
    try:
        start = stream.read(4096)
        if _is_binary(start):
            raise Refusal(f"It does not hold text. {_NAME_IT}")
        stream.seek(0)
        if start.startswith("\ufeff"):
            stream.read(1)
        yield stream
    except UnicodeError as error:
        raise Refusal(f"It is not {encoding} text throughout. {_NAME_IT}") from error
    finally:
        stream.detach()  # the file stays open for the next reading


def _is_binary(start: str) -> bool:
    has_many_nulls = start.count("\0") > 0.3 * len(start)
    return has_many_nulls or "\0\0\1" in start or "\3\4" in start


def check_cells(file: BinaryIO) -> None:
    """Refuse a file with too many cells. They are counted by its commonest separator, which takes no memory."""
    if file.seek(0, io.SEEK_END) <= limits.CELLS:
        return
    file.seek(0)
    block = file.read(BLOCK)
    separator = max(b",;|\t", key=block.count)
    cells = 0
    while separator in block:
        cells += block.count(separator)
        limits.check_shape(cells, 1)
        block = file.read(BLOCK)


def read_blocks(stream: TextIO) -> Iterator[str]:
    """Yield the rest of the file, in runs of whole lines."""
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
    return ends if block.endswith(("\n", "\r")) else ends + 1
