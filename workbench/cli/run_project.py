"""`workbench run PROJECT`: every run again, and whether its numbers are still the saved ones."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from workbench.analyses.analysis import Result
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.display.table import Table
from workbench.document import write_report
from workbench.errors import Refusal
from workbench.registry import Registry
from workbench.store.project_file import load_project, repeat
from workbench.wording import count

TOLERANCE = 1e-9
"""Another processor may round differently."""


def run_project(path: Path, arguments: Namespace) -> Output:
    registry = Registry.discover()
    project = load_project(path, registry)
    if not project.runs:
        raise Refusal(f"'{path.name}' holds no runs to repeat.")
    with progress_bar("Repeating") as control:
        results = repeat(project, registry, options.chosen_engine(arguments), control)
    if arguments.report:
        write_report(results, arguments.report, path.stem, arguments.report_rows)
    runs = [
        (title, again, _same(saved, again))
        for (title, saved), again in zip(project.runs, results, strict=True)
    ]
    changed = sum(not same for _, _, same in runs)

    def record() -> dict[str, Any]:
        records = [
            {
                "title": title,
                "command": result.analysis.command(),
                "equal": same,
                "scores": result.figures().to_dict("index"),
            }
            for title, result, same in runs
        ]
        return {"equal": not changed, "runs": records}

    def blocks() -> Iterator[Table | str]:
        for title, result, same in runs:
            yield from (f"\n{title}: {'as saved' if same else 'NOT as saved'}", result.summary())
        outcome = f"{changed} gave other numbers than" if changed else "the numbers equal"
        yield f"\n{count(len(runs), 'run')} repeated; {outcome} the saved ones."

    unused = ["--data has no bearing on a project, which holds its own tables."] if arguments.data else []
    return Output(record, blocks, [*registry.notices, *project.notices, *unused])


def _same(saved: Result, again: Result) -> bool:
    before = saved.figures()
    after = again.figures()
    return (
        before.index.equals(after.index)
        and before.columns.equals(after.columns)
        and np.allclose(before.to_numpy(float), after.to_numpy(float), TOLERANCE, TOLERANCE, equal_nan=True)
    )
