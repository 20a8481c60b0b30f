"""Correcting what the reader guessed about a file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from workbench.analyses.profile.tables import DECIMALS, SEPARATORS
from workbench.data.endings import STATISTICAL_SUFFIXES, WORKBOOK_SUFFIXES
from workbench.data.options import ReadOptions
from workbench.gui.preprocess.dialog import ChangeDialog
from workbench.gui.session import Session
from workbench.gui.widgets.form import Form
from workbench.notation.parameters import AUTO, Choice, Integer, Parameter, settle, write_spec
from workbench.notation.spec import Spec

WORDS: dict[str, Mapping[Any, str]] = {
    "separator": SEPARATORS,
    "decimal": DECIMALS,
    "header": {True: "column names", False: "data"},
    "day_first": {True: "1 February", False: "2 January"},
    "percent": {"shown": "40", "fraction": "0.4"},
    "hidden": {"read": "read", "skip": "left out"},
}
"""The words that the form shows for the values of each option."""


class ReadingDialog(ChangeDialog):
    def __init__(
        self, parent: QWidget, session: Session, path: str, asked: ReadOptions, sheets: Sequence[str] = ()
    ) -> None:
        unused = _unused_options(path, sheets)
        parameters = [parameter for parameter in _parameters(sheets) if parameter.name not in unused]
        settings = {name: WORDS.get(name, {}).get(value, value) for name, value in vars(asked).items()}
        form = Form(parameters, write_spec("read", parameters, settings))
        super().__init__(
            parent,
            session,
            title="Reading options",
            help=f"How to read {Path(path).name}. Whatever is left on auto is guessed.",
            form=form,
            change=partial(_open, session, path, parameters),
        )


def _unused_options(path: str, sheets: Sequence[str]) -> tuple[str, ...]:
    ending = Path(path).suffix.lower()
    if sheets or ending in WORKBOOK_SUFFIXES:
        return "separator", "encoding"
    if ending in STATISTICAL_SUFFIXES:
        return "sheet", "percent", "hidden", "separator", "skip", "header"
    return "sheet", "percent", "hidden"


def _parameters(sheets: Sequence[str]) -> list[Parameter]:
    def choice(name: str, title: str, help: str) -> Choice:
        return Choice(name, None, help, (AUTO, *WORDS[name].values()), title=title)

    sheet = Parameter("sheet", None, "The sheet of a workbook that holds the table.")
    if sheets:
        sheet = Choice(sheet.name, None, sheet.help, (AUTO, *sheets))
    return [
        sheet,
        choice("separator", "Separator", "What stands between the values of a row."),
        choice("decimal", "Decimal mark", "Whether one and a half is 1.5 or 1,5."),
        Integer("skip", None, "Lines of titles and notes above the table.", 0, title="Lines to skip"),
        choice("header", "First row holds", "Whether the table begins with its columns' names."),
        choice("day_first", "01/02 means", "The order of day and month in dates."),
        choice("percent", "40% means", "The number that a cell shown as a percentage stands for."),
        choice("hidden", "Hidden cells are", "What to do with hidden or filtered-out rows and columns."),
        Parameter("encoding", None, "The text's encoding, such as utf-8, cp1251 or shift-jis."),
    ]


def _open(session: Session, path: str, parameters: list[Parameter], spec: str) -> None:
    settings = settle(parameters, Spec.parse(spec))
    meanings = {name: _meaning(words, settings.get(name)) for name, words in WORDS.items()}
    session.open(path, replace(ReadOptions(**settings), **meanings))


def _meaning(words: Mapping[Any, str], chosen: str | None) -> Any:
    """Return the value that a word of the form stands for, or `None` for auto."""
    return next((value for value, word in words.items() if word == chosen), None)
