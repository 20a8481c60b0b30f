"""`workbench classify`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.analyses.classify import tuning
from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.analyses.compare.result import DEFAULT_METRIC
from workbench.analyses.question import answers
from workbench.cli import options
from workbench.cli.output import Output, progress_bar, refuse_if_all_failed
from workbench.cli.report import add_report_options, report_if_asked
from workbench.data.source import Source
from workbench.display.table import Table
from workbench.errors import Refusal
from workbench.evaluation.validation import Method
from workbench.outcomes.classes import inference_tables
from workbench.outcomes.classes import tables as classify_tables
from workbench.outcomes.classes.calibration import calibration
from workbench.outcomes.classes.metrics import METRICS
from workbench.registry import Registry, TableView
from workbench.store.model_file import save_model


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    options.add_model_options(parser)
    methods = options.add_validation_options(parser)
    methods.add_argument("--test", metavar="FILE", help="Train on all rows, and test on this file.")
    parser.add_argument("--test-sheet", metavar="NAME", help="The test file's sheet, if it is a workbook.")

    more = parser.add_argument_group("further results")
    more.add_argument("--save-model", metavar="PATH", help="Save the model, fitted on all rows, for predict.")
    more.add_argument(
        "--subgroups", metavar="COL", action="append", default=[], help="Score each label of a column."
    )
    more.add_argument(
        "--importance", action="store_true", help="Measure permutation importance on the tested rows."
    )
    more.add_argument(
        "--threshold", type=float, metavar="P", help="Also give the confusion matrix at this threshold."
    )
    more.add_argument(
        "--metric",
        choices=list(METRICS),
        default=DEFAULT_METRIC,
        help="To compare models on. Default: %(default)s.",
    )
    more.add_argument(
        "--show-model", action="store_true", help="Print what each model learned, such as odds ratios."
    )
    options.add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    registry, validation = Registry.discover(), options.chosen_validation(arguments)
    engine = options.chosen_engine(arguments)
    if arguments.test is not None:
        validation = replace(
            validation, method=Method.TEST_FILE, test=arguments.test, test_sheet=arguments.test_sheet
        )
    models, steps = options.chosen_models(arguments), tuple(arguments.step)
    analysis = Classify(
        Source(arguments.file), models, steps, arguments.seed, validation, arguments.importance
    )
    analysis.configure(registry)  # a slip in a SPEC should not wait for a large file
    if arguments.save_model and len(models) > 1:
        raise Refusal("--save-model saves one model. Give just one -m.")
    data = options.open_data(arguments.file, arguments)
    if arguments.threshold is not None and (data.positive is None or not 0 <= arguments.threshold <= 1):
        raise Refusal("--threshold needs a positive class, and a value from 0 to 1.")

    with progress_bar("Classifying") as control:
        analysis = replace(analysis, source=Source.of(data))
        result = analysis.run(registry, data, engine, control)
    refuse_if_all_failed(result.models)
    notices = [*registry.notices, *options.unused_options(arguments, validation), *result.notices]
    if arguments.save_model:
        notices += save_model(result, result.models[0], arguments.save_model)
    if arguments.report and (arguments.subgroups or arguments.threshold is not None):
        notices.append("The tables of --subgroups and --threshold are printed, but are not in the report.")
    report_if_asked(arguments, result, metric=arguments.metric)
    return Output(lambda: _record(result, arguments), lambda: _blocks(result, arguments), notices)


def _record(result: ClassifyResult, arguments: Namespace) -> dict[str, Any]:
    pairs = _if_it_applies(inference_tables.paired_table, result, arguments.metric)
    return {
        "classes": result.classes,
        "positive": result.data.positive,
        "question": answers(result.data),
        "validation": str(result.analysis.validation),
        "seconds": result.seconds,
        "results": [_model_record(result, model, arguments) for model in result.models],
        "baseline": _scores_record(result, result.baseline),
        "pairs": pairs and {"verdict": pairs.note, "rows": pairs.records()},
    }


def _scores_record(result: ClassifyResult, model: ModelResult) -> dict[str, Any]:
    limits = result.intervals(model)
    return {
        "model": model.name,
        "confusion": model.scores.confusion if model.scores else None,
        "metrics": {
            name: {"value": value, "low": limits[name][0], "high": limits[name][1]}
            for name, value in result.metrics(model).items()
        },
    }


def _model_record(result: ClassifyResult, model: ModelResult, arguments: Namespace) -> dict[str, Any]:
    record = _scores_record(result, model) | {"details": dict(model.details), "error": model.error}
    if (scores := model.scores) is None:
        return record
    record |= {
        "by_class": scores.by_class(),
        "by_fold": scores.by_fold(result.positive),
        "gives_risks": scores.are_risks,
    }
    if result.analysis.validation.method is Method.TEST_FILE:
        record["predictions"] = [result.classes[label] for label in scores.prediction.classes]
        record["probabilities"] = scores.prediction.probabilities
    if result.positive is not None and (fit := _if_it_applies(calibration, scores, result.positive)):
        record["calibration"] = {name: getattr(fit, name) for name in ("slope", "intercept", "brier")}
    if search := model.search:
        cells = [cell.settings for cell in model.configured.cells]
        cells = [{name: settings[name] for name in model.configured.grid} for settings in cells]
        record["tuning"] = {
            "metric": model.configured.options.tune_by,
            "nested_score": result.metrics(model)[model.configured.options.tune_by],
            "best_cell_score": search.scores[search.best],
            "best_cell": cells[search.best],
            "cells": [
                {"settings": own, "score": score} for own, score in zip(cells, search.scores, strict=True)
            ],
            "chosen_by_fold": [cells[own.best] for own in model.searches],
        }
    return record | {
        "tables": {table.title: table.records() for table in _asked_for(result, model, arguments)}
    }


def _blocks(result: ClassifyResult, arguments: Namespace) -> Iterator[Table | str]:
    yield classify_tables.headline(result)
    yield from options.question_lines(result.data)
    scored = len(result.tested.scored) > 0
    if scored:
        yield classify_tables.summary_table(result)
    for model in result.models:
        if model.scores is None:
            continue
        makers: list[Callable[..., Table]] = [classify_tables.prediction_table]
        if scored:
            makers = [
                classify_tables.confusion_table,
                inference_tables.interval_table,
                classify_tables.class_table,
            ]
        tables = [make(result, model.scores) for make in makers]
        if model.search:
            tables += [replace(tuning.grid_table(model), note=tuning.tuning_verdict(result, model))]
            tables += [tuning.choices_table(model)]
        for table in [*tables, *_asked_for(result, model, arguments)]:
            yield replace(table, title=f"{model.name}: {table.title}")
    calibrated = (
        _if_it_applies(inference_tables.calibration_table, result, result.positive)
        if result.positive is not None
        else None
    )
    yield from filter(
        None, [calibrated, _if_it_applies(inference_tables.paired_table, result, arguments.metric)]
    )


def _asked_for(result: ClassifyResult, model: ModelResult, arguments: Namespace) -> Iterator[Table]:
    if model.scores and arguments.threshold is not None and result.positive is not None:
        table = classify_tables.confusion_table(
            result, model.scores.at_threshold(result.positive, arguments.threshold)
        )
        yield replace(table, title=f"Confusion matrix at {arguments.threshold:g}")
    if model.scores:
        for column in arguments.subgroups:
            yield replace(
                inference_tables.subgroup_table(result, model.scores, column), title=f"Subgroups by {column}"
            )
    if arguments.importance and model.scores and model.scores.ranks:
        yield classify_tables.importance_table(model)
    if arguments.show_model:
        yield from (Table.of(view) for view in model.views if isinstance(view, TableView))


def _if_it_applies(make: Callable[..., Any], *arguments: Any) -> Any:
    with suppress(Refusal):
        return make(*arguments)
    return None
