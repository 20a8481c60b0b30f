"""The report: any runs as one HTML or PDF file."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from workbench.analyses.analysis import Result
from workbench.display.choices import Choices
from workbench.display.view import Medium, Subject
from workbench.document.blocks import Part
from workbench.document.contents import contents
from workbench.errors import Refusal
from workbench.registry import Registry
from workbench.system.files import atomic_write

FORMATS = {"html": "Web page", "pdf": "PDF"}
"""Each ending has a renderer of that name, which is imported only when it is needed."""


def write_report(
    results: Result | Sequence[Result],
    path: str | Path,
    title: str = "",
    rows: bool = False,
    preface: Sequence[Part] = (),
    *,
    metric: str | None = None,
    control: str | None = None,
    higher_is_better: bool = True,
    subgroups: Sequence[str] = (),
    show: Iterable[str] = (),
    choices: Sequence[Choices] | None = None,
    registry: Registry | None = None,
) -> None:
    """Describe the runs' data, methods and results in a .html or .pdf file.

    It holds patients' rows only with `rows`. Models are tested against each other on `metric`, and in comparisons
    against `control` too. `higher_is_better` concerns imported scores. `subgroups` names columns to score the
    models by, and `show` has the ids of further views, or "all". `choices` has such wishes for each run apart.
    """
    renderer = import_module(f"{__name__}.{report_format(path)}")
    results = [results] if isinstance(results, Result) else results
    if not results and not preface:
        raise Refusal("There is nothing to report yet. Run an analysis first.")
    picks: dict[str, Sequence[object]] = {
        "metric": [metric] if metric else [],
        "control": [control] if control else [],
        "higher_is_better": [] if higher_is_better else [False],
        "subgroups": subgroups,
    }
    asked = frozenset([*show, "subgroups"] if subgroups else show)
    Choices(frozenset(show)).check(view.id for result in results for view in result.views)
    for_all = Choices(asked, {id: values for id, values in picks.items() if values})
    subjects = [
        Subject(
            result,
            Medium.REPORT,
            choices=result.analysis.usual_choices | of_run | for_all,
            is_private=not rows,
            registry=registry,
        )
        for result, of_run in zip(results, choices or [Choices()] * len(results), strict=True)
    ]
    title = title.strip() or "Analysis report"
    blocks = contents(subjects, preface, is_private=not rows)
    made = renderer.render(title, blocks)
    with atomic_write(path) as stream:
        stream.write(made)


def report_format(path: str | Path) -> str:
    if (ending := Path(path).suffix.lower().removeprefix(".")) not in FORMATS:
        raise Refusal("A report's file name must end in .html or .pdf.")
    return ending
