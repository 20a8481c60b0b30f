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
        text = f"{record.levelname} at {record.pathname}:{record.lineno}"
        if record.name.partition(".")[0] == "workbench":
            text = str(record.msg)
        elif record.name == "py.warnings" and (place := re.match(r".*?:\d+: \w+", record.getMessage())):
            text = place[0]
        lines = [f"{self.formatTime(record)} {record.name}: {text}"]
        error = record.exc_info[1] if record.exc_info else None
        seen: set[int] = set()
        while error is not None and id(error) not in seen:
            heading = f"{'After ' * bool(seen)}{type(error).__name__}, raised at:\n"
            lines.append("".join([heading, *traceback.format_tb(error.__traceback__)]).rstrip())
            seen.add(id(error))
            error = error.__cause__ or error.__context__
        return "\n".join(lines)
