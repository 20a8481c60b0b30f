"""A table to show, copy or save."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench.data.dataset import Dataset
from workbench.data.values.spelling import defuse
from workbench.display.markup import latex, markdown
from workbench.registry import TableView
from workbench.system.files import atomic_write

UNDEFINED = "–"
WITH_EXPONENT = ".3e"
_MARKUP = {".md": markdown, ".tex": latex}


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    frame: pd.DataFrame
    note: str = ""
    help: Mapping[str, str] = field(default_factory=dict)
    """What each column means."""
    number_format: str = ".3f"
    formats: Mapping[int, str] = field(default_factory=dict)
    """For the columns, by position, whose numbers have a format of their own."""
    gap: str = UNDEFINED
    bold: np.ndarray | None = None
    """A mask in the shape of `frame`, of the cells that stand out, such as the best scores."""

    @classmethod
    def of(cls, view: TableView) -> "Table":
        return cls(view.title, pd.DataFrame(dict(view.columns)), view.note, number_format=".5g")

    def text(self, value: object, column: int) -> str:
        """Return a cell as it is shown."""
        if pd.isna(value):
            return self.gap
        if isinstance(value, float):
            return format(value, "z" + self.formats.get(column, self.number_format))
        if isinstance(value, int | np.integer):
            return f"{value:,}"
        return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)

    def is_numeric(self, column: int) -> bool:
        cells = self.frame.iloc[:, column]
        return pd.api.types.is_numeric_dtype(cells.infer_objects() if cells.dtype == object else cells)

    def records(self) -> list[dict[str, object]]:
        names = list(map(str, self.frame.columns))
        rows = self.frame.astype(object).where(self.frame.notna(), None).itertuples(index=False)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def under_tables(self) -> dict[str, object]:
        """Return the key `tables` of the JSON, with this table under its title."""
        return {"tables": {self.title: self.records()}}

    def delimited(self, separator: str = ",") -> str:
        """Return the cells at full precision. Text stays text when a spreadsheet opens it."""
        frame = self.frame.copy(deep=False)
        for position in range(frame.shape[1]):
            if not self.is_numeric(position):
                cells = frame.iloc[:, position].astype(object)
                frame.isetitem(
                    position, cells.map(lambda cell: defuse(cell) if isinstance(cell, str) else cell)
                )
        header = [defuse(str(name)) for name in frame.columns]
        return frame.to_csv(sep=separator, index=False, header=header, lineterminator="\n")

    def save(self, path: str | Path) -> None:
        """Save it as Markdown or LaTeX if `path` ends in .md or .tex, and otherwise as CSV."""
        markup = _MARKUP.get(Path(path).suffix.lower())
        with atomic_write(path) as stream:
            # Excel needs the mark to read UTF-8.
            stream.write(markup(self).encode() if markup else self.delimited().encode("utf-8-sig"))


def score_format(values: ArrayLike) -> str:
    """Return a format that suits all these scores. Those in a measurement's units may be large or tiny."""
    sizes = np.abs(np.asarray(values, dtype=float))
    sizes = sizes[np.isfinite(sizes)]
    largest = sizes.max(initial=0)
    if largest == 0 or 0.01 <= largest < 10:
        return ".3f"
    if not 1e-5 <= largest < 1e9:
        return WITH_EXPONENT
    decimals = 3 - int(np.floor(np.log10(largest)))
    return f".{max(decimals, 0)}f"


def brief_number(number: float) -> str:
    """Return a measurement to four digits, or to the whole number if it has more."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e12 else f"{number:z.4g}"


def interval_text(value: float, low: float, high: float, number_format: str = ".3f") -> str:
    """Return a score with its interval, whose ends have one decimal less."""
    if np.isnan(value):
        return UNDEFINED
    text = format(value, f"z{number_format}")
    if np.isnan(low):
        return text
    decimals = max(int(number_format.strip(".ef")) - 1, 0)
    end_format = f"z.{decimals}{number_format[-1]}"
    return f"{text} ({low:{end_format}} to {high:{end_format}})"


def data_table(data: Dataset) -> Table:
    frame = labelled("Row", data.frame.index + 1, data.frame)
    return Table(
        "Data", frame, help={"Row": "The row's number in the table as read."}, number_format=".10g", gap=""
    )


def labelled(first: str, labels: object, columns: pd.DataFrame) -> pd.DataFrame:
    """Return `columns` behind a first column of labels, even if users' text gives one of them the same name."""
    frame = columns.reset_index(drop=True)
    frame.insert(0, first, labels, allow_duplicates=True)
    return frame
