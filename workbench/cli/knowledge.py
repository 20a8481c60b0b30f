"""`workbench knowledge`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.analyses.recommend.forgetting import added_scores, forget_named, undo_addition
from workbench.analyses.recommend.rebuild import rebuild
from workbench.analyses.recommend.tables import additions_table, record_table
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.data.notices import note
from workbench.engine import ThreadEngine
from workbench.registry import Registry
from workbench.store.cells import CellFolder
from workbench.system.bundled import resource


def declare(parser: ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--undo", action="store_true", help="Take back your latest addition.")
    action.add_argument("--forget", metavar="NAME", help="Remove a table or a model that you added.")
    action.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="FOLDER",
        help="Measure the shipped knowledge anew from these public tables, with their MANIFEST.csv.",
    )
    parser.add_argument(
        "--into", type=Path, default=resource("knowledge"), metavar="FOLDER", help="Default: in place."
    )
    parser.add_argument(
        "--keep", metavar="FOLDER", help="Keep finished cells here, and run only those it lacks."
    )
    options.add_parameter(parser, options.WORKERS)


def run(arguments: Namespace) -> Output:
    return _rebuilt(arguments) if arguments.folder else _added(arguments)


def _added(arguments: Namespace) -> Output:
    notices = []
    if arguments.undo:
        notices.append(note(undo_addition()))
    if arguments.forget is not None:
        notices.append(note(forget_named(arguments.forget)))
    scores = added_scores()
    records = scores.drop(columns="likeness").to_dict("records")
    return Output(lambda: {"added": records}, lambda: [additions_table(scores)], notices)


def _rebuilt(arguments: Namespace) -> Output:
    kept = CellFolder(arguments.keep) if arguments.keep else None
    engine = ThreadEngine(arguments.workers)
    with progress_bar("Measuring") as control:
        record = rebuild(arguments.folder, arguments.into, Registry.discover(), engine, control, kept)
    return Output(lambda: dict(record), lambda: [record_table(record)])
