"""`workbench classify`"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from workbench.analyses.classify.request import Classify
from workbench.analyses.classify.subgroups import subgroup_labels
from workbench.analyses.classify.tables import headline
from workbench.cli import options
from workbench.cli.output import Output, progress_bar, refuse_if_all_failed
from workbench.cli.report import add_report_options, report_if_asked
from workbench.cli.views import add_show_option, chosen_views, output_of
from workbench.data.dataset import Dataset
from workbench.data.source import Source
from workbench.display.choices import Choices
from workbench.errors import Refusal
from workbench.evaluation.paired import check_metric
from workbench.evaluation.validation import Method
from workbench.outcomes.kinds import outcome_of
from workbench.registry import Registry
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
    options.add_metric_option(more)
    more.add_argument(
        "--show-model", action="store_true", help="Print what each model learned, such as odds ratios."
    )
    add_show_option(more)
    options.add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    registry = Registry.discover()
    engine = options.chosen_engine(arguments)
    analysis = _request(arguments)
    analysis.configure(registry)  # a slip in a SPEC should not wait for a large file
    if arguments.save_model and len(analysis.models) > 1:
        raise Refusal("--save-model saves one model. Give just one -m.")
    data = options.open_data(arguments.file, arguments)
    _check_options(arguments, data)

    with progress_bar("Testing") as control:
        result = analysis.on(data).run(registry, data, engine, control)
    refuse_if_all_failed(result.models)
    notices = [*registry.notices, *options.unused_options(arguments, analysis.validation), *result.notices]
    if arguments.save_model:
        notices += save_model(result, result.models[0], arguments.save_model)
    choices = _choices(arguments)
    lead = [headline(result), *options.question_lines(data)]
    output = output_of(result, choices, notices, lead=lead, registry=registry, engine=engine)
    report_if_asked(arguments, result, choices, registry)
    return output


def _request(arguments: Namespace) -> Classify:
    validation = options.chosen_validation(arguments)
    if arguments.test is not None:
        validation = replace(
            validation, method=Method.TEST_FILE, test=arguments.test, test_sheet=arguments.test_sheet
        )
    return Classify(
        source=Source(arguments.file),
        models=options.chosen_models(arguments),
        steps=tuple(arguments.step),
        seed=arguments.seed,
        validation=validation,
        importance=arguments.importance or "importance" in arguments.show,
    )


def _check_options(arguments: Namespace, data: Dataset) -> None:
    """Refuse now what the table rules out, and not after the run."""
    if arguments.metric:
        check_metric(outcome_of(data), arguments.metric)
    if arguments.test is None:  # subgroups are those of the tested table
        for column in arguments.subgroups:
            subgroup_labels(data, column)
    if arguments.threshold is not None and (data.positive is None or not 0 <= arguments.threshold <= 1):
        raise Refusal("--threshold needs a positive class, and a value from 0 to 1.")


def _choices(arguments: Namespace) -> Choices:
    has_threshold = arguments.threshold is not None
    is_asked = {
        "subgroups": bool(arguments.subgroups),
        "importance": arguments.importance,
        "threshold": has_threshold,
        "model": arguments.show_model,
    }
    return chosen_views(
        arguments,
        [id for id in is_asked if is_asked[id]],
        subgroups=arguments.subgroups,
        threshold=[arguments.threshold] if has_threshold else [],
        metric=[arguments.metric] if arguments.metric else [],
    )
