"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from workbench.data.dataset import Dataset
from workbench.data.edits import EDITS
from workbench.data.opening import open_table
from workbench.data.options import ReadOptions
from workbench.errors import Refusal
from workbench.parameters import Integer, Parameter

WORKERS = Integer("workers", None, "Folds to run at once; auto uses all cores.", 1, 1024)
SKIP = Integer("skip", None, "Lines above the table.", 0)


def add_parameter(parser: Any, parameter: Parameter, flag: str = "", **overrides: Any) -> None:
    """An option that is checked and explained by its declaration."""
    text = f"{parameter.help} Default: {parameter.write(parameter.default)}.".replace("%", "%%")
    settings = {"type": _checked(parameter), "default": parameter.default, "help": text, "metavar": "N"}
    parser.add_argument(flag or f"--{parameter.name}", **settings | overrides)


def add_data_options(parser: ArgumentParser) -> None:
    table = parser.add_argument_group("the table")
    table.add_argument("--target", metavar="COL", help="The column to predict.")
    table.add_argument("--ignore", metavar="COL", action="append", default=[], help="A column to leave out.")
    table.add_argument("--group", metavar="COL", help="Rows with one value here stay in one fold.")
    table.add_argument("--positive", metavar="LABEL", help="The class that sensitivity refers to.")
    table.add_argument(
        "--edit", metavar="SPEC", action="append", default=[], help=f"One of {', '.join(EDITS)}."
    )

    reading = parser.add_argument_group("reading the file (each is guessed unless given)")
    reading.add_argument("--separator", metavar="CHAR", type=_separator, help="One character, or 'tab'.")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="The decimal mark: . or ,")
    reading.add_argument("--header", action=BooleanOptionalAction, help="Whether the first row holds names.")
    add_parameter(reading, SKIP)
    reading.add_argument("--sheet", metavar="NAME", help="The sheet of a workbook.")
    reading.add_argument("--encoding", metavar="NAME", help="Such as cp1251.")
    reading.add_argument("--day-first", action="store_true", default=None, help="01/02 is 1 February.")
    reading.add_argument("--month-first", action="store_false", dest="day_first", help="01/02 is 2 January.")


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**{option.name: getattr(arguments, option.name) for option in fields(ReadOptions)})


def open_data(path: str, arguments: Namespace) -> Dataset:
    chosen = {name: getattr(arguments, name) for name in ("target", "ignore", "group", "positive")}
    return open_table(path, **chosen, edits=arguments.edit, options=read_options(arguments))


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
