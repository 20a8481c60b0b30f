"""What the user should know of a table or a run, together with what would settle it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

from workbench.data.options import ReadOptions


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


def gravest_first(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """Return the notices by severity. Among equals, those that offer a fix lead, and the rest keep their order."""
    return tuple(sorted(notices, key=lambda notice: (notice.severity, not notice.fixes)))


def fixes_of(notice: str) -> tuple[Fix, ...]:
    """Return the fixes that a notice offers. A plain sentence has none."""
    return notice.fixes if isinstance(notice, Notice) else ()
