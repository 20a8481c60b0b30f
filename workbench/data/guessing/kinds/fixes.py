"""The edits that settle a doubt about how a column was read, as the buttons that offer them."""

from workbench.data.notices import Fix
from workbench.notation.spec import Spec


def make_a_gap(label: str, *, column: str, value: str) -> Fix:
    return Fix(label, str(Spec("missing", {"columns": (column,), "value": value})))


def merge_label(*, column: str, slip: str, meant: str) -> Fix:
    return Fix(
        f"Merge into '{meant}'", str(Spec("recode", {"column": column, "labels": (slip,), "to": meant}))
    )


def read_as_numbers(column: str) -> Fix:
    return Fix("Read as numbers", str(Spec("retype", {"column": column, "kind": "numeric"})))
