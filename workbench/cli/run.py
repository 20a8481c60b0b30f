"""`workbench run`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.analyses.study.definition import Study
from workbench.analyses.study.request import RunStudy
from workbench.analyses.study.result import StudyResult
from workbench.analyses.study.views import VIEWS
from workbench.cli import options
from workbench.cli.interruption import Interrupted
from workbench.cli.output import Output, progress_bar
from workbench.cli.report import add_report_options
from workbench.cli.run_project import run_project
from workbench.cli.views import add_show_option, chosen_views, output_of
from workbench.display.choices import Choices
from workbench.document.study import write_study_report
from workbench.errors import Refusal
from workbench.registry import Registry
from workbench.store.cells import kept_cells
from workbench.system.bundled import studies
from workbench.wording import quoted


def declare(parser: ArgumentParser) -> None:
    what = f"One of {', '.join(studies())}; or a study's .json file; or a saved project."
    parser.add_argument("name", metavar="STUDY_OR_PROJECT", help=what)
    parser.add_argument("--data", metavar="FOLDER", type=Path, help="Where a study's tables are.")
    add_show_option(parser)
    add_report_options(parser)
    options.add_engine_options(parser)


def run(arguments: Namespace) -> Output:
    if bundled := studies().get(arguments.name.lower()):
        return _run_study(RunStudy(Study.load(bundled), arguments.data), arguments)
    path = Path(arguments.name)
    if not path.is_file():
        raise Refusal(f"'{arguments.name}' is neither a file nor one of the studies {quoted(studies())}.")
    if path.suffix.lower() == ".json":
        return _run_study(RunStudy(Study.load(path), arguments.data or path.parent), arguments)
    return run_project(path, arguments)


def _run_study(analysis: RunStudy, arguments: Namespace) -> Output:
    registry = Registry.discover()
    engine = options.chosen_engine(arguments)
    choices = chosen_views(arguments)
    choices.check(view.id for view in VIEWS)  # a slip should not wait for a long run
    so_far: list[StudyResult] = []
    try:
        with kept_cells() as kept, progress_bar(analysis.study.title) as control:
            result = analysis.run(registry, engine, control, kept, watch=so_far.append)
    except Interrupted as interruption:
        if so_far:
            interruption.finished = _output(so_far[-1], choices, registry)
        raise
    if arguments.report:
        write_study_report(result, arguments.report, arguments.report_rows, registry)
    return _output(result, choices, registry)


def _output(result: StudyResult, choices: Choices, registry: Registry) -> Output:
    notices = [*registry.notices, *result.notices]
    lead = [result.title, *result.study.introduction]
    return output_of(result, choices, notices, lead=lead, registry=registry)
