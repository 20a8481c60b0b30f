"""`workbench cluster`"""

from argparse import ArgumentParser, Namespace

from workbench.analyses.cluster.published import PUBLISHED_VIEW
from workbench.analyses.cluster.request import Cluster
from workbench.analyses.cluster.sweep import SWEEP_VIEW, USUAL_LARGEST_K
from workbench.analyses.cluster.tables import assignment_table
from workbench.cli import options
from workbench.cli.output import Output, progress_bar, refuse_if_all_failed
from workbench.cli.report import add_report_options, report_if_asked
from workbench.cli.views import add_show_option, chosen_views, output_of
from workbench.data.source import Source
from workbench.display.choices import Choices
from workbench.errors import Refusal
from workbench.evaluation.validation import SEED
from workbench.notation.parameters import Integer
from workbench.registry import ModelSpec, Registry

SWEEP = Integer("sweep", None, "Also try each number of clusters from 2 to this.", 2, 100)


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    options.add_specs(parser, "A clusterer, such as k-means:k=3.")
    options.add_parameter(parser, SEED)

    more = parser.add_argument_group("further results")
    more.add_argument(
        "-o", "--output", metavar="CSV", help="Save each row's cluster and memberships, with its ids."
    )
    options.add_parameter(more, SWEEP, nargs="?", const=USUAL_LARGEST_K, help=SWEEP.help)
    more.add_argument(
        "--replicate", action="store_true", help="Also run the published procedure, with its control."
    )
    add_show_option(more)
    options.add_engine_options(parser)
    options.add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    registry = Registry.discover()
    engine = options.chosen_engine(arguments)
    analysis = Cluster(
        source=Source(arguments.file),
        models=tuple(map(ModelSpec.parse, arguments.model)),
        steps=tuple(arguments.step),
        seed=arguments.seed,
    )
    analysis.configure(registry)  # a slip in a SPEC should not wait for a large file
    if arguments.output and len(analysis.models) > 1:
        raise Refusal("--output saves one clustering. Give just one -m.")
    data = options.open_data(arguments.file, arguments)

    with progress_bar("Clustering") as control:
        result = analysis.on(data).run(registry, data, engine, control)
    refuse_if_all_failed(result.models)
    choices = _choices(arguments)
    output = output_of(
        result, choices, [*registry.notices, *result.notices], registry=registry, engine=engine
    )
    if choices.asked:
        output.record()  # the slow views are remembered; one that is refused must leave no file behind
    if arguments.output:
        assignment_table(result, result.models[0]).save(arguments.output)
    report_if_asked(arguments, result, choices, registry)
    return output


def _choices(arguments: Namespace) -> Choices:
    is_asked = {SWEEP_VIEW.id: bool(arguments.sweep), PUBLISHED_VIEW.id: arguments.replicate}
    return chosen_views(
        arguments,
        [id for id in is_asked if is_asked[id]],
        largest_k=[arguments.sweep] if arguments.sweep else [],
    )
