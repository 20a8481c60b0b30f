"""Tables for a manuscript, in Markdown and LaTeX. Whatever a user typed stays text."""

import re
from collections.abc import Callable
from typing import Protocol

import numpy as np
import pandas as pd

_MARKDOWN = str.maketrans(
    {mark: f"\\{mark}" for mark in "\\`*_[]|$~^#@"} | {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
)
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # at the start of a row they would belong to the \\ before it
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "–": "--",
        "−": "$-$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "χ": r"$\chi$",
    }
)


class Shown(Protocol):
    """What markup needs of a `Table`, which saves itself by these functions."""

    @property
    def title(self) -> str: ...

    @property
    def note(self) -> str: ...

    @property
    def frame(self) -> pd.DataFrame: ...

    @property
    def bold(self) -> np.ndarray | None: ...

    def text(self, value: object, column: int) -> str: ...

    def is_numeric(self, column: int) -> bool: ...


def markdown(table: Shown) -> str:
    header, *body = _cells(table, _markdown_text, "**{}**")
    rule = ["---:" if table.is_numeric(column) else ":---" for column in range(len(header))]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))
    title = table.title and f"**{_markdown_text(table.title)}**"
    note = re.sub(r"^(\d*)([-+.)])(?=\s|-|$)", r"\1\\\2", _markdown_text(table.note))  # or it starts a list
    return "\n\n".join(filter(None, [title, grid, note])) + "\n"


def latex(table: Shown) -> str:
    header, *body = (" & ".join(row) + r" \\" for row in _cells(table, _latex_text, r"\textbf{{{}}}"))
    sides = "".join("r" if table.is_numeric(column) else "l" for column in range(table.frame.shape[1]))
    note = [rf"\par\smallskip{{\footnotesize {_latex_text(table.note)}\par}}"] if table.note else []
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_latex_text(table.title)}}}",
        rf"\begin{{tabular}}{{{sides}}}",
        r"\toprule",
        header,
        r"\midrule",
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        *note,
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cells(table: Shown, escape: Callable[[str], str], bold: str) -> list[list[str]]:
    """Return the header and then the rows, as they are shown."""
    rows = [[escape(str(name)) for name in table.frame.columns]]
    for position, values in enumerate(table.frame.itertuples(index=False, name=None)):
        texts = [escape(table.text(value, column)) for column, value in enumerate(values)]
        marks = [False] * len(texts) if table.bold is None else table.bold[position]
        rows.append(
            [bold.format(text) if text and mark else text for text, mark in zip(texts, marks, strict=True)]
        )
    return rows


def _markdown_text(text: str) -> str:
    return _one_line(text).translate(_MARKDOWN)


def _latex_text(text: str) -> str:
    return re.sub("-(?=-)", "-\0", _one_line(text)).translate(_LATEX).replace("\0", "{}")  # "--" is no dash


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())
