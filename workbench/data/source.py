"""The recipe for a table: its file, how that is read, and the edits."""

from dataclasses import asdict, dataclass, field
from typing import Any

from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits
from workbench.data.options import ReadOptions
from workbench.data.reading import read_table

_SWITCHES = {
    "header": {True: "--header", False: "--no-header"},
    "day_first": {True: "--day-first", False: "--month-first"},
}


@dataclass(frozen=True)
class Source:
    path: str
    options: ReadOptions = field(default_factory=ReadOptions)
    edits: tuple[str, ...] = ()

    @classmethod
    def of(cls, data: Dataset) -> "Source":
        return cls(data.origin.path, data.origin.asked, data.edits) if data.origin else cls("")

    def load(self) -> Dataset:
        return apply_edits(read_table(self.path, self.options), *self.edits)

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Source":
        return cls(record["path"], ReadOptions(**record["options"]), tuple(record["edits"]))

    def to_json(self) -> dict[str, Any]:
        return {"path": self.path, "options": asdict(self.options), "edits": list(self.edits)}

    def arguments(self) -> list[str]:
        """Return the command-line arguments that load this table."""
        arguments = [self.path]
        for name, value in asdict(self.options).items():
            if value is None:
                continue
            arguments.append(_SWITCHES[name][value] if name in _SWITCHES else f"--{name}={value}")
        for edit in self.edits:
            arguments += ["--edit", edit]
        return arguments
