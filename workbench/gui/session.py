"""The open table with its edits and steps, and the way back to each earlier state."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.analyses.profile.preview import suited_steps
from workbench.analyses.profile.request import profile
from workbench.analyses.profile.result import Profile
from workbench.data.dataset import Dataset
from workbench.data.edits import apply_edits, describe_edit
from workbench.data.notices import Fix, Notice, Severity
from workbench.data.options import ReadOptions
from workbench.data.reading import read_table
from workbench.data.source import Source
from workbench.errors import Refusal
from workbench.gui.jobs import Job
from workbench.notation.spec import Spec
from workbench.registry import Registry

UNDO_DEPTH = 40


@dataclass(frozen=True, eq=False)
class State:
    """The open table at one moment. Edits are replayed on `as_read` when an earlier one is removed."""

    as_read: Dataset
    profile: Profile
    steps: tuple[str, ...] = ()

    @property
    def data(self) -> Dataset:
        return self.profile.data

    def learns_as(self, other: "State") -> bool:
        """Return whether models would make the same predictions in both states."""
        is_same_table = self.as_read is other.as_read and self._fitting_edits() == other._fitting_edits()
        return is_same_table and self.steps == other.steps

    def _fitting_edits(self) -> list[str]:
        """Return the edits that bear on a fit. The positive class does not."""
        return [edit for edit in self.data.edits if Spec.parse(edit).id != "positive"]


class Session(QObject):
    """Changes are worked out behind the window, in the order asked for. One that fails changes nothing."""

    changed = Signal()
    refused = Signal(str)
    opened = Signal(str)
    unreadable = Signal(str, object)
    """It carries the path of a file that was refused, and the options that it was read with."""

    def __init__(self, parent: QObject, registry: Registry) -> None:
        super().__init__(parent)
        self.registry = registry
        self._past: deque[State] = deque(maxlen=UNDO_DEPTH + 1)
        self._future: list[State] = []
        self._waiting: deque[Callable[[State], State]] = deque()
        self._opening: tuple[str, ReadOptions] | None = None
        self.job = Job(self)
        self.job.finished.connect(self._enter)
        self.job.failed.connect(self._refuse)

    @property
    def state(self) -> State:
        return self._past[-1]

    @property
    def has_table(self) -> bool:
        return bool(self._past)

    @property
    def can_undo(self) -> bool:
        return len(self._past) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def open(self, path: str, options: ReadOptions | None = None) -> None:
        """Open a table. The same file read with other options keeps its edits and steps."""
        origin = self.state.data.origin if self.has_table else None
        if options and origin and origin.path == path:
            self.open_source(Source(path, options, self.state.data.edits), self.state.steps)
        else:
            self.open_source(Source(path, options or ReadOptions()))

    def open_source(self, source: Source, steps: tuple[str, ...] = ()) -> None:
        self._begin(source, partial(_read, source, steps))

    def open_table(self, data: Dataset) -> None:
        """Open a table that is at hand, whose file may be gone."""
        self._begin(Source.of(data), partial(_at_hand, data))

    def edit(self, *specs: str) -> None:
        """Make these edits, as one step for Undo."""
        if specs:
            self._change(partial(_edited, specs))

    def apply_fix(self, fix: Fix) -> None:
        """Do what a notice offers."""
        if fix.edit:
            self.edit(fix.edit)
        elif fix.reading and (origin := self.state.data.origin):
            given = {name: value for name, value in asdict(fix.reading).items() if value is not None}
            self.open(origin.path, replace(origin.asked, **given))

    def set_edits(self, specs: Sequence[str]) -> None:
        self._change(partial(_replayed, specs))

    def set_steps(self, steps: Sequence[str]) -> None:
        self._change(partial(replace, steps=tuple(steps)))

    def put_step(self, position: int, spec: str) -> None:
        """Replace the step in this position, or add one at the end. A step that the outcome cannot have is refused."""
        self._change(partial(_with_step, position, spec, self.registry))

    def restore(self, state: State) -> None:
        """Go to an earlier state, as one step for Undo."""
        if not self.has_table or state is not self.state:
            self._abandon()
            self._enter(state)

    def reset(self, state: State | None) -> None:
        """Begin anew, with nothing to undo."""
        self._abandon()
        self._past.clear()
        self._future.clear()
        if state:
            self._past.append(state)
        self.changed.emit()

    def undo(self) -> None:
        if self.job.running:
            self._abandon()
        elif self.can_undo:
            self._future.append(self._past.pop())
        self.changed.emit()

    def redo(self) -> None:
        if self.can_redo and not self.job.running:
            self._past.append(self._future.pop())
            self.changed.emit()

    def _begin(self, source: Source, opening: Callable[[], State]) -> None:
        self._waiting.clear()
        self._opening = source.path, source.options
        self.job.call(opening)

    def _change(self, change: Callable[[State], State]) -> None:
        self._waiting.append(change)
        self._start_next_change()

    def _start_next_change(self) -> None:
        if self._waiting and not self.job.running:
            self.job.call(self._waiting.popleft(), self.state)

    def _abandon(self) -> None:
        self._waiting.clear()
        self._opening = None
        self.job.stop()

    def _enter(self, state: State) -> None:
        was_opening = self._opening is not None
        self._opening = None
        self._past.append(state)
        self._future.clear()
        self.changed.emit()
        if was_opening and state.data.origin:
            self.opened.emit(state.data.origin.path)
        self._start_next_change()

    def _refuse(self, message: str) -> None:
        opening = self._opening
        self._abandon()
        self.refused.emit(message)
        if opening:
            self.unreadable.emit(*opening)


def _read(source: Source, steps: tuple[str, ...]) -> State:
    as_read = read_table(source.path, source.options)
    data = as_read
    for spec in source.edits:
        try:
            data = apply_edits(data, spec)
        except Refusal as refusal:
            text = f"The edit '{describe_edit(spec)}' no longer applies. {refusal}"
            data = data.with_notices(Notice(text, "An edit no longer applies.", severity=Severity.FAILURE))
    return State(as_read, profile(data), steps)


def _at_hand(data: Dataset) -> State:
    return State(data.as_read, profile(data))


def _edited(specs: Sequence[str], state: State) -> State:
    return replace(state, profile=profile(apply_edits(state.data, *specs)))


def _with_step(position: int, spec: str, registry: Registry, state: State) -> State:
    suited_steps(state.data, [spec], registry)
    return replace(state, steps=(*state.steps[:position], spec, *state.steps[position + 1 :]))


def _replayed(specs: Sequence[str], state: State) -> State:
    return replace(state, profile=profile(apply_edits(state.as_read, *specs)))
