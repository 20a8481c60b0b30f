"""The single quotes that Weka puts round the names and labels in its CSV."""

import re
from functools import cache

_ESCAPED = re.compile(r"\\(.)|''")
_CONTROL_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t"}


def with_double_quotes(block: str, separator: str) -> str:
    """Return these lines with their single-quoted fields in double quotes, unless the marks are apostrophes.

    They are quotes only if every field that opens with one also closes with one, and no field has double quotes.
    """
    if "'" not in block:
        return block
    boundary = re.escape(separator) + r"\r\n"
    # The quote comes first in each pattern because the search for a fixed character is quick.
    opens_field = rf"(?:(?<![^{boundary}].)|(?<=[{boundary}] .))"
    pieces = re.split(rf"('{opens_field}(?:[^'\\\r\n]|\\.|'')*+')(?= *(?![^{boundary}]))", block)
    fields = pieces[1::2]
    if not fields or re.search(rf"""['"]{opens_field}""", "_".join(pieces[::2])):
        return block
    if any(separator in field for field in fields) and _has_even_lines(block, separator):
        return block  # as in: 't Hart,5'
    pieces[1::2] = map(cache(_double_quoted), fields)
    return "".join(pieces)


def _has_even_lines(block: str, separator: str) -> bool:
    return len({line.count(separator) for line in block.splitlines() if line}) == 1


def _double_quoted(field: str) -> str:
    text = _ESCAPED.sub(_unescaped, field[1:-1])
    # A real line break would upset the line numbers in messages.
    text = re.sub("[\r\n]+", " ", text)
    return '"' + text.replace('"', '""') + '"'


def _unescaped(escape: re.Match[str]) -> str:
    character = escape[1] or "'"
    if character in "\\'\"%":
        return character
    return _CONTROL_CHARACTERS.get(character, escape[0])
