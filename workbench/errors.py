"""The two exceptions that are not faults of the program."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """The request cannot be met. The message is for the user: it names the cause and, if it can, the fix."""

    def __str__(self) -> str:
        """It may quote half a character from a damaged file, which could not be printed."""
        return super().__str__().encode(errors="backslashreplace").decode()


class Stopped(Exception):
    """The user pressed Stop."""


@contextmanager
def exit_refused() -> Iterator[None]:
    """Goes round a plugin's code, whose `sys.exit` must fail that plugin and not end the program."""
    try:
        yield
    except SystemExit as exit:
        raise Refusal(f"The plugin tried to end the program: {explain(exit)}.") from exit


def explain(error: BaseException) -> str:
    """Any exception as a sentence that can be shown."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    detail = str(error).strip().partition("\n")[0]
    return f"{detail} ({type(error).__name__})" if detail else type(error).__name__


def unexpected(error: BaseException) -> str:
    """A fault of ours as a sentence. Its traceback goes to the log."""
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return f"Something unexpected went wrong: {explain(error).removesuffix('.')}."


def failure_reason(error: Exception) -> str:
    """Why one model failed, so that the others can go on. Stop is no failure, and is raised again."""
    if isinstance(error, Stopped):
        raise error
    if not isinstance(error, Refusal):
        logging.getLogger(__name__).info("A model failed", exc_info=error)
    return explain(error)
