"""`workbench describe`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from workbench.analyses.profile.result import ColumnProfile, profile
from workbench.analyses.profile.tables import classes_table, columns_table, overview, reading
from workbench.analyses.question import answers
from workbench.cli.options import add_data_options, open_data, question_lines
from workbench.cli.output import Output
from workbench.data.reading import write_table
from workbench.data.schema import ROW_WEIGHT, Kind
from workbench.display.table import Table


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--save", metavar="PATH", help="Save the edited table as .arff, .csv or .tsv.")
    add_data_options(parser)


def run(arguments: Namespace) -> Output:
    data = open_data(arguments.file, arguments)
    found, target = profile(data), data.schema.target
    if arguments.save:
        write_table(data, arguments.save)

    def record() -> dict[str, Any]:
        return {
            "rows": len(data),
            "target": target.name if target else None,
            "positive": data.positive,
            "question": answers(data),
            "class_counts": data.class_counts,
            "imbalance_ratio": found.imbalance_ratio,
            "attributes": [_attribute(own) for own in found.columns if own.column.name != ROW_WEIGHT],
            "reading": asdict(data.origin.used) if data.origin else None,
        }

    def blocks() -> Iterator[Table | str]:
        yield " · ".join(filter(None, [data.name, overview(data), reading(data)]))
        yield from question_lines(data)
        yield columns_table(found)
        if any(data.class_counts.values()):
            yield classes_table(found)

    return Output(record, blocks, found.notices)


def _attribute(own: ColumnProfile) -> dict[str, Any]:
    column = own.column
    return {
        "name": column.name,
        "kind": column.kind,
        "role": column.role,
        "missing": own.missing,
        "mean": own.mean if column.kind is Kind.NUMERIC else None,
        "values": column.labels if column.kind is Kind.NOMINAL else None,
    }
