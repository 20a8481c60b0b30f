"""The --report option, which several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from workbench.analyses.analysis import Result
from workbench.display.choices import Choices
from workbench.errors import Refusal
from workbench.registry import Registry


def add_report_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("report")
    group.add_argument("--report", metavar="PATH", type=_checked, help="Write a report, as .html or .pdf.")
    group.add_argument("--report-rows", action="store_true", help="Put patients' rows in the report too.")


def report_if_asked(
    arguments: Namespace, result: Result, choices: Choices, registry: Registry | None = None
) -> None:
    if arguments.report:
        from workbench.document import write_report  # most runs need none of it

        write_report(
            result, arguments.report, rows=arguments.report_rows, choices=[choices], registry=registry
        )


def _checked(path: str) -> str:
    """Return the path if a report can go there. A slip in it should not wait for the run."""
    from workbench.document import report_format

    try:
        report_format(path)
    except Refusal as refusal:
        raise ArgumentTypeError(str(refusal)) from None
    if not Path(path).parent.is_dir():
        raise ArgumentTypeError(f"There is no folder '{Path(path).parent}'.")
    return path
