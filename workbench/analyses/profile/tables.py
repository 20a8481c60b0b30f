"""The table of columns, and the lines that say how large a table is and how it was read."""

import numpy as np
import pandas as pd

from workbench.analyses.profile.columns import ColumnProfile
from workbench.analyses.profile.result import Profile
from workbench.data.dataset import Dataset
from workbench.data.schema import Kind
from workbench.data.yes_no import is_yes_no
from workbench.display.table import Table, brief_number
from workbench.wording import count

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}
MOST_LABELS = 4

COLUMN_HELP = {
    "Kind": "Numeric columns are measurements; nominal ones hold labels.",
    "Role": "Models learn the target from the inputs. Rows of one group stay in one fold. Ids only name rows, "
    "and the time of follow-up is never an input.",
    "Gaps": "Rows with no value.",
    "Distinct": "The number of different values.",
    "Summary": "Mean ± SD, median and range; or the commonest labels.",
}


def overview(data: Dataset) -> str:
    return f"{count(len(data), 'row')} · {count(len(data.schema.inputs), 'input')}"


def reading(data: Dataset) -> str:
    """Return how the file was read, where there was anything to guess."""
    if data.origin is None:
        return ""
    used = data.origin.used
    parts = []
    if used.sheet:
        parts.append(f"sheet '{used.sheet}'")
    if used.separator:
        parts.append(f"separated by {SEPARATORS.get(used.separator, used.separator)}")
    if used.decimal:
        parts.append(f"decimal {DECIMALS[used.decimal]}")
    if used.skip:
        parts.append(f"{count(used.skip, 'line')} skipped")
    if used.header is not None:
        parts.append("header row" if used.header else "no header row")
    if used.day_first is not None:
        parts.append("day before month" if used.day_first else "month before day")
    if used.encoding:
        parts.append(used.encoding.upper().replace("_", "-"))
    return ", ".join(parts)


def columns_table(profile: Profile, *, is_private: bool = False) -> Table:
    """Return a line for each column. A private table has no summaries, which quote ids and extreme values."""
    lines = [
        (
            described.column.name,
            str(described.column.kind),
            str(described.column.role),
            described.missing,
            described.distinct,
            _summary(described, profile.data),
        )
        for described in profile.columns
    ]
    frame = pd.DataFrame(lines, columns=["Column", *COLUMN_HELP])
    if is_private:
        frame = frame.drop(columns="Summary")
    return Table("Columns", frame, help=COLUMN_HELP)


def _summary(described: ColumnProfile, data: Dataset) -> str:
    column = described.column
    if described.distinct <= 2 and is_yes_no(column, data.frame[column.name]):
        return _yes_no_summary(data.frame[column.name])
    if described.label_counts:
        return _labels_summary(described)
    if not described.quartiles:
        return ""
    lowest, _, median, _, highest = described.quartiles
    if column.kind is Kind.DATE:
        return f"{_date(lowest)} to {_date(highest)}"
    mean = brief_number(described.mean)
    if not np.isnan(described.deviation):
        mean += f" ± {brief_number(described.deviation)}"
    return f"{mean}, median {brief_number(median)}, {brief_number(lowest)} to {brief_number(highest)}"


def _yes_no_summary(values: pd.Series) -> str:
    ones = int(values.sum())
    return f"yes ({ones:,}), no ({values.count() - ones:,}), as 1 and 0"


def _labels_summary(described: ColumnProfile) -> str:
    labels = described.column.labels
    counts = described.label_counts
    commonest = np.argsort(-np.array(counts), kind="stable")[:MOST_LABELS]
    parts = [f"{labels[position]} ({counts[position]:,})" for position in commonest]
    if len(labels) > MOST_LABELS:
        parts.append("…")
    return ", ".join(parts)


def _date(days_since_1970: float) -> str:
    return str(np.datetime64(int(np.floor(days_since_1970)), "D"))
