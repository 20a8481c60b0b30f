"""What every kind of package says about the program."""

from dataclasses import dataclass
from importlib.metadata import metadata
from pathlib import Path

from workbench.gui.window import TITLE
from workbench.store.container import MODEL, PROJECT
from workbench.system.bundled import resource
from workbench.system.folders import APPLICATION

__all__ = ["APPLICATION", "TITLE"]

VERSION = metadata(APPLICATION)["Version"]
SUMMARY = metadata(APPLICATION)["Summary"]
COMMAND = "workbench"
ICON = resource("icons", "app.svg")

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / "build"
DIST = HERE.parent / "dist"
PROGRAM = BUILD / "frozen" / APPLICATION
NOTICES = BUILD / "THIRD-PARTY-NOTICES.txt"


@dataclass(frozen=True)
class FileType:
    """A kind of file that the program opens. `parent` is the more general MIME type that it is one of."""

    ending: str
    title: str
    mime: str
    parent: str


FILE_TYPES = (
    FileType("arff", "ARFF table", "text/x-arff", "text/plain"),
    FileType(PROJECT.ending, "Workbench project", "application/x-workbench-project", "application/zip"),
    FileType(MODEL.ending, "Workbench model", "application/x-workbench-model", "application/zip"),
)


def size(path: Path) -> int:
    """Return the bytes of a file, or of all that a folder holds."""
    return sum(entry.lstat().st_size for entry in (path, *path.rglob("*")))
