"""The report: any runs as one HTML or PDF file."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from workbench.analyses.compare.result import DEFAULT_METRIC
from workbench.analyses.results import Result
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.document.contents import contents
from workbench.document.request import Request
from workbench.errors import Refusal
from workbench.system.files import atomic_write

FORMATS = {"html": "Web page", "pdf": "PDF"}
"""Each ending has a renderer of that name, which is imported only when it is needed."""


def write_report(
    results: Result | Sequence[Result],
    path: str | Path,
    title: str = "",
    rows: bool = False,
    preface: Sequence[Table | Chart | str] = (),
    *,
    metric: str = DEFAULT_METRIC,
    control: str | None = None,
    higher_is_better: bool = True,
) -> None:
    """Describe the runs' data, methods and results in a .html or .pdf file.

    It holds patients' rows only with `rows`. Models are tested against each other on `metric`, and in
    comparisons against `control` too. `higher_is_better` concerns imported scores.
    """
    renderer = import_module(f"{__name__}.{report_format(path)}")
    results = [results] if isinstance(results, Result) else results
    if not results and not preface:
        raise Refusal("There is nothing to report yet. Run an analysis first.")
    title = title.strip() or "Analysis report"
    blocks = contents(results, preface, Request(rows, metric, control, higher_is_better))
    made = renderer.render(title, blocks)
    with atomic_write(path) as stream:
        stream.write(made)


def report_format(path: str | Path) -> str:
    if (ending := Path(path).suffix.lower().removeprefix(".")) not in FORMATS:
        raise Refusal("A report's file name must end in .html or .pdf.")
    return ending
