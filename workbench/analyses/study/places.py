"""A study's tables, and where each of them is on this machine."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from workbench.system.bundled import resource


class Status(StrEnum):
    FOUND = "Found"
    BUNDLED = "Bundled"
    MISSING = "Missing"
    LEFT_OUT = "Left out"


class Place(NamedTuple):
    status: Status
    path: Path | None = None


@dataclass(frozen=True)
class StudyTable:
    file: str
    origin: str = ""
    """Its creators, and where the public can get it."""
    sample: str = ""
    """The name of a bundled edition of the same table."""
    unusable: str = ""
    """Why it is never run."""

    def place(self, folder: Path | None) -> Place:
        """Return the table's file in the folder, or else its bundled edition, or else why there is none."""
        if self.unusable:
            return Place(Status.LEFT_OUT)
        if folder and (folder / self.file).is_file():
            return Place(Status.FOUND, (folder / self.file).absolute())
        if self.sample:
            return Place(Status.BUNDLED, resource("samples", self.sample))
        return Place(Status.MISSING)
