"""`workbench run PROJECT`: every run again, and whether its numbers are still the saved ones."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from workbench.analyses.analysis import Result
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.data.notices import note
from workbench.display.table import Table
from workbench.document import write_report
from workbench.errors import Refusal
from workbench.registry import Registry
from workbench.store.project_file import load_project, repeat
from workbench.wording import count

TOLERANCE = 1e-9
"""Another processor may round differently."""


class Repeated(NamedTuple):
    title: str
    result: Result
    is_as_saved: bool


def run_project(path: Path, arguments: Namespace) -> Output:
    registry = Registry.discover()
    project = load_project(path, registry)
    if not project.runs:
        raise Refusal(f"'{path.name}' holds no runs to repeat.")
    with progress_bar("Repeating") as control:
        results = repeat(project, registry, options.chosen_engine(arguments), control)
    if arguments.report:
        write_report(results, arguments.report, path.stem, arguments.report_rows, registry=registry)
    runs = [
        Repeated(title, again, _have_same_figures(saved, again))
        for (title, saved), again in zip(project.runs, results, strict=True)
    ]

    notices = [*registry.notices, *project.notices]
    if arguments.data:
        notices.append(note("--data has no bearing on a project, which holds its own tables."))
    if arguments.show:
        notices.append(
            note("--show has no bearing on a project, of whose runs only the summaries are given.")
        )
    return Output(lambda: _record(runs), lambda: _blocks(runs), notices)


def _record(runs: Sequence[Repeated]) -> dict[str, Any]:
    records = [
        {
            "title": run.title,
            "command": run.result.analysis.command(),
            "equal": run.is_as_saved,
            "scores": run.result.figures().to_dict("index"),
        }
        for run in runs
    ]
    return {"equal": all(run.is_as_saved for run in runs), "runs": records}


def _blocks(runs: Sequence[Repeated]) -> Iterator[Table | str]:
    for run in runs:
        yield f"\n{run.title}: {'as saved' if run.is_as_saved else 'NOT as saved'}"
        yield run.result.summary()
    changed = sum(not run.is_as_saved for run in runs)
    verdict = f"{changed} gave other numbers than" if changed else "the numbers equal"
    yield f"\n{count(len(runs), 'run')} repeated; {verdict} the saved ones."


def _have_same_figures(saved: Result, again: Result) -> bool:
    before = saved.figures()
    after = again.figures()
    if not before.index.equals(after.index) or not before.columns.equals(after.columns):
        return False
    return np.allclose(
        before.to_numpy(float), after.to_numpy(float), rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True
    )
