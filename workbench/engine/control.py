"""What an analysis and the one who started it say to each other while it runs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from workbench.errors import Stopped

T = TypeVar("T")


class StopFlag:
    """Set once to ask running work to end. It is one byte, so that a compiled kernel can poll it too."""

    def __init__(self) -> None:
        self.byte = bytearray(1)

    def set(self) -> None:
        self.byte[0] = 1

    def is_set(self) -> bool:
        return bool(self.byte[0])

    def check(self) -> None:
        """Raise `Stopped` if the flag is set."""
        if self.byte[0]:
            raise Stopped


@dataclass(frozen=True, eq=False)
class Task(Generic[T]):
    """One piece of work, which an engine runs as `work(table, stop)`."""

    work: Callable[[Any, StopFlag], T]
    table: Any
    """What `work` is given. Many tasks share one, and an engine sends it to another machine only once."""


@dataclass(frozen=True)
class Control:
    """The caller's hold on a run: a flag that stops it, and a function that hears of its progress."""

    stop: StopFlag = field(default_factory=StopFlag)
    progress: Callable[[int, int, str], None] = lambda done, total, stage: None
    """It is called with the number of tasks done, the number in all, and what else is going on, if anything."""


class Engine(Protocol):
    """Something that runs tasks, about `workers` of them at a time."""

    workers: int

    def run(self, tasks: Sequence[Task[T]], control: Control) -> Iterator[tuple[int, T]]:
        """Yield each task's position and value as it finishes. Raise `Stopped` at once on Stop."""
