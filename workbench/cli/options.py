"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from workbench.analyses.question import answers_in_words, needs_asking
from workbench.data.dataset import Dataset
from workbench.data.edits import EDITS
from workbench.data.notices import Notice
from workbench.data.opening import open_table
from workbench.data.options import HIDDEN_CHOICES, PERCENT_CHOICES, ReadOptions
from workbench.engine import Engine, make_engine
from workbench.engine.threads import WORKERS
from workbench.errors import Refusal
from workbench.evaluation.validation import FOLDS, PERCENT, REPEATS, SEED, Method, Validation
from workbench.notation.parameters import Choice, Flag, Integer, Parameter
from workbench.outcomes.kinds import ALL_METRICS, OUTCOMES
from workbench.registry import ModelSpec
from workbench.registry.model_spec import DECIDING, INNER_FOLDS, TUNE, TUNING

SKIP = Integer("skip", None, "Lines above the table.", 0)


def add_parameter(parser: Any, parameter: Parameter, flag: str = "", **overrides: Any) -> None:
    """Add an option that is checked and explained by its declaration."""
    text = f"{parameter.help} Default: {parameter.write(parameter.default)}.".replace("%", "%%")
    settings = {"type": _checked(parameter), "default": parameter.default, "help": text, "metavar": "N"}
    parser.add_argument(flag or f"--{parameter.name}", **settings | overrides)


def add_specs(parser: ArgumentParser, model_help: str) -> None:
    specs: dict[str, Any] = {"metavar": "SPEC", "action": "append", "default": []}
    parser.add_argument("-m", "--model", help=model_help, **specs)
    parser.add_argument("--step", help="A step that goes before every model.", **specs)


def add_model_options(parser: ArgumentParser) -> None:
    add_specs(parser, "A model, such as svm:C=10.")
    group = parser.add_argument_group(
        "for every model, unless its SPEC says otherwise (as in svm:rule=balanced)"
    )
    group.add_argument(
        "--tune", action="store_true", help="Search each model's default grid, inside every fold."
    )
    group.add_argument("--search", choices=["grid", "random"], help="The kind of search; implies --tune.")
    tune_by, draws = TUNING
    scores = Choice(tune_by.name, tune_by.default, tune_by.help, (tune_by.default, *ALL_METRICS))
    for option in (scores, draws, *DECIDING, INNER_FOLDS):
        flag = f"--{option.name.replace('_', '-')}"
        if isinstance(option, Flag):
            group.add_argument(flag, action="store_true", default=None, help=option.help)
        else:
            names = "|".join(option.choices) if isinstance(option, Choice) else "N"
            add_parameter(group, option, flag, default=None, metavar=names)


def chosen_models(arguments: Namespace) -> tuple[ModelSpec, ...]:
    given = {option: getattr(arguments, option.name) for option in (*TUNING, *DECIDING, INNER_FOLDS)}
    values = {option.name: option.write(value) for option, value in given.items() if value is not None}
    if arguments.sensitivity is not None:
        values.setdefault("rule", "sensitivity")
    if arguments.tune or arguments.search:
        values[TUNE.name] = arguments.search or "grid"
    return tuple(ModelSpec.parse(text).with_options(values) for text in arguments.model)


def add_metric_option(parser: Any) -> None:
    defaults = ", ".join(f"{kind.default_metric} for {kind.noun}" for kind in OUTCOMES)
    parser.add_argument(
        "--metric", choices=list(ALL_METRICS), help=f"To compare models on. Default: {defaults}."
    )


def add_engine_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("where the work runs")
    add_parameter(group, WORKERS)
    group.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="Send the tables to this Dask cluster, such as tls://host:8786, and run on all its workers.",
    )


def chosen_engine(arguments: Namespace) -> Engine:
    return make_engine(arguments.workers, arguments.scheduler)


