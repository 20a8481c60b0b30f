"""`workbench classify`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench.analyses.classify import Classify
from workbench.analyses.classify_result import ClassifyResult, ModelResult
from workbench.cli.options import WORKERS, add_data_options, add_parameter, open_data
from workbench.cli.output import Output, progress_bar
from workbench.data.source import Source
from workbench.engine import ThreadEngine
from workbench.evaluation.validation import FOLDS, PERCENT, REPEATS, SEED, Method, Validation
from workbench.registry import ModelSpec, Registry
from workbench.report import classify_tables as tables
from workbench.report.table import Table


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    specs: dict[str, Any] = {"metavar": "SPEC", "action": "append"}
    parser.add_argument("-m", "--model", required=True, help="A classifier, such as svm:C=10.", **specs)
    parser.add_argument("--step", default=[], help="A step that goes before every model.", **specs)

    group = parser.add_argument_group("validation (stratified k-fold unless another is named)")
    for parameter in (FOLDS, REPEATS, SEED, WORKERS):
        add_parameter(group, parameter)
    methods = group.add_mutually_exclusive_group()
    for method, text in {
        Method.FIVE_BY_TWO: "Two folds, five times.",
        Method.LEAVE_ONE_OUT: "Test each row, or each group, alone.",
        Method.TRAINING: "Test on the training rows, which is optimistic.",
    }.items():
        methods.add_argument(f"--{method}", action="store_const", const=method, dest="method", help=text)
    add_parameter(
        methods, PERCENT, "--split", default=None, metavar="PERCENT", help="Train on this percentage."
    )
    methods.add_argument("--test", metavar="FILE", help="Train on all rows, and test on this file.")
    group.add_argument("--test-sheet", metavar="NAME", help="The test file's sheet, if it is a workbook.")
    add_data_options(parser)


def run(arguments: Namespace) -> Output:
    registry, models = Registry.discover(), tuple(map(ModelSpec.parse, arguments.model))
    analysis = Classify(
        Source(arguments.file), models, tuple(arguments.step), _validation(arguments), arguments.seed
    )
    analysis.configure(registry)  # a slip in a SPEC should not wait for a large file
    data = open_data(arguments.file, arguments)
    with progress_bar("Classifying") as control:
        result = replace(analysis, source=Source.of(data)).run(
            registry, data, ThreadEngine(arguments.workers), control
        )
    unused = [
        f"--{option.name} has no bearing on {analysis.validation}."
        for option in (FOLDS, REPEATS)
        if getattr(arguments, option.name) != option.default
        and f"--{option.name}" not in analysis.validation.arguments()
    ]
    return Output(
        lambda: _record(result), lambda: _blocks(result), [*registry.notices, *unused, *result.notices]
    )


def _validation(arguments: Namespace) -> Validation:
    method = Method.SPLIT if arguments.split else arguments.method
    if arguments.test is not None:
        method = Method.TEST_FILE
    percent = arguments.split or PERCENT.default
    return Validation(
        method or Method.K_FOLD,
        arguments.folds,
        arguments.repeats,
        percent,
        arguments.test,
        arguments.test_sheet,
    )


def _record(result: ClassifyResult) -> dict[str, Any]:
    return {
        "classes": result.classes,
        "positive": result.data.positive,
        "validation": str(result.analysis.validation),
        "seconds": result.seconds,
        "results": [_model_record(result, model) for model in result.models],
        "baseline": _model_record(result, result.baseline),
    }


def _model_record(result: ClassifyResult, model: ModelResult) -> dict[str, Any]:
    scores = model.scores
    record: dict[str, Any] = {
        "model": model.name,
        "confusion": scores.confusion if scores else None,
        "metrics": {
            name: {"value": value, "low": None, "high": None} for name, value in result.metrics(model).items()
        },
        "by_class": scores.by_class() if scores else None,
        "by_fold": scores.by_fold(result.positive) if scores else None,
        "gives_risks": model.configured.gives_risks,
        "details": dict(model.details),
        "error": model.error,
    }
    if scores and result.analysis.validation.method is Method.TEST_FILE:
        record["predictions"] = [result.classes[label] for label in scores.prediction.classes]
        record["probabilities"] = scores.prediction.probabilities
    return record


def _blocks(result: ClassifyResult) -> Iterator[Table | str]:
    yield tables.headline(result)
    scored = len(result.tested.scored) > 0
    if scored:
        yield tables.summary_table(result)
    for model in result.models:
        if model.scores:
            makers = [tables.confusion_table, tables.class_table] if scored else [tables.prediction_table]
            for table in (make(result, model.scores) for make in makers):
                yield replace(table, title=f"{model.name}: {table.title.lower()}")
