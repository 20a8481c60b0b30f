"""`workbench knowledge`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.analyses.meta.rebuild import rebuild
from workbench.bundled import resource
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.engine import ThreadEngine
from workbench.registry import Registry
from workbench.report.meta_tables import record_table
from workbench.store.cells import CellFolder


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="The public tables, with their MANIFEST.csv."
    )
    parser.add_argument(
        "--into", type=Path, default=resource("knowledge"), metavar="FOLDER", help="Default: in place."
    )
    parser.add_argument(
        "--keep", metavar="FOLDER", help="Keep finished cells here, and run only those it lacks."
    )
    options.add_parameter(parser, options.WORKERS)


def run(arguments: Namespace) -> Output:
    kept, engine = CellFolder(arguments.keep) if arguments.keep else None, ThreadEngine(arguments.workers)
    with progress_bar("Measuring") as control:
        record = rebuild(arguments.folder, arguments.into, Registry.discover(), engine, control, kept)
    return Output(lambda: dict(record), lambda: [record_table(record)])