def add_validation_options(parser: ArgumentParser) -> Any:
    """Add the options, and return the group of methods, of which one may be named."""
    group = parser.add_argument_group("validation (stratified k-fold unless another is named)")
    for parameter in (FOLDS, REPEATS, SEED):
        add_parameter(group, parameter)
    add_engine_options(parser)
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
    return methods


def chosen_validation(arguments: Namespace) -> Validation:
    method = Method.SPLIT if arguments.split else arguments.method or Method.K_FOLD
    return Validation(method, arguments.folds, arguments.repeats, arguments.split or PERCENT.default)


def unused_options(arguments: Namespace, validation: Validation) -> list[Notice]:
    given = [
        f"--{option.name}" for option in (FOLDS, REPEATS) if getattr(arguments, option.name) != option.default
    ]
    return [
        Notice(f"{flag} has no bearing on {validation}.")
        for flag in given
        if flag not in validation.arguments()
    ]


def add_data_options(parser: ArgumentParser) -> None:
    table = parser.add_argument_group("the table")
    table.add_argument("--target", metavar="COL", help="The column to predict.")
    table.add_argument("--ignore", metavar="COL", action="append", default=[], help="A column to leave out.")
    table.add_argument("--group", metavar="COL", help="Rows with one value here stay in one fold.")
    table.add_argument("--time", metavar="COL", help="The time of follow-up, which is never an input.")
    table.add_argument(
        "--input",
        metavar="COL",
        action="append",
        default=[],
        dest="inputs",
        help="A column to use, though it was guessed to be an id or known only afterwards.",
    )
    table.add_argument("--positive", metavar="LABEL", help="The class that sensitivity refers to.")
    table.add_argument(
        "--edit", metavar="SPEC", action="append", default=[], help=f"One of {', '.join(EDITS)}."
    )
    add_reading_options(parser)


def add_reading_options(parser: ArgumentParser) -> None:
    reading = parser.add_argument_group("reading the file (each is guessed unless given)")
    reading.add_argument("--separator", metavar="CHAR", type=_separator, help="One character, or 'tab'.")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="The decimal mark: . or ,")
    reading.add_argument("--header", action=BooleanOptionalAction, help="Whether the first row holds names.")
    add_parameter(reading, SKIP)
    reading.add_argument("--sheet", metavar="NAME", help="The sheet of a workbook.")
    reading.add_argument("--encoding", metavar="NAME", help="Such as cp1251.")
    reading.add_argument("--day-first", action="store_true", default=None, help="01/02 is 1 February.")
    reading.add_argument("--month-first", action="store_false", dest="day_first", help="01/02 is 2 January.")
    reading.add_argument("--percent", choices=PERCENT_CHOICES, help="Whether a sheet's 40%% is 40 or 0.4.")
    reading.add_argument("--hidden", choices=HIDDEN_CHOICES, help="For a sheet's hidden rows and columns.")


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**{option.name: getattr(arguments, option.name) for option in fields(ReadOptions)})


def open_data(path: str, arguments: Namespace) -> Dataset:
    chosen = {
        name: getattr(arguments, name) for name in ("target", "ignore", "group", "positive", "time", "inputs")
    }
    return open_table(path, **chosen, edits=arguments.edit, options=read_options(arguments))


def question_lines(data: Dataset) -> list[str]:
    """Return the answers that a command works with, and how to change them if they were guessed."""
    lines = [" · ".join(answers_in_words(data))]
    if needs_asking(data):
        lines.append(
            "Check these guesses. --target, --positive, --group, --time, --ignore and --input change them."
        )
    return lines


def _separator(text: str) -> str:
    text = {"tab": "\t", "\\t": "\t", "space": " "}.get(text.lower(), text)
    if len(text) != 1:
        raise ArgumentTypeError("it must be one character, 'tab' or 'space'")
    return text


def _checked(parameter: Parameter) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            return parameter.parse(text)
        except Refusal as refusal:
            raise ArgumentTypeError(str(refusal)) from None

    return parse
