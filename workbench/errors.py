"""The two exceptions that are not faults of the program."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """The request cannot be met. The message is for the user: it names the cause and, if it can, the fix."""

    def __str__(self) -> str:
        """Return the message, escaping any half character that it quotes from a damaged file."""
        return super().__str__().encode(errors="backslashreplace").decode()


class Stopped(Exception):
    """The user pressed Stop."""


@contextmanager
def exit_refused() -> Iterator[None]:
    """Turn a plugin's `sys.exit` into a refusal, so that it fails the plugin and not the program."""
    try:
        yield
    except SystemExit as exit:
        raise Refusal(f"The plugin tried to end the program: {explain(exit)}.") from exit


def explain(error: BaseException) -> str:
    """Return any exception as a sentence that can be shown."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    detail = str(error).strip().partition("\n")[0]
    return f"{detail} ({type(error).__name__})" if detail else type(error).__name__


def unexpected(error: BaseException) -> str:
    """Log the traceback of a fault of ours, and return a sentence about it for the user."""
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return f"Something unexpected went wrong: {explain(error).removesuffix('.')}."
