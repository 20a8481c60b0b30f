"""The SPEC notation, `id:key=value,key=value`, which names a model, a step or an edit.

A value is bare text, quoted text or a `[list, of, values]`. Bare text may hold commas inside round brackets,
and a SPEC may be written `id(key=value)`, so SPECs nest: `knn:k=5,steps=[scale,select(k=10)]`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn, TypeAlias

from workbench.errors import Refusal

Value: TypeAlias = "str | tuple[Value, ...]"

DEEPEST = 20
_HEAD = re.compile(r"\s*([\w.-]+)\s*(?::(.*)|\((.*)\)\s*)?", re.DOTALL)
_KEY = re.compile(r"\s*([\w.-]+)\s*=")
_QUOTED = re.compile(r"""\s*(["'])((?:\\.|(?!\1)[^\\])*)\1\s*""", re.DOTALL)


@dataclass(frozen=True)
class Spec:
    """An id and its values. The values stay text here; the declared parameters give them their types."""

    id: str
    values: Mapping[str, Value] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "Spec":
        head = _HEAD.fullmatch(text)
        if not head:
            raise Refusal(f"'{text}' is not of the form id or id:key=value,key=value.")
        id, after_colon, in_brackets = head.groups()
        arguments = after_colon or in_brackets or ""
        return cls(id.lower(), _Parser(arguments, whole=text).pairs())

    def __str__(self) -> str:
        return f"{self.id}:{self.arguments}" if self.values else self.id

    @property
    def nested(self) -> str:
        """The form that can stand as a value inside another SPEC."""
        return f"{self.id}({self.arguments})" if self.values else self.id

    @property
    def arguments(self) -> str:
        return ",".join(f"{key}={value_text(value)}" for key, value in self.values.items())


def parse_value(text: str) -> Value:
    """Return the text or the list that is written in `text`."""
    return Spec.parse(f"value:value={text}").values["value"]


def value_text(value: Value) -> str:
    """Return a value as it is written in a SPEC, in quotes only if it needs them."""
    if not isinstance(value, str):
        return f"[{','.join(map(value_text, value))}]"
    if value and _reads_bare(value):
        return value
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def _reads_bare(text: str) -> bool:
    """Return whether the text, written without quotes, would be read back the same."""
    if '"' in text or "'" in text:  # inside a nested SPEC, a quote could hide a bracket
        return False
    try:
        return _Parser(text + ",", whole=text).value() == text
    except Refusal:
        return False


class _Parser:
    """Reads `text` from left to right. `whole` is the SPEC that it is part of, which a refusal quotes."""

    def __init__(self, text: str, whole: str) -> None:
        self.text = text
        self.whole = whole
        self.position = 0

    def pairs(self) -> dict[str, Value]:
        pairs: dict[str, Value] = {}
        while self._peek():
            key = _KEY.match(self.text, self.position)
            if not key:
                self._fail(f"expected key=value at '{self.text[self.position :]}'. Write a list as [a,b]")
            if key[1] in pairs:
                self._fail(f"'{key[1]}' is given twice")
            self.position = key.end()
            pairs[key[1]] = self.value()
            if self._peek() and not self._take(","):
                self._fail(f"expected a comma before '{self.text[self.position :]}'")
        return pairs

    def value(self, depth: int = 0) -> Value:
        if depth > DEEPEST:
            self._fail("its lists are nested too deeply")
        if self._take("["):
            items = []
            while not self._take("]"):
                items.append(self.value(depth + 1))
                if not self._take(",") and self._peek() != "]":
                    self._fail("a [ is not closed")
            return tuple(items)
        if self._peek() in ("'", '"'):
            quoted = _QUOTED.match(self.text, self.position)
            if not quoted:
                self._fail("a quote is not closed")
            self.position = quoted.end()
            return re.sub(r"\\(.)", r"\1", quoted[2], flags=re.DOTALL)
        return self._bare()

    def _bare(self) -> str:
        """Read unquoted text, up to a comma or a `]` that lies in none of its own brackets."""
        start = self.position
        depth = 0
        while self.position < len(self.text) and (depth or self.text[self.position] not in ",]"):
            char = self.text[self.position]
            if depth and char == '"' and (quoted := _QUOTED.match(self.text, self.position)):
                self.position = quoted.end()
                continue
            if char in "([":
                depth += 1
            elif char in ")]":
                depth -= 1
            if depth > DEEPEST:
                self._fail("its brackets are nested too deeply")
            if depth < 0:
                self._fail("its brackets do not match. Put the value in quotes")
            self.position += 1
        if depth:
            self._fail("a bracket is not closed. Put the value in quotes")
        return self.text[start : self.position].strip()

    def _peek(self) -> str:
        """Skip any spaces, and return the next character without taking it. At the end it is empty."""
        while self.text[self.position : self.position + 1].isspace():
            self.position += 1
        return self.text[self.position : self.position + 1]

    def _take(self, char: str) -> bool:
        """Move past `char` if it comes next, and return whether it did."""
        if self._peek() != char:
            return False
        self.position += 1
        return True

    def _fail(self, reason: str) -> NoReturn:
        raise Refusal(f"'{self.whole}' cannot be read: {reason}.")
