"""What the user should know of a table, together with what would settle it."""

from dataclasses import dataclass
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


class Notice(str):
    """A sentence that may quote cells. It goes wherever a plain sentence does."""

    shareable: str
    """The same finding with no cell quoted, for a report. If it is empty, a report only counts the notice."""
    fixes: tuple[Fix, ...]

    def __new__(cls, text: str, shareable: str = "", fixes: tuple[Fix, ...] = ()) -> Self:
        notice = super().__new__(cls, text)
        notice.shareable = shareable
        notice.fixes = tuple(fixes)
        return notice


def fixes_of(notice: str) -> tuple[Fix, ...]:
    """Return the fixes that a notice offers. A plain sentence has none."""
    return notice.fixes if isinstance(notice, Notice) else ()
