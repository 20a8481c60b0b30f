"""Declared parameters. Checks, forms, command-line help and the reference page are all made from them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, TypeAlias

from workbench.errors import Refusal
from workbench.notation.spec import Spec, Value, value_text
from workbench.wording import number_text, quoted, suggestion

Settings: TypeAlias = Mapping[str, Any]

REQUIRED: Any = ...
"""The default of a parameter that has none."""
AUTO = "auto"
"""How a default of `None`, which leaves the value to the algorithm, is written."""
YES = ("true", "yes", "on", "1")
NO = ("false", "no", "off", "0")


@dataclass(frozen=True)
class Parameter:
    """A setting that takes free text. Subclasses narrow what it takes."""

    name: str
    default: Any
    help: str
    _: KW_ONLY
    title: str = ""
    grid: tuple[Any, ...] = ()
    """The values that tuning tries by default."""
    when: tuple[str, tuple[Any, ...]] | None = None
    """Another parameter, and those of its values under which this one matters."""
    many: bool = False
    """Whether the value is a list of such values."""

    type: ClassVar[str] = "text"

    @property
    def label(self) -> str:
        words = self.name.replace("_", " ")
        return self.title or words[0].upper() + words[1:]

    @property
    def expects(self) -> str:
        """What a value must be, in words that follow "must be" in a refusal."""
        return "text"

    def applies(self, settings: Settings) -> bool:
        """Return whether this parameter matters, given the others' settings."""
        if self.when is None:
            return True
        other, values = self.when
        return settings[other] in values

    def parse(self, value: Value) -> Any:
        """Return the setting that a SPEC's value stands for, or refuse the value."""
        if self.default is None and isinstance(value, str) and value.lower() == AUTO:
            return None
        try:
            if self.many:
                items = (value,) if isinstance(value, str) else value
                return tuple(map(self._parse_item, items))
            return self._parse_item(value)
        except ValueError:
            raise Refusal(f"'{self.name}' must be {self.expects}, not {value_text(value)}.") from None

    def write(self, setting: Any) -> Value:
        """Return a setting as a SPEC's value. This is the inverse of `parse`."""
        if setting is None:
            return AUTO
        return tuple(map(self._write, setting)) if self.many else self._write(setting)

    def _parse_item(self, value: Value) -> Any:
        if not isinstance(value, str):
            raise ValueError(value)
        return self._parse(value)

    def _parse(self, text: str) -> Any:
        return text

    def _write(self, setting: Any) -> str:
        return str(setting)


@dataclass(frozen=True)
class Number(Parameter):
    """A finite number from `low` to `high`, both included."""

    low: float = 0
    high: float = 1e9

    type: ClassVar[str] = "number"

    @property
    def expects(self) -> str:
        return f"a {self.type} from {number_text(self.low)} to {number_text(self.high)}"

    def _parse(self, text: str) -> float:
        number = float(text)
        if not (math.isfinite(number) and self.low <= number <= self.high):
            raise ValueError(text)
        return number

    def _write(self, setting: Any) -> str:
        return number_text(setting)


@dataclass(frozen=True)
class Integer(Number):
    low: float = 1

    type: ClassVar[str] = "whole number"

    def _parse(self, text: str) -> int:
        number = super()._parse(text)
        if not number.is_integer():
            raise ValueError(text)
        return int(number)


@dataclass(frozen=True)
class Choice(Parameter):
    """One of `choices`, which may be typed in any case."""

    choices: tuple[str, ...] = ()

    type: ClassVar[str] = "choice"

    @property
    def expects(self) -> str:
        return f"one of {quoted(self.choices, most=30)}"

    def _parse(self, text: str) -> str:
        for choice in self.choices:
            if choice.lower() == text.lower():
                return choice
        raise ValueError(text)


@dataclass(frozen=True)
class Flag(Parameter):
    type: ClassVar[str] = "flag"

    @property
    def expects(self) -> str:
        return "true or false"

    def _parse(self, text: str) -> bool:
        if text.lower() in YES:
            return True
        if text.lower() in NO:
            return False
        raise ValueError(text)

    def _write(self, setting: Any) -> str:
        return "true" if setting else "false"


@dataclass(frozen=True)
class ColumnName(Parameter):
    """A column of the open table."""

    type: ClassVar[str] = "column"


@dataclass(frozen=True)
class Label(Parameter):
    """A value of the column that the parameter `column` names."""

    type: ClassVar[str] = "label"


@dataclass(frozen=True)
class PluginSpec(Parameter):
    """The SPEC of another plugin. The registry hands it to `make` as a `Configured`."""

    kind: str = "classifier"

    type: ClassVar[str] = "plugin"

    @property
    def expects(self) -> str:
        return f"the SPEC of a {self.kind}"


def settle(parameters: Sequence[Parameter], spec: Spec) -> dict[str, Any]:
    """Return every parameter's setting: the one in `spec`, checked, or else its default."""
    declared = {parameter.name.lower(): parameter for parameter in parameters}
    settings = {parameter.name: parameter.default for parameter in parameters}
    for key, value in spec.values.items():
        # A list of columns reads as well under `column` as under `columns`.
        parameter = declared.get(key.lower()) or declared.get(key.lower() + "s")
        if parameter is None:
            raise Refusal(f"'{spec.id}' has no parameter '{key}'. {suggestion(key, settings)}")
        try:
            settings[parameter.name] = parameter.parse(value)
        except Refusal as refusal:
            raise Refusal(f"In '{spec.id}', {refusal}") from None
    if absent := [name for name, setting in settings.items() if setting is REQUIRED]:
        raise Refusal(f"'{spec.id}' needs a value for {quoted(absent)}.")
    return settings


def write_spec(id: str, parameters: Sequence[Parameter], settings: Settings) -> Spec:
    """Return the shortest SPEC that gives these settings."""
    defaults = {parameter.name: parameter.default for parameter in parameters}
    settings = defaults | dict(settings)
    values = {}
    for parameter in parameters:
        setting = settings[parameter.name]
        if setting != parameter.default and parameter.applies(settings):
            values[parameter.name] = parameter.write(setting)
    return Spec(id, values)
