"""`workbench complexity`"""

from argparse import ArgumentParser, Namespace

from workbench.analyses.recommend.knowledge import Knowledge
from workbench.analyses.recommend.tables import measures_table, several_measures_table
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.complexity import measure
from workbench.data.reading import tables_in
from workbench.errors import Refusal
from workbench.evaluation.validation import SEED
from workbench.outcomes.kinds import cohort_of
from workbench.wording import distinct_names


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="A table, or a folder of them.")
    parser.add_argument("-o", "--output", metavar="PATH", help="Save the measures as .csv, .md or .tex.")
    options.add_parameter(parser, SEED)
    options.add_data_options(parser)


def run(arguments: Namespace) -> Output:
    paths, names, values, notices = (
        [path for name in arguments.files for path in tables_in(name)],
        [],
        [],
        list[str](),
    )
    with progress_bar("Measuring") as control:
        for done, path in enumerate(paths):
            control.progress(done, len(paths), "")
            try:
                data = options.open_data(str(path), arguments)
                cohort = cohort_of(data)
                found = measure(cohort.matrix, arguments.seed)
            except Refusal as refusal:
                if len(paths) == 1 or not path.exists():
                    raise
                notices.append(f"{path.name} was left out. {refusal}")
                continue
            names.append(data.name)
            values.append(found.values)
            notices += [
                f"{data.name}: " * (len(paths) > 1) + notice for notice in (*data.notices, *found.notices)
            ]
    if not values:
        raise Refusal(notices[0])

    table = (
        measures_table(values[0], Knowledge.load().characters)
        if len(paths) == 1
        else several_measures_table(names, values)
    )
    if arguments.output:
        table.save(arguments.output)
    record = {"measures": values[0], "tables": dict(zip(distinct_names(names), values, strict=True))}
    return Output(lambda: record, lambda: [table], notices)
