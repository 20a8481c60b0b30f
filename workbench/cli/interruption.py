"""A command that is asked to end before it is done."""

from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from workbench.cli.output import Output

CTRL_C = 130


class Interrupted(KeyboardInterrupt):
    """Any request to end unwinds as Ctrl-C does, so that what is finished is kept and no draft is left."""

    def __init__(self, status: int) -> None:
        super().__init__()
        self.status = status
        self.finished: Output | None = None
        """What the command can print all the same."""


def interrupt(status: int) -> NoReturn:
    raise Interrupted(status)
