"""The files that ship with the program. This module loads nothing heavy."""

import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    return Path(str(files("workbench_resources").joinpath(*parts)))


@dataclass(frozen=True)
class Sample:
    file: str
    title: str
    about: str
    rows: int
    credit: str

    @property
    def path(self) -> Path:
        return resource("samples", self.file)


def samples() -> list[Sample]:
    return [Sample(**entry) for entry in json.loads(resource("samples", "index.json").read_bytes())]


def studies() -> dict[str, Path]:
    """The files of the published studies, by the names that `workbench run` takes."""
    return {path.stem: path for path in sorted(resource("studies").glob("*.json"))}
