"""The log file, which takes what users should not have to read: tracebacks and libraries' warnings."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from workbench.folders import user_folder


def log_file() -> Path:
    return user_folder() / "workbench.log"


def start_log() -> Path:
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):  # a read-only home is no reason not to run
        user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s: %(message)s")
    logging.getLogger("workbench").setLevel(logging.INFO)
    logging.captureWarnings(True)
    return log_file()
