"""`workbench compare`"""

import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from workbench.analyses.compare.comparison import Comparison
from workbench.analyses.compare.imported import ImportScores
from workbench.analyses.compare.kept import Kept
from workbench.analyses.compare.rank_charts import critical_difference_chart
from workbench.analyses.compare.request import Compare, commonest_outcome, other_outcome_reason
from workbench.analyses.compare.result import CompareResult
from workbench.analyses.compare.tables import score_table
from workbench.analyses.recommend.learning import add_comparison, check_learnable
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.cli.report import add_report_options, report_if_asked
from workbench.cli.views import add_show_option, chosen_views, output_of
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, Severity, failure, note
from workbench.data.reading import tables_in
from workbench.data.source import Source
from workbench.display.view import Medium, Subject
from workbench.errors import Refusal
from workbench.evaluation.paired import check_metric
from workbench.registry import Registry
from workbench.store.cells import kept_cells


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="A table, or a folder of them.")
    parser.add_argument(
        "--table",
        action="append",
        default=[],
        metavar="'FILE OPTIONS'",
        help="A table with data options of its own, as in 'a.csv --target died'.",
    )
    parser.add_argument(
        "--scores", metavar="CSV", help="Test a grid of scores: a row a table, a column a model."
    )
    parser.add_argument(
        "--lower-is-better", action="store_true", help="For --scores that are errors or times."
    )
    options.add_metric_option(parser)
    parser.add_argument("--control", metavar="MODEL", help="The model to test the others against.")
    parser.add_argument("-o", "--output", metavar="PATH", help="Save the grid as .csv, .md or .tex.")
    parser.add_argument(
        "--diagram", metavar="PATH", help="Save the critical-difference diagram as .png, .svg or .pdf."
    )
    parser.add_argument(
        "--keep", metavar="FOLDER", help="Keep finished cells here, and run only those it lacks."
    )
    parser.add_argument(
        "--learn", action="store_true", help="Add the measures and scores to your own knowledge."
    )
    add_show_option(parser)
    options.add_model_options(parser)
    options.add_validation_options(parser)
    options.add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    if arguments.scores:
        if arguments.files or arguments.table or arguments.model:
            raise Refusal("--scores tests a finished grid, so it takes no tables and no models.")
        imported = ImportScores(arguments.scores).run(options.read_options(arguments))
        return _output(arguments, imported, [])
    # The cells outlive a failure after the run too, such as a mistyped --control.
    with kept_cells(arguments.keep) as kept:
        result, notices = _measured(arguments, kept)
        return _output(arguments, result, notices)


def _output(arguments: Namespace, result: Comparison, notices: list[Notice]) -> Output:
    """Write the files that were asked for, and return what is to be printed."""
    if arguments.control is not None:
        result.check_control(arguments.control)
    choices = chosen_views(
        arguments,
        metric=[arguments.metric] if arguments.metric else [],
        control=[arguments.control] if arguments.control else [],
        higher_is_better=[False] if arguments.lower_is_better else [],
    )
    picks = choices.last_picks
    ranks = result.tests(picks).ranks
    if arguments.diagram and not ranks:
        notices = [*notices, failure("There is no diagram, as there are no ranks.")]
    of_result = result.notices_for(Subject(result, Medium.TERMINAL, picks=picks))
    output = output_of(result, choices, [*notices, *of_result])

    if arguments.output:
        score_table(result, result.criterion(picks)).save(arguments.output)
    if arguments.diagram and ranks:
        critical_difference_chart(ranks).save(arguments.diagram)
    report_if_asked(arguments, result, choices)
    return output


def _measured(arguments: Namespace, kept: Kept) -> tuple[CompareResult, list[Notice]]:
    """Run the comparison, and return it with the command's own notices."""
    registry = Registry.discover()
    analysis = Compare(
        sources=(),
        models=options.chosen_models(arguments),
        steps=tuple(arguments.step),
        seed=arguments.seed,
        validation=options.chosen_validation(arguments),
    )
    analysis.configure(registry)  # a slip in a SPEC should not wait for large files
    tables, unread = _open_tables(arguments)
    _check_against_outcome(arguments, tables)

    notices = [*registry.notices, *options.unused_options(arguments, analysis.validation), *unread]
    analysis = replace(analysis, sources=tuple(map(Source.of, tables)))
    with progress_bar("Comparing") as control:
        result = analysis.run(registry, tables, options.chosen_engine(arguments), control, kept)
        if arguments.learn:
            notices.append(note(add_comparison(result, registry, control)))
    return result, notices


def _open_tables(arguments: Namespace) -> tuple[list[Dataset], list[Notice]]:
    """Return the tables that open, and a notice for each that does not."""
    named = [(str(path), arguments) for name in arguments.files for path in tables_in(name)]
    table_parser = ArgumentParser("--table")
    table_parser.add_argument("file")
    options.add_data_options(table_parser)
    for text in arguments.table:
        data_options = table_parser.parse_args(shlex.split(text))
        named.append((data_options.file, data_options))

    tables = []
    unread = []
    for path, data_options in named:
        try:
            tables.append(options.open_data(path, data_options))
        except Refusal as refusal:
            if len(named) == 1 or not Path(path).exists():
                raise
            unread.append(Notice(f"{Path(path).name} was left out. {refusal}", severity=Severity.FAILURE))
    if unread and not tables:
        raise Refusal(unread[0])
    return tables, unread


def _check_against_outcome(arguments: Namespace, tables: list[Dataset]) -> None:
    """Refuse, before the run, the options that do not suit the comparison's kind of outcome."""
    outcome = commonest_outcome(tables)
    if outcome and arguments.metric:
        check_metric(outcome, arguments.metric)
    if arguments.learn:
        check_learnable(
            data for data in tables if data.schema.target and not other_outcome_reason(data, outcome)
        )
