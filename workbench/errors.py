"""The two exceptions that are not faults of the program."""


class Refusal(Exception):
    """The request cannot be met. The message is for the user: it names the cause and, if it can, the fix."""


class Stopped(Exception):
    """The user pressed Stop."""


def explain(error: BaseException) -> str:
    """Any exception as a sentence that can be shown."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    detail = str(error).strip().partition("\n")[0]
    return f"{detail} ({type(error).__name__})" if detail else type(error).__name__
