"""The finished cells of comparisons, kept in a folder. They hold predictions, but no patient's values."""

from collections import ChainMap
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.errors import Refusal
from workbench.evaluation.records import Trial
from workbench.store import records, serialiser
from workbench.store.catalogue import Catalogue
from workbench.store.container import Container, damage_refused
from workbench.system.folders import user_folder

CELL = Container("cell", 1, "wbcell")
_CATALOGUE = Catalogue((*records.TRIALS, records.NOTICE))


class CellFolder(MutableMapping[str, list[Trial]]):
    """The trials of each cell, which is one model on one table. Each key has a file."""

    def __init__(self, folder: str | Path) -> None:
        self._folder = Path(folder)
        self.recalled: set[str] = set()
        """The keys of the cells that were read."""

    def make(self) -> None:
        """Make the folder, for this user alone, unless it is there."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal(f"The folder '{self._folder}' could not be made: {error.strerror}.") from error

    def __getitem__(self, key: str) -> list[Trial]:
        try:
            with damage_refused(self._path(key)):
                _, parts = CELL.read(self._path(key))
                trials = serialiser.load(parts, _CATALOGUE)
        except Refusal:  # a cell that is absent or damaged is simply run again
            raise KeyError(key) from None
        self.recalled.add(key)
        return trials

    def __setitem__(self, key: str, trials: list[Trial]) -> None:
        self.make()
        CELL.write(self._path(key), {}, serialiser.dump(trials, _CATALOGUE))

    def __delitem__(self, key: str) -> None:
        self._path(key).unlink()

    def __iter__(self) -> Iterator[str]:
        return (path.stem for path in self._folder.glob(f"*.{CELL.ending}"))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.{CELL.ending}"


@contextmanager
def kept_cells(folder: str | None = None) -> Iterator[MutableMapping[str, list[Trial]]]:
    """Yield where a command keeps its finished cells.

    Without a folder they go to the disk only if the command ends early, and stay until a command has used them.
    """
    if folder:
        chosen = CellFolder(folder)
        chosen.make()  # or a bad name would show only after the first cell
        yield chosen
        return
    finished: dict[str, list[Trial]] = {}
    unfinished = CellFolder(user_folder() / "unfinished")
    try:
        yield ChainMap(finished, unfinished)
    except BaseException as error:
        if finished:
            with suppress(Refusal):  # the first failure is the one to tell
                unfinished.update(finished)
                error.add_note("The finished cells are kept, and the same command goes on from them.")
        raise
    for key in unfinished.recalled:
        with suppress(OSError):
            del unfinished[key]
