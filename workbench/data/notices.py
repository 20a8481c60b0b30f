"""What the user should know of a table or a run, together with what would settle it."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

from workbench.data.options import ReadOptions
from workbench.errors import Refusal, Stopped, explain

REASON_WITHHELD = "The reason is not shown, in case it quotes a cell."


@dataclass(frozen=True)
class Fix:
    """One way to settle a doubt: an edit, or other reading options. The window offers it as a button."""

    label: str
    """The few words on the button."""
    edit: str = ""
    """The SPEC of the edit to make."""
    reading: ReadOptions | None = None
    """The options to read the file again with. Those that are `None` stay as they were."""


class Severity(IntEnum):
    """Notices are shown in this order, since the window has room for only the first few."""

    DOUBT = 0
    """The results may be wrong or optimistic."""
    FAILURE = 1
    """Something that was asked for was not done."""
    ANSWER = 2
    """The program has settled a part of the question, such as which columns are no inputs."""
    NOTE = 3


class Notice(str):
    """A sentence for the user, which may quote cells. It is a string, so that scripts can print and search it."""

    shareable: str
    """The same finding with no cell quoted, for a report. If it is empty, a report only counts the notice."""
    fixes: tuple[Fix, ...]
    severity: Severity

    def __new__(
        cls, text: str, shareable: str = "", fixes: tuple[Fix, ...] = (), severity: Severity = Severity.NOTE
    ) -> Self:
        notice = super().__new__(cls, text)
        notice.shareable = shareable
        notice.fixes = tuple(fixes)
        notice.severity = Severity(severity)
        return notice

    def about(self, name: str) -> "Notice":
        """Return this notice behind the name of the table or the model that it concerns."""
        shareable = self.shareable and f"{name}: {self.shareable}"
        return Notice(f"{name}: {self}", shareable, severity=self.severity)

    def after(self, opening: str) -> "Notice":
        """Return this notice behind a sentence that quotes no patient."""
        shareable = f"{opening} {self.shareable}".strip()
        return Notice(f"{opening} {self}", shareable, self.fixes, self.severity)


def note(text: str) -> Notice:
    """Return a remark that quotes no patient."""
    return Notice(text, text)


def doubt(text: str) -> Notice:
    """Return a reason to doubt the results, which quotes no patient."""
    return Notice(text, text, severity=Severity.DOUBT)


def answered(text: str) -> Notice:
    """Return word of how a part of the question was settled, which quotes no patient."""
    return Notice(text, text, severity=Severity.ANSWER)


def failure(text: str) -> Notice:
    """Return word of something that failed, which quotes no patient."""
    return Notice(text, text, severity=Severity.FAILURE)


def reason_of(error: BaseException) -> Notice:
    """Return why something failed. The words of another's exception are not shareable, as they may quote a cell."""
    text = explain(error)
    return Notice(text, _shareable_reason(error), severity=Severity.FAILURE)


def _shareable_reason(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return explain(error)
    if not isinstance(error, Refusal):
        return REASON_WITHHELD
    if error.args and isinstance(error.args[0], Notice):
        return error.args[0].shareable or REASON_WITHHELD
    # A refusal may pass on the words of its cause.
    if error.__cause__ and _shareable_reason(error.__cause__) == REASON_WITHHELD:
        return REASON_WITHHELD
    return explain(error)


def failure_reason(error: Exception) -> Notice:
    """Return why one model failed, so that the others can go on. `Stopped` is raised again."""
    if isinstance(error, Stopped):
        raise error
    if not isinstance(error, Refusal):
        logging.getLogger(__name__).info("A model failed", exc_info=error)
    return reason_of(error)


def gravest_first(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """Return the notices by severity. Among equals, those that offer a fix lead, and the rest keep their order."""
    return tuple(sorted(notices, key=lambda notice: (notice.severity, not notice.fixes)))
