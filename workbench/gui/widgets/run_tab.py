"""What the tabs that run an analysis share: Start and Stop, the history, and the place for results."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import Qt

from workbench.data.notices import Notice, note
from workbench.display.view import View
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.gui.session import Session, State
from workbench.gui.widgets.basics import Item, card, label
from workbench.gui.widgets.layout import SplitTab
from workbench.gui.widgets.notices import ErrorBar
from workbench.gui.widgets.run_bar import RunBar
from workbench.gui.widgets.runs import History, Run

WAITING = "Working…\nSome models are compiled the first time that they are used, which takes some seconds."


class Saveable(Protocol):
    def saved(self) -> dict[str, Any]: ...

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Put back what `saved` gave. Whatever is not given goes back to its default."""


class RunTab(SplitTab):
    follows_the_table = True
    """Whether it runs on the open table."""

    def __init__(self, session: Session, settings: list[Item], results: Any, invitation: str) -> None:
        """`results` is a widget with the signal `seen`, as `ViewPages` has it."""
        super().__init__()
        self.session = session
        self._results = results
        self._shows_unfinished = False
        self._edited_since_removal = False
        self.run_bar = RunBar(self)
        self.errors = ErrorBar()
        self.history = History()
        self._idle_text = invitation
        self._invitation = label(invitation, "faint")
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.set_sides(
            card(*settings, self.run_bar, gap=6),
            card(self.errors, self.history, (self._invitation, 1), (results, 1), margin=10, gap=6),
        )
        results.seen.connect(self._note_seen)
        self.run_bar.start_pressed.connect(self._start)
        self.run_bar.job.finished.connect(self.add_run)
        self.run_bar.job.failed.connect(self.errors.set)
        self.run_bar.job.running_changed.connect(self._invite)
        self.history.chosen.connect(self._refresh)
        self.history.reapplied.connect(self._reapply)
        self.history.removed.connect(self._note_removal)
        session.changed.connect(self._follow_session)
        session.changed.connect(self.check_readiness)
        session.job.running_changed.connect(self.check_readiness)
        self._refresh()

    def work(self) -> Callable[..., Any]:
        """Return the function that Start calls with `control=`, or refuse if the settings are wrong."""
        raise NotImplementedError

    def readiness(self) -> tuple[bool, str]:
        """Return whether Start can be pressed, and what it would run, or what is lacking."""
        raise NotImplementedError

    def title(self, result: Any) -> str:
        """Return what the history calls a run."""
        raise NotImplementedError

    def show_run(self, run: Run, *remarks: Notice) -> None:
        """Show a run's results. The `remarks` say how it differs from the open table."""
        raise NotImplementedError

    def set_analysis(self, analysis: Any) -> None:
        """Put the settings as they were for this analysis."""
        raise NotImplementedError

    def controls(self) -> Mapping[str, Saveable]:
        """Return the controls whose values a project keeps, by their names in its file."""
        return {}

    def saved(self) -> dict[str, Any]:
        values = {name: control.saved() for name, control in self.controls().items()}
        return values | {"count": self.history.count, "shown": self.history.box.currentIndex()}

    def restore(self, saved: Mapping[str, Any], runs: list[Run]) -> None:
        for name, control in self.controls().items():
            control.restore(saved.get(name, {}))
        for run in runs:
            run.title = run.title or self.title(run.result)
        self.history.count = saved.get("count", len(runs))
        self.history.set_runs(runs[::-1], saved.get("shown", 0))

    def clear(self) -> None:
        self.run_bar.job.stop()
        self.errors.hide()
        self.history.clear()

    def add_run(self, run: Run) -> None:
        self.history.add(run, " · ".join(filter(None, [run.title, self.title(run.result)])))
        self.run_bar.status.setText(f"Finished in {run.result.seconds:.2f} s.")

    def check_readiness(self) -> None:
        if self.session.has_table or not self.follows_the_table:
            ready, status = self.readiness()
            self.run_bar.allow(ready and not self.session.job.running, status)

    def begin(self, work: Callable[..., Any]) -> None:
        self.errors.hide()
        state = self.session.state if self.follows_the_table else None
        self.run_bar.job.start(partial(_run, work, state))

    def show_unfinished(self, caption: str) -> None:
        """Make room for results that are in no run of the history, until one of those is chosen."""
        self._shows_unfinished = True
        self._invitation.hide()
        self.history.step_aside(caption)
        self.history.show()
        self._results.show()

    @property
    def removal_is_next_to_undo(self) -> bool:
        return self.history.can_put_back and not self._edited_since_removal

    def _note_seen(self, view: View[Any], picks: Mapping[str, Any]) -> None:
        if run := self.history.current:
            run.choices = view.after_seeing(run.choices, picks)

    def _note_removal(self) -> None:
        self._edited_since_removal = False

    def _follow_session(self) -> None:
        self._edited_since_removal = True
        if not self._shows_unfinished:
            self._refresh()

    def _start(self) -> None:
        try:
            self.begin(self.work())
        except Refusal as refusal:
            self.errors.set(str(refusal))

    def _invite(self, running: bool) -> None:
        self._invitation.setText(WAITING if running else self._idle_text)

    def _refresh(self) -> None:
        self._shows_unfinished = False
        run = self.history.current
        self._invitation.setVisible(run is None)
        self.history.setVisible(run is not None or self.history.can_put_back)
        self._results.setVisible(run is not None)
        if run is None:
            return
        if run.state is None or run.state.learns_as(self.session.state):
            self.show_run(run)
        elif run.state.as_read is self.session.state.as_read:
            self.show_run(run, note("This run is from before your last changes."))
        else:
            self.show_run(run, note("This run is from another table."))

    def _reapply(self) -> None:
        if run := self.history.current:
            self.set_analysis(run.result.analysis)
            if run.state:
                self.session.restore(run.state)


def _run(work: Callable[..., Any], state: State | None, control: Control) -> Run:
    return Run(work(control=control), state)
