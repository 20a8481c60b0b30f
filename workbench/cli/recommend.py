"""`workbench recommend`"""

from argparse import ArgumentParser, Namespace

from workbench.analyses.recommend.request import Recommend
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.cli.report import add_report_options, report_if_asked
from workbench.cli.views import add_show_option, chosen_views, output_of
from workbench.data.source import Source
from workbench.evaluation.validation import SEED
from workbench.registry import Registry


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--trees", action="store_true", help="Also grow the study's tree for each classifier."
    )
    add_show_option(parser)
    options.add_parameter(parser, SEED)
    options.add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    registry = Registry.discover()
    data = options.open_data(arguments.file, arguments)
    with progress_bar("Recommending") as control:
        result = Recommend(Source.of(data), arguments.seed).run(registry, data, control)
    choices = chosen_views(arguments, ["trees"] if arguments.trees else [])
    output = output_of(result, choices, [*registry.notices, *result.notices], registry=registry)
    report_if_asked(arguments, result, choices, registry)
    return output
