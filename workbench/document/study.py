"""A study's report: the published figures beside ours, and then its runs as in any report."""

from pathlib import Path

from workbench.analyses.analysis import Result
from workbench.analyses.study.result import StudyResult
from workbench.display.references import References
from workbench.display.view import Medium, Subject
from workbench.document import write_report
from workbench.document.contents import methods_text, run_parts
from workbench.registry import Registry


def write_study_report(
    result: StudyResult, path: str | Path, rows: bool = False, registry: Registry | None = None
) -> None:
    """Write every view of the study, followed by its runs. The report holds patients' rows only with `rows`."""
    study = result.study
    subject: Subject[Result] = Subject(result, Medium.REPORT, is_private=not rows, registry=registry)
    preface = [*study.introduction, methods_text(subject, References()), *run_parts(subject)]
    write_report(result.runs, path, study.title, rows, preface, metric=study.metric, registry=registry)
