"""`workbench complexity`"""

from argparse import ArgumentParser, Namespace

from workbench.analyses.recommend.knowledge import Knowledge
from workbench.analyses.recommend.measuring import measure_files
from workbench.analyses.recommend.tables import measures_table, several_measures_table
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.data.reading import tables_in
from workbench.evaluation.validation import SEED


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="A table, or a folder of them.")
    parser.add_argument("-o", "--output", metavar="PATH", help="Save the measures as .csv, .md or .tex.")
    options.add_parameter(parser, SEED)
    options.add_data_options(parser)


def run(arguments: Namespace) -> Output:
    paths = [path for name in arguments.files for path in tables_in(name)]
    with progress_bar("Measuring") as control:
        measured = measure_files(
            paths, lambda path: options.open_data(str(path), arguments), arguments.seed, control
        )
    of_first = next(iter(measured.tables.values()))
    if len(paths) == 1:
        table = measures_table(of_first, Knowledge.load().descriptions)
    else:
        table = several_measures_table(measured.tables)
    if arguments.output:
        table.save(arguments.output)
    return Output(
        lambda: {"measures": of_first, "tables": measured.tables}, lambda: [table], measured.notices
    )
