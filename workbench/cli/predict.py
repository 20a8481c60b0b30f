"""`workbench predict`"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from workbench.analyses.predict.predictor import Predict
from workbench.analyses.predict.views import predictions_table
from workbench.cli.options import add_reading_options, read_options
from workbench.cli.output import Output
from workbench.cli.report import add_report_options, report_if_asked
from workbench.cli.views import add_show_option, chosen_views, output_of
from workbench.data.source import Source
from workbench.registry import Registry
from workbench.store.model_file import load_model
from workbench.wording import count


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A file that --save-model or the window saved.")
    parser.add_argument("file", metavar="FILE", help="The new patients.")
    parser.add_argument("-o", "--output", metavar="CSV", help="Save the predictions, and do not print them.")
    add_show_option(parser)
    add_reading_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    registry = Registry.discover()
    predictor, model_notices = load_model(arguments.model, registry)
    source = Source(arguments.file, read_options(arguments))
    result = Predict(predictor, source, arguments.model, tuple(model_notices)).run()

    lead = [str(predictor)]
    if arguments.output:
        lead.append(f"Saved {count(len(result.tested_data), 'prediction')} in {arguments.output}")
    choices = chosen_views(arguments)
    notices = [*registry.notices, *result.notices]
    output = output_of(result, choices, notices, lead=lead, prints_rows=not arguments.output)
    if arguments.output:
        predictions_table(result).save(arguments.output)
    report_if_asked(arguments, result, choices, registry)
    return replace(output, record=lambda: {"model": predictor.title, **output.record()})
