"""`workbench recommend`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench.analyses.recommend import tables
from workbench.analyses.recommend.request import Recommend
from workbench.analyses.recommend.settings import settings_in_words
from workbench.analyses.recommend.study_trees import models_with_trees, study_tree, tree_grade
from workbench.cli import options
from workbench.cli.output import Output, progress_bar
from workbench.cli.report import add_report_options, report_if_asked
from workbench.complexity import MEASURES
from workbench.data.source import Source
from workbench.display.table import Table
from workbench.evaluation.validation import SEED
from workbench.registry import Registry


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--trees", action="store_true", help="Also grow the study's tree for each classifier."
    )
    options.add_parameter(parser, SEED)
    options.add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    registry, data = Registry.discover(), options.open_data(arguments.file, arguments)
    with progress_bar("Recommending") as control:
        result = Recommend(Source.of(data), arguments.seed).run(registry, data, control)
        trees = {
            spec: study_tree(result, spec, registry, control)
            for spec in models_with_trees(result)
            if arguments.trees
        }
    report_if_asked(arguments, result)

    def record() -> dict[str, Any]:
        ranking = result.ranking.assign(settings=result.ranking.index.map(settings_in_words))
        return {
            "signal": result.signal,
            "advice": tables.advice(result),
            "ranking": ranking.reset_index(names="model").to_dict("records"),
            "shortlist": result.shortlist,
            "command": result.trial.command(),
            "best_on_average": result.best_on_average,
            "measures": result.character[list(MEASURES)].to_dict(),
            "similar": tables.similar_table(result).records(),
            "record": result.knowledge.record,
            "trees": {
                spec: {
                    "grade": tree_grade(tree, result),
                    "left_out": tree.score(tree.left_out),
                    "training": tree.score(tree.training),
                }
                for spec, tree in trees.items()
            },
            "seconds": result.seconds,
        }

    def blocks() -> Iterator[Table | str]:
        yield tables.advice(result)
        yield tables.ranking_table(result)
        if result.signal:
            yield f"\nTo cross-validate the first three with these settings:\n{result.trial.command()}"
        yield tables.similar_table(result)
        yield tables.record_table(result.knowledge.record)
        for spec, tree in trees.items():
            title = f"The study's tree for {spec} says {tree_grade(tree, result)}"
            yield replace(tables.tree_confusion_table(tree), title=title, note=tables.tree_verdict(tree))

    return Output(record, blocks, [*registry.notices, *result.notices])
