"""The tables that describe a dataset."""

import numpy as np
import pandas as pd

from workbench.analyses.profile.result import ColumnProfile, Profile
from workbench.data.dataset import Dataset
from workbench.data.schema import Kind
from workbench.data.yes_no import is_yes_no
from workbench.display.table import Table
from workbench.wording import count

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
DECIMALS = {".": "point", ",": "comma"}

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
    """How the file was read, where there was anything to guess."""
    if data.origin is None:
        return ""
    used = data.origin.used
    parts = [
        used.sheet and f"sheet '{used.sheet}'",
        used.separator and f"separated by {SEPARATORS.get(used.separator, used.separator)}",
        used.decimal and f"decimal {DECIMALS[used.decimal]}",
        used.skip and f"{count(used.skip, 'line')} skipped",
        used.header is not None and ("header row" if used.header else "no header row"),
        used.day_first is not None and ("day before month" if used.day_first else "month before day"),
        used.encoding and used.encoding.upper().replace("_", "-"),
    ]
    return ", ".join(str(part) for part in parts if part)


def columns_table(profile: Profile) -> Table:
    rows = [
        (
            own.column.name,
            str(own.column.kind),
            str(own.column.role),
            own.missing,
            own.distinct,
            _summary(own, profile.data),
        )
        for own in profile.columns
    ]
    return Table("Columns", pd.DataFrame(rows, columns=["Column", *COLUMN_HELP]), help=COLUMN_HELP)


def classes_table(profile: Profile) -> Table:
    counts = pd.Series(profile.data.class_counts)
    frame = pd.DataFrame({"Class": counts.index, "Rows": counts, "Share": counts / counts.sum()})
    return Table("Classes", frame, imbalance_note(profile), number_format=".1%")


def imbalance_note(profile: Profile) -> str:
    return f"Imbalance ratio {profile.imbalance_ratio:.2f}: the largest class over the smallest."


def ranking_table(scores: pd.Series) -> Table:
    frame = pd.DataFrame(
        {"Rank": np.arange(len(scores)) + 1, "Attribute": scores.index, "Score": scores.to_numpy()}
    )
    return Table("Ranking", frame, number_format=".4f")


def _summary(own: ColumnProfile, data: Dataset) -> str:
    if own.distinct <= 2 and is_yes_no(own.column, values := data.frame[own.column.name]):
        ones = int(values.sum())
        return f"yes ({ones:,}), no ({values.count() - ones:,}), as 1 and 0"
    if own.label_counts:
        commonest = np.argsort(-np.array(own.label_counts), kind="stable")
        shown = [f"{own.column.labels[label]} ({own.label_counts[label]:,})" for label in commonest[:4]]
        return ", ".join(shown) + (", …" if len(commonest) > 4 else "")
    if not own.quartiles:
        return ""
    low, _, median, _, high = own.quartiles
    if own.column.kind is Kind.DATE:
        return " to ".join(str(np.datetime64(int(np.floor(day)), "D")) for day in (low, high))
    spread = "" if np.isnan(own.deviation) else f" ± {brief(own.deviation)}"
    return f"{brief(own.mean)}{spread}, median {brief(median)}, {brief(low)} to {brief(high)}"


def brief(number: float) -> str:
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e12 else f"{number:z.4g}"
