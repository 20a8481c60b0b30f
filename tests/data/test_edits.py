import pandas as pd
import pytest

from tables import table
from workbench.api import Refusal
from workbench.data.edits import apply_edits, describe_edit, edit_spec
from workbench.data.reading import read_table
from workbench.data.schema import Role

FRAME = pd.DataFrame(
    {
        "age": [30, 40, 999, None, 30, 60],
        "ward": ["east", "west", "north", None, "east", "7"],
        "outcome": ["well", "ill", "well", "ill", "well", "well"],
    }
)


def edited(*edits):
    return apply_edits(table(FRAME), *edits)


@pytest.mark.parametrize(
    ("edit", "column", "expected"),
    [
        ("rename:column=AGE,to=years", "years", [30, 40, 999, None, 30, 60]),
        ("retype:column=age,kind=nominal", "age", ["30", "40", "999", None, "30", "60"]),
        ("retype:column=ward,kind=numeric", "ward", [None] * 5 + [7]),
        (
            "recode:column=ward,labels=[East,7],to=west",
            "ward",
            ["west", "west", "north", None, "west", "west"],
        ),
        ("missing:column=age,value=999", "age", [30, 40, None, None, 30, 60]),
        ("missing:column=ward,value=east", "ward", [None, "west", "north", None, None, "7"]),
    ],
)
def test_column_edit(edit, column, expected):
    data = table(FRAME)
    before = data.frame.copy()
    after = apply_edits(data, edit)
    values = after.frame[column]
    assert values.astype(object).where(values.notna(), None).tolist() == expected
    assert set(after.schema[column].labels) == {value for value in expected if isinstance(value, str)}
    assert data.frame.equals(before)


@pytest.mark.parametrize(
    ("edit", "rows"),
    [
        ("keep:column=age,test=below,value=40", [0, 4]),
        ("keep:column=age,test=at-most,value=40", [0, 1, 4]),
        ("keep:column=age,test=above,value=60", [2]),
        ("keep:column=age,test=at-least,value=60", [2, 5]),
        ("keep:column=ward,values=[east,west]", [0, 1, 4]),
        ("keep:column=ward,test=is-not,value=east", [1, 2, 5]),
        ("keep:column=age,test=is-missing", [3]),
        ("keep:column=age,test=is-known", [0, 1, 2, 4, 5]),
        ("first:n=2", [0, 1, 2, 3]),
        ("drop-duplicates", [0, 1, 2, 3, 5]),
        ("drop-incomplete", [0, 1, 2, 4, 5]),
    ],
)
def test_row_edit(edit, rows):
    assert edited(edit).frame.index.tolist() == rows


def test_drop_removes_columns_but_never_the_group():
    data = edited("role:column=ward,role=group", "drop:columns=[age,ward]")
    assert data.schema.names == list(data.frame) == ["ward", "outcome"]
    assert data.schema.groups and "stays as the group" in data.notices[-1]


def test_numbers_are_labels_only_while_they_are_the_target():
    data = edited("role:column=age,role=target")
    assert (data.schema.target.labels, data.schema["outcome"].role) == (("30", "40", "60", "999"), Role.INPUT)
    back = apply_edits(data, "role:column=outcome,role=target")
    assert back.frame.equals(edited().frame) and back.schema == edited().schema


def test_chosen_positive_class_follows_a_recoding():
    assert edited("positive:label=well", "recode:column=outcome,labels=well,to=fine").positive == "fine"


def test_awkward_names_pass_through_a_spec():
    name = 'weight, "dry" [kg) {0}'
    edit = edit_spec("rename", column="age", to=name)
    assert describe_edit(edit) == f"Rename age to {name}"
    assert edited(edit, edit_spec("drop", columns=(name,))).schema.names == ["ward", "outcome"]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ("dorp:column=age", "Did you mean 'drop'"),
        ("drop", "needs a value"),
        ("drop:column=aeg", "no column 'aeg'"),
        ("drop:columns=[age,ward,outcome]", "must stay"),
        ("rename:column=age,to=Ward", "already a column"),
        ("retype:column=outcome,kind=numeric", "cannot be numeric"),
        ("role:column=age,role=weight", "gaps or negative"),
        ("positive:label=dead", "no label 'dead'"),
        ("recode:column=age,labels=30,to=young", "no labels"),
        ("keep:column=age,value=old", "needs a number"),
        ("keep:column=ward,test=above,value=east", "numeric or date"),
        ("keep:column=age,value=1", "no rows"),
    ],
)
def test_edit_that_does_not_fit_is_refused(edit, said):
    with pytest.raises(Refusal, match=said):
        edited(edit)


def test_different_patients_who_look_alike_are_no_duplicates(inputs):
    data = read_table(inputs / "leaks" / "different_patients.csv")
    kept = apply_edits(data, "drop-duplicates")
    assert (len(kept), kept.notices[-1]) == (
        60,
        "No row repeats another in every column, so none was dropped.",
    )
    merged = apply_edits(data, "drop-duplicates:columns=[surgery,diabetes,died]")
    assert len(merged) == len(data.frame[["surgery", "diabetes", "died"]].drop_duplicates())
    assert merged.notices[-1].startswith("Dropped 52 rows")


def test_retyped_text_is_read_with_its_files_decimal_mark(read):
    rows = [
        f"{row},5;{cell};{'ab'[row % 2]}" for row, cell in enumerate(["9.500", "low", "high", "none"] * 5)
    ]
    data = apply_edits(read("\n".join(["dose;count;class", *rows])), "retype:column=count,kind=numeric")
    assert data.frame["count"].dropna().unique().tolist() == [9500]


def test_a_fix_ends_the_notice_that_offered_it(inputs):
    data = read_table(inputs / "clinic" / "code_999.csv")
    (notice,) = data.notices
    fixed = apply_edits(data, notice.fixes[0].edit)
    assert (fixed.frame["cholesterol"].isna().sum(), fixed.notices) == (7, ())
