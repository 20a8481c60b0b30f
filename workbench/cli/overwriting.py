"""No command writes over a file that it reads, or works for a file that it cannot write."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from workbench.errors import Refusal
from workbench.system.files import refuse_unwritable

READ = ("file", "files", "table", "test", "scores", "model", "name")
WRITTEN = ("output", "save", "save_model", "diagram", "report")


def refuse_overwriting(arguments: Namespace) -> None:
    for target in _files(arguments, WRITTEN):
        if any(map(target.samefile, _files(arguments, READ))):
            raise Refusal(f"That would replace '{target}', which this command reads. Give another name.")
    for option in WRITTEN:
        if path := getattr(arguments, option, None):
            refuse_unwritable(path)


def _files(arguments: Namespace, options: tuple[str, ...]) -> Iterator[Path]:
    """Yield the existing files that these options name, or hold in a folder."""
    for option in options:
        given = getattr(arguments, option, None) or []
        if option == "table":  # a file with options of its own
            given = [word for text in given for word in shlex.split(text)]
        elif option == "model" and isinstance(given, list):  # SPECs, not a saved model
            continue
        for path in map(Path, given if isinstance(given, list) else [given]):
            yield from filter(Path.is_file, path.iterdir() if option == "files" and path.is_dir() else [path])
