"""The files that ship with the program. This module loads nothing heavy."""

import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path


def resource(*parts: str) -> Path:
    """Return the path of a bundled file or folder."""
    return Path(str(files("workbench_resources").joinpath(*parts)))


@dataclass(frozen=True)
class SampleTable:
    """A table that ships with the program, as `samples/index.json` describes it."""

    file: str
    title: str
    about: str
    rows: int
    credit: str
    has_classes: bool = True
    """Whether its target is nominal."""

    @property
    def path(self) -> Path:
        return resource("samples", self.file)


def samples() -> list[SampleTable]:
    index = json.loads(resource("samples", "index.json").read_bytes())
    return [SampleTable(**entry) for entry in index]


def studies() -> dict[str, Path]:
    """Return the files of the published studies, by the names that `workbench run` takes."""
    return {path.stem: path for path in sorted(resource("studies").glob("*.json"))}
