"""`workbench run`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.analyses.study.request import Study
from workbench.analyses.study.running import StudyResult, run_study
from workbench.analyses.study.tables import published_tables
from workbench.cli import options
from workbench.cli.interruption import Interrupted
from workbench.cli.output import Output, progress_bar
from workbench.cli.report import add_report_options
from workbench.cli.run_project import run_project
from workbench.display.table import Table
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
    add_report_options(parser)
    options.add_engine_options(parser)


def run(arguments: Namespace) -> Output:
    path = Path(arguments.name)
    if bundled := studies().get(arguments.name.lower()):
        return _study(bundled, arguments.data, arguments)
    if not path.is_file():
        raise Refusal(f"'{arguments.name}' is neither a file nor one of the studies {quoted(studies())}.")
    if path.suffix.lower() == ".json":
        return _study(path, arguments.data or path.parent, arguments)
    return run_project(path, arguments)


def _study(path: Path, folder: Path | None, arguments: Namespace) -> Output:
    study, registry = Study.load(path), Registry.discover()
    engine = options.chosen_engine(arguments)
    so_far: list[StudyResult] = []
    try:
        with kept_cells() as kept, progress_bar(study.title) as control:
            result = run_study(study, folder, registry, engine, control, kept, so_far.append)
    except Interrupted as interruption:
        if so_far:
            interruption.finished = _study_output(so_far[-1], registry)
        raise
    if arguments.report:
        write_study_report(result, arguments.report, arguments.report_rows)
    return _study_output(result, registry)


def _study_output(result: StudyResult, registry: Registry) -> Output:
    study = result.study

    def blocks() -> Iterator[Table | str]:
        yield from filter(None, [study.title, study.citation, study.about])
        yield from published_tables(result)

    return Output(lambda: _study_record(result), blocks, [*registry.notices, *result.notices])


def _study_record(result: StudyResult) -> dict[str, Any]:
    study = result.study
    return {
        "title": study.title,
        "citation": study.citation,
        "tables": {
            name: {
                "status": place.status.lower(),
                "file": study.tables[name].file,
                "origin": study.tables[name].origin,
            }
            for name, place in result.places.items()
        },
        "figures": [
            {
                **own.address._asdict(),
                "published": own.value,
                "ours": result.ours(own.address),
                "remark": line.remark,
            }
            for grid in study.published
            for line in grid.lines
            for own in line.figures
        ],
        "commands": [own.analysis.command() for own in result.results],
        "seconds": result.seconds,
    }
