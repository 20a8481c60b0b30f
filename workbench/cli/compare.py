"""`workbench compare`"""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from workbench.analyses.compare import rank_tables
from workbench.analyses.compare.request import Compare, Kept
from workbench.analyses.compare.result import DEFAULT_METRIC, CompareResult, ImportedScores
from workbench.analyses.compare.tables import Comparison, Tests, score_table, tests_of
from workbench.analyses.recommend.learning import add_comparison
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.cli.report import add_report_options, report_if_asked
from workbench.data.dataset import Dataset
from workbench.data.reading import tables_in
from workbench.data.scores.reading import read_scores
from workbench.data.source import Source
from workbench.display.table import Table
from workbench.errors import Refusal
from workbench.outcomes.classes.metrics import METRICS
from workbench.registry import Registry
from workbench.store.cells import kept_cells


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="A table, or a folder of them.")
    own = "A table with data options of its own, as in 'a.csv --target died'."
    parser.add_argument("--table", action="append", default=[], metavar="'FILE OPTIONS'", help=own)
    parser.add_argument(
        "--scores", metavar="CSV", help="Test a grid of scores: a row a table, a column a model."
    )
    parser.add_argument(
        "--lower-is-better", action="store_true", help="For --scores that are errors or times."
    )
    parser.add_argument(
        "--metric", choices=list(METRICS), default=DEFAULT_METRIC, help="Default: %(default)s."
    )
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
    options.add_model_options(parser)
    options.add_validation_options(parser)
    options.add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    # The cells outlive a failure after the run too, such as a mistyped --control.
    with kept_cells(arguments.keep) as kept:
        return _output(arguments, kept)


def _output(arguments: Namespace, kept: Kept) -> Output:
    if arguments.scores and (arguments.files or arguments.table or arguments.model):
        raise Refusal("--scores tests a finished grid, so it takes no tables and no models.")
    result: Comparison
    notices: list[str]
    if arguments.scores:
        result, notices = (
            ImportedScores(arguments.scores, read_scores(arguments.scores, options.read_options(arguments))),
            [],
        )
    else:
        result, notices = _compared(arguments, kept)
    higher = not (arguments.scores and arguments.lower_is_better)
    grid = score_table(result, arguments.metric, higher_is_better=higher)
    tests = tests_of(result, arguments.metric, arguments.control, higher_is_better=higher)
    if arguments.output:
        grid.save(arguments.output)
    if arguments.diagram and tests.ranks:
        from workbench.analyses.compare.rank_charts import (
            critical_difference_chart,  # matplotlib is slow to load
        )

        critical_difference_chart(tests.ranks).save(arguments.diagram)
    elif arguments.diagram:
        notices.append("There is no diagram, as there are no ranks.")
    report_if_asked(
        arguments, result, metric=arguments.metric, control=arguments.control, higher_is_better=higher
    )

    def blocks() -> Iterator[Table | str]:
        yield grid
        if ranks := tests.ranks:
            yield from (
                make(ranks)
                for make in (rank_tables.rank_table, rank_tables.friedman_table, rank_tables.control_table)
            )
        yield from filter(None, [tests.pairs, f"\n{tests.verdict}"])

    return Output(
        lambda: _record(result, arguments.metric, tests), blocks, [*tests.notices, *notices, *result.notices]
    )


def _compared(arguments: Namespace, kept: Kept) -> tuple[CompareResult, list[str]]:
    registry, validation = Registry.discover(), options.chosen_validation(arguments)
    analysis = Compare(
        (), options.chosen_models(arguments), tuple(arguments.step), arguments.seed, validation
    )
    analysis.configure(registry)
    own = ArgumentParser("--table")
    own.add_argument("file")
    options.add_data_options(own)
    asked = [(str(path), arguments) for name in arguments.files for path in tables_in(name)]
    asked += [
        (chosen.file, chosen) for chosen in (own.parse_args(shlex.split(text)) for text in arguments.table)
    ]

    tables, notices = list[Dataset](), []
    for path, chosen in asked:
        try:
            tables.append(options.open_data(path, chosen))
        except Refusal as refusal:
            if len(asked) == 1 or not Path(path).exists():
                raise
            notices.append(f"{Path(path).name} was left out. {refusal}")
    if notices and not tables:
        raise Refusal(notices[0])
    with progress_bar("Comparing") as control:
        analysis = replace(analysis, sources=tuple(map(Source.of, tables)))
        result = analysis.run(registry, tables, options.chosen_engine(arguments), control, kept)
        notices += [add_comparison(result, registry, control)] if arguments.learn else []
    return result, [*registry.notices, *options.unused_options(arguments, validation), *notices]


def _record(result: Comparison, metric: str, tests: Tests) -> dict[str, Any]:
    record = {
        "metric": metric if isinstance(result, CompareResult) else None,
        "scores": result.scores(metric).to_dict("index"),
        "seconds": result.seconds,
        "verdict": tests.verdict,
        "friedman": None,
        "holm": None,
        "pairs": tests.pairs and tests.pairs.records(),
    }
    if tests.ranks is None:
        return record
    friedman = asdict(tests.ranks)
    holm = {"control": friedman.pop("control"), "comparisons": friedman.pop("against_control")}
    del friedman["notices"]
    return record | {"pairs": friedman.pop("pairs"), "friedman": friedman, "holm": holm}
