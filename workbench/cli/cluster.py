"""`workbench cluster`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench.analyses.cluster import tables
from workbench.analyses.cluster.further import LARGEST_K, replication, sweep
from workbench.analyses.cluster.request import Cluster, ClusterResult, Clusters
from workbench.cli import options
from workbench.cli.output import Output, progress_bar, refuse_if_all_failed
from workbench.cli.report import add_report_options, report_if_asked
from workbench.data.source import Source
from workbench.display.table import Table
from workbench.errors import Refusal
from workbench.evaluation.validation import SEED
from workbench.notation.parameters import Integer
from workbench.registry import ModelSpec, Registry

SWEEP = Integer("sweep", None, "Also try each number of clusters from 2 to this.", 2, 100)


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    options.add_specs(parser, "A clusterer, such as k-means:k=3.")
    parser.add_argument(
        "-o", "--output", metavar="CSV", help="Save each row's cluster and memberships, with its ids."
    )
    options.add_parameter(parser, SWEEP, nargs="?", const=LARGEST_K, help=SWEEP.help)
    parser.add_argument(
        "--replicate", action="store_true", help="Also run the published procedure, with its control."
    )
    options.add_parameter(parser, SEED)
    options.add_engine_options(parser)
    options.add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    registry, engine = Registry.discover(), options.chosen_engine(arguments)
    models = tuple(map(ModelSpec.parse, arguments.model))
    analysis = Cluster(Source(arguments.file), models, tuple(arguments.step), arguments.seed)
    analysis.configure(registry)
    if arguments.output and len(models) > 1:
        raise Refusal("--output saves one clustering. Give just one -m.")
    data = options.open_data(arguments.file, arguments)

    with progress_bar("Clustering") as control:
        result = replace(analysis, source=Source.of(data)).run(registry, data, engine, control)
        refuse_if_all_failed(result.models)
        extras: dict[Clusters, list[Table]] = {model: [] for model in result.models}
        for model, asked in extras.items():
            if arguments.sweep:
                asked.append(
                    tables.sweep_table(sweep(result, model, registry, control, arguments.sweep, engine))
                )
            if arguments.replicate:
                asked.append(tables.replication_table(replication(result, model, registry, control)))
    if arguments.output:
        tables.assignment_table(result, result.models[0]).save(arguments.output)
    report_if_asked(arguments, result)

    def record() -> dict[str, Any]:
        records = [_record(result, model, asked) for model, asked in extras.items()]
        return {**records[0], "others": records[1:], "seconds": result.seconds}

    def blocks() -> Iterator[Table]:
        yield tables.summary_table(result)
        for model, asked in extras.items():
            if model.partition:
                makers = [
                    tables.profile_table,
                    *[tables.matching_table] * bool(result.matching(model)),
                    tables.dominating_table,
                ]
                for table in [*(make(result, model) for make in makers), *asked]:
                    yield replace(table, title=f"{model.name}: {table.title}")

    return Output(record, blocks, [*registry.notices, *result.notices])


def _record(result: ClusterResult, model: Clusters, asked: list[Table]) -> dict[str, Any]:
    partition, matching = model.partition, result.matching(model)
    return {
        "model": model.name,
        "assignments": partition and partition.labels,
        "memberships": partition and partition.memberships,
        "sizes": partition and partition.sizes,
        "objective": model.objective,
        "chosen": dict(model.chosen),
        "metrics": {
            name: {"value": value, "low": None, "high": None} for name, value in result.metrics(model).items()
        },
        "confusion": matching and matching.confusion[:-1, : None if matching.confusion[:, -1].any() else -1],
        "tables": {table.title: {"rows": table.records(), "note": table.note} for table in asked},
        "error": model.error,
    }
