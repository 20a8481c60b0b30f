"""Printing a command's result, for people or as JSON."""

import io
import json
import math
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import rich.box
import rich.table
from rich.console import Console
from rich.progress import Progress
from rich.text import Text

from workbench.data.notices import Notice
from workbench.data.options import ReadOptions
from workbench.data.source import Source
from workbench.display.table import Table
from workbench.engine import Control
from workbench.errors import Refusal

_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True)
class Output:
    """Only the form that is asked for gets made."""

    record: Callable[[], dict[str, Any]]
    blocks: Callable[[], Iterable[Table | str]]
    notices: Sequence[Notice] = ()


def refuse_if_all_failed(models: Sequence[Any]) -> None:
    """Refuse a run with nothing but failures, for which status 0 would mislead a script."""
    if all(model.error for model in models):
        raise Refusal(" ".join(notice for model in models for notice in model.notices))


def print_output(output: Output, as_json: bool) -> None:
    notices = [_with_flags(notice) for notice in output.notices]
    if as_json:
        print(json.dumps(_plain({**output.record(), "notices": notices}), allow_nan=False), flush=True)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 200)
    for block in output.blocks():
        if isinstance(block, str):
            console.print(_text(block, "bold"), soft_wrap=True)
        else:
            _print_table(console, block)
    for notice in notices:
        console.print(_text(f"Note: {notice}", "yellow"), soft_wrap=True)


@contextmanager
def progress_bar(title: str) -> Iterator[Control]:
    """Show a bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield Control()
        return
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)

        def show(done: int, total: int, stage: str) -> None:
            bar.update(task, completed=done, total=total or None, description=stage or title)

        yield Control(progress=show)


def _with_flags(notice: Notice) -> str:
    """Return the notice, followed by the options that do what its buttons do in the window."""
    offers = []
    for fix in notice.fixes:
        source = Source("", fix.reading or ReadOptions(), (fix.edit,) if fix.edit else ())
        offers.append(f"({fix.label}: {shlex.join(source.arguments()[1:])})")
    return " ".join([notice, *offers])


def _print_table(console: Console, table: Table) -> None:
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    rows = [
        [table.text(cell, place) for place, cell in enumerate(row)]
        for row in table.frame.itertuples(index=False)
    ]
    roomy = sum(len(str(name)) + 4 for name in table.frame.columns) + 24 < console.width
    for position, name in enumerate(table.frame.columns):
        if table.is_numeric(position):  # text may wrap, but a number is never cut
            header = [str(name)] if roomy else str(name).split()
            width = max(map(len, [*header, *(row[position] for row in rows)]), default=0)
            grid.add_column(_text(str(name)), justify="right", width=width, min_width=width)
        else:
            grid.add_column(_text(str(name)), overflow="fold", min_width=8)
    for row in rows:
        grid.add_row(*map(_text, row))
    console.print()
    console.print(_text(table.title, "bold"))
    console.print(grid, crop=False)
    if table.note:
        console.print(_text(table.note, "dim"), soft_wrap=True)


def _text(text: str, style: str = "") -> Text:
    """Return users' text so that it can hold neither markup nor terminal commands."""
    return Text(_CONTROL_CODES.sub(" ", text), style)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
