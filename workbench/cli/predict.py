"""`workbench predict`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from workbench.analyses.predict.views import VIEWS, predictions_table
from workbench.cli.options import add_reading_options, read_options
from workbench.cli.output import Output
from workbench.cli.views import json_keys, printed
from workbench.display.placing import placed_for_run
from workbench.display.table import Table
from workbench.display.view import Medium, Subject
from workbench.registry import Registry
from workbench.store.model_file import load_model
from workbench.wording import count


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A file that --save-model or the window saved.")
    parser.add_argument("file", metavar="FILE", help="The new patients.")
    parser.add_argument("-o", "--output", metavar="CSV", help="Save the predictions, and do not print them.")
    add_reading_options(parser)


def run(arguments: Namespace) -> Output:
    registry = Registry.discover()
    predictor, notices = load_model(arguments.model, registry)
    result = predictor.predict_file(arguments.file, read_options(arguments))
    subject = Subject(result, Medium.TERMINAL)
    if arguments.output:
        predictions_table(result).save(arguments.output)

    def blocks() -> Iterator[Table | str]:
        yield str(predictor)
        views = VIEWS
        if arguments.output:
            yield f"Saved {count(len(result.tested_data), 'prediction')} in {arguments.output}"
            views = tuple(view for view in VIEWS if not view.shows_rows)
        yield from printed(placed_for_run(views, subject))

    return Output(
        record=lambda: {"model": predictor.title, **json_keys(placed_for_run(VIEWS, subject))},
        blocks=blocks,
        notices=[*registry.notices, *notices, *result.notices],
    )
