"""The declarations at the top of an ARFF or KEEL file, and the words they are written in."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import TextIO

from workbench.data.reading import limits
from workbench.data.reading.layout.names import check_names
from workbench.data.reading.text import read_line
from workbench.data.schema import Column, Kind
from workbench.errors import Refusal

ROLES_COMMENT = "% roles: "
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{QUOTED})|[^%])*")
_ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]+)\s*(.*)", re.DOTALL)
_BETWEEN_COMMAS = re.compile(rf"(?:{QUOTED})(?=\s*(?:,|$))|[^,\s](?:[^,]*[^,\s])?")
_BETWEEN_SPACES = re.compile(rf"{QUOTED}|[^,\s]+")
_UNCLOSED_LABELS = re.compile(rf"({QUOTED}|[^'\"{{]+)\s*{{[^}}]*$")
_QUOTED = re.compile(QUOTED)
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|u[0-9a-fA-F]{4}|.)")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_JAVA_FIELD = re.compile(r"'[^']*'|([a-zA-Z])\1*|%")
_STRPTIME = {
    "yy": "%y",
    "y": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "M": "%m",
    "d": "%d",
    "D": "%j",
    "EEEE": "%A",
    "E": "%a",
    "H": "%H",
    "h": "%I",
    "m": "%M",
    "s": "%S",
    "S": "%f",
    "a": "%p",
    "Z": "%z",
    "X": "%z",
    "z": "%Z",
    "%": "%%",
}


@dataclass
class Header:
    columns: list[Column] = field(default_factory=list)
    date_patterns: dict[str, str] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    roles: str | None = None
    """The text of the comment in which a saved table keeps its roles."""
    lines: int = 0


def starts_like_arff(stream: TextIO) -> bool:
    while (line := read_line(stream)) and not without_comment(line):
        pass
    return bool(re.match(r"\s*@(relation|attribute)\s", line, re.IGNORECASE))


def read_header(stream: TextIO) -> Header:
    """Read up to and including the `@data` line."""
    header = Header()
    while line := read_line(stream):
        header.lines += 1
        if line.startswith(ROLES_COMMENT):
            header.roles = line.removeprefix(ROLES_COMMENT)
        text = without_comment(line)
        if not text:
            continue
        keyword, rest = [*text.split(maxsplit=1), ""][:2]
        match keyword.lower():
            case "@attribute":
                start = header.lines
                if _UNCLOSED_LABELS.match(rest):
                    rest += _wrapped_labels(stream, header)
                _declare(header, rest, start)
                limits.check_shape(1, len(header.columns))
            case "@input" | "@inputs":
                header.inputs += map(unquote, split_values(rest))
            case "@output" | "@outputs":
                header.outputs += map(unquote, split_values(rest))
            case "@data":
                if not header.columns:
                    raise Refusal(f"No @attribute comes before @data on line {header.lines}.")
                check_names([column.name for column in header.columns])
                return header
            case other if other != "@relation":
                raise Refusal(f"Line {header.lines} has '{keyword[:40]}' where @attribute or @data must be.")
    raise Refusal("It has no @data line.")


def without_comment(line: str) -> str:
    if "%" in line and (kept := _BEFORE_COMMENT.match(line)):
        line = kept[0]
    return line.strip()


def split_values(text: str, expected: int | None = None) -> list[str]:
    """Return the values, still quoted. Spaces part them only where commas do not give the `expected` number."""
    values = _BETWEEN_COMMAS.findall(text)
    if len(values) != expected and (expected is not None or len(values) == 1):
        spaced = _BETWEEN_SPACES.findall(text)
        if len(spaced) == expected or len(values) == 1:
            return spaced
    return values


def unquote(value: str) -> str:
    if value[0] in "'\"" and _QUOTED.fullmatch(value):
        return _ESCAPE.sub(_unescape, value[1:-1])
    return value


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _wrapped_labels(stream: TextIO, header: Header) -> str:
    """Return the rest of a list of labels that goes on over more lines."""
    start = header.lines
    size = 0
    lines = [""]
    while "}" not in lines[-1]:
        line = read_line(stream)
        if not line or re.match(r"\s*@(attribute|data)\b", line, re.IGNORECASE):
            raise Refusal(
                f"The @attribute on line {start} opens a list of labels with {{ but does not close it."
            )
        header.lines += 1
        size += len(line)
        limits.check(size, limits.LINE_CHARACTERS, "characters or more in one list of labels")
        lines.append(without_comment(line))
    return " ".join(lines)


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if len(code) == 1:
        return _CONTROLS.get(code, code)
    if code.startswith("u"):
        return chr(int(code[1:], 16))
    return chr(int(code, 8))


def _declare(header: Header, text: str, line: int) -> None:
    """Add to the header the column that the `text` after an @attribute declares."""
    parts = _ATTRIBUTE.fullmatch(text)
    if not parts or not parts[2]:
        raise Refusal(f"Line {line} must give a name and a type after @attribute.")
    name = unquote(parts[1])
    declared = parts[2]
    word = re.split(r"[\s\[(]", declared)[0].lower()
    labels: tuple[str, ...] = ()
    if declared.startswith("{") and declared.endswith("}"):
        kind = Kind.NOMINAL
        labels = tuple(dict.fromkeys(map(unquote, split_values(declared[1:-1]))))
        limits.check(len(labels), limits.LABELS, f"labels in '{name}'")
    elif word in ("numeric", "real", "integer"):
        kind = Kind.NUMERIC
    elif word == "string":
        kind = Kind.STRING
    elif word == "date":
        kind = Kind.DATE
        pattern = declared[len("date") :].strip()
        header.date_patterns[name] = _strptime(unquote(pattern), name, line) if pattern else "ISO8601"
    elif word == "relational":
        raise Refusal(
            f"'{name}' on line {line} is relational: it holds a table in each row. Flatten it first."
        )
    else:
        raise Refusal(
            f"'{name}' on line {line} has the unknown type '{declared[:40]}'. "
            "The types are numeric, string, date and a list of labels in braces."
        )
    header.columns.append(Column(name, kind, labels))


def _strptime(java: str, name: str, line: int) -> str:
    """Return a date pattern of Java's as one of Python's."""

    def translate(found: re.Match[str]) -> str:
        text = found[0]
        if text.startswith("'"):
            return text[1:-1].replace("%", "%%") or "'"
        if code := _STRPTIME.get(text) or _STRPTIME.get(text[0]):
            return code
        raise Refusal(f"The date pattern of '{name}' on line {line} has '{text}', which is not supported.")

    return _JAVA_FIELD.sub(translate, java)
