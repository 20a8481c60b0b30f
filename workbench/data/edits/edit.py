"""How an edit is declared, and the look-up of values that edits share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.schema import Column, Kind
from workbench.errors import Refusal
from workbench.notation.parameters import Parameter, Settings
from workbench.wording import suggestion


@dataclass(frozen=True)
class Edit:
    """One kind of change to a table. `apply` takes the table and a keyword for each of the `parameters`."""

    id: str
    title: str
    help: str
    summary: str | Callable[[Settings], str]
    """What was done, with a `{field}` for each parameter. A function picks that text by the settings."""
    apply: Callable[..., Dataset]
    parameters: tuple[Parameter, ...] = ()
    replay: Callable[..., Dataset] | None = None
    """How it is made again on new patients, if it is. Their file may lack the columns and labels it names."""


def typed(column: Column, text: str) -> Any:
    """Return what the user typed as a value of the column."""
    try:
        match column.kind:
            case Kind.NUMERIC:
                return float(text)
            case Kind.DATE:
                return pd.to_datetime(text, format="ISO8601")
            case Kind.STRING:
                return text
    except ValueError:
        example = "a number such as 1.5" if column.kind is Kind.NUMERIC else "a date such as 2024-01-31"
        raise Refusal(f"'{column.name}' needs {example}, not '{text}'.") from None
    if text in column.labels:
        return text
    alike = [label for label in column.labels if label.casefold() == text.casefold()]
    if len(alike) != 1:
        raise Refusal(f"'{column.name}' has no label '{text}'. {suggestion(text, column.labels)}")
    return alike[0]


def holds(data: Dataset, column: Column, texts: Sequence[str]) -> pd.Series:
    """Return which rows have one of these values."""
    return data.frame[column.name].isin([typed(column, text) for text in texts])
