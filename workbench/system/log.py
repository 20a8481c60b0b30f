"""The log file, which takes what users should not have to read: where errors and warnings arose."""

import logging
import re
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from workbench.system.folders import user_folder


def log_file() -> Path:
    return user_folder() / "workbench.log"


def start_log() -> Path:
    """Send this process's log records and warnings to the log file, and return its path."""
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):  # a read-only home is no reason not to run
        user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    handler.setFormatter(_WithoutValues())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("workbench").setLevel(logging.INFO)
    logging.captureWarnings(True)
    return log_file()


class _WithoutValues(logging.Formatter):
    """Leaves out the words of exceptions and of libraries, which may quote a patient. Users share their logs."""

    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.name}: {_shareable_text(record)}"]
        error = record.exc_info[1] if record.exc_info else None
        seen: set[int] = set()
        while error is not None and id(error) not in seen:
            heading = f"{type(error).__name__}, raised at:\n"
            if seen:
                heading = f"After {heading}"
            frames = "".join(traceback.format_tb(error.__traceback__))
            lines.append((heading + frames).rstrip())
            seen.add(id(error))
            error = error.__cause__ or error.__context__
        return "\n".join(lines)


def _shareable_text(record: logging.LogRecord) -> str:
    """Return our own message without its arguments, and of another's only where it arose."""
    if record.name.partition(".")[0] == "workbench":
        return str(record.msg)
    if record.name == "py.warnings":
        place_and_category = re.match(r".*?:\d+: \w+", record.getMessage())
        if place_and_category:
            return place_and_category[0]
    return f"{record.levelname} at {record.pathname}:{record.lineno}"
