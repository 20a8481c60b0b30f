"""Rows and columns round a table that hold no patients, and patients who might pass for such."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from workbench.data.schema import Role
from workbench.errors import Refusal

COLUMNS = {
    "coded": ["id", "urea", "age", "smoker", "outcome"],
    "numbered": ["number", "urea", "age", "sex", "outcome"],
    "named": ["name", "urea", "age", "grade", "died"],
    "plain": ["urea", "age", "grade", "smoker", "outcome"],
    "all numbers": ["urea", "age", "albumin", "grade", "died"],
    "label first": ["outcome", "urea", "age", "albumin", "sex"],
}
NUMERIC = {"urea", "age", "albumin", "grade", "died"}


def cohort(kind, size=45, seed=0):
    random = np.random.default_rng(seed)
    letters = list("abcdefghijklmnop")
    everything = {
        "id": [f"P{101 + at}" for at in range(size)],
        "number": np.arange(1, size + 1),
        "name": ["".join(random.choice(letters, 6)).title() + " Berg" for _ in range(size)],
        "urea": random.uniform(2, 19, size).round(1),
        "age": random.integers(30, 90, size),
        "albumin": random.integers(25, 50, size),
        "grade": random.integers(1, 4, size),
        "died": random.integers(0, 2, size),
        "smoker": random.choice(["no", "yes"], size),
        "sex": random.choice(["female", "male"], size),
        "outcome": random.choice(["ill", "well"], size),
    }
    return pd.DataFrame({name: everything[name] for name in COLUMNS[kind]})


def rows_of(frame):
    return [list(frame), *frame.astype(object).to_numpy().tolist()]


def saved(rows):
    width = max(map(len, rows))
    stream = io.StringIO()
    csv.writer(stream).writerows([*row, *[None] * (width - len(row))] for row in rows)
    return stream.getvalue()


def statistics(frame, **labels):
    def row(label, statistic):
        cells = [round(frame[name].agg(statistic), 2) if name in NUMERIC else None for name in frame]
        return [label.strip("_") or cells[0], *cells[1:]]

    return [row(label, statistic) for label, statistic in labels.items()]


BELOW = {
    "statistics": lambda frame: statistics(frame, Mean="mean", SD="std", Min="min", Max="max"),
    "count first": lambda frame: statistics(frame, n="count", Minimum="min", Avg="mean", StDev="std"),
    "extremes": lambda frame: statistics(frame, Lowest="min", Highest="max"),
    "Russian": lambda frame: statistics(frame, Среднее="mean", Медиана="median", Итого="sum"),
    "Turkish total": lambda frame: statistics(frame, Toplam="sum"),
    "no labels": lambda frame: statistics(frame, _="mean", __="std"),
    "title and names": lambda frame: [
        ["Summary"],
        [None, *list(frame)[1:]],
        *statistics(frame, Media="mean"),
    ],
    "mean (SD)": lambda frame: [["Mean (SD)", "9.6 (4.6)", "62 (16)"], ["Range", "2.1-18.8", "30-89"]],
    "key": lambda frame: [["Key"], ["1=fit"], ["2=mild"], ["3=severe"]],
    "key in two columns": lambda frame: [["Grade:"], [1, "fit"], [2, "mild"], [3, "severe"]],
    "key without a title": lambda frame: [[1, "fit"], [2, "mild"], [3, "severe"]],
    "key across": lambda frame: [
        ["sex", "1 = male", "2 = female"],
        ["grade", "1 = fit", "2 = mild", "3 = bad"],
    ],
    "key indented": lambda frame: [[None, "Legende"], [None, "ja", "1"], [None, "nein", "0"]],
    "key to labels": lambda frame: [["Notes:"], ["ill", "died within 30 days"], ["well", "alive"]],
    "key from labels": lambda frame: [["Key"], ["ill", 1], ["well", 0]],
    "long key": lambda frame: [["Codes"], *([f"C{at} = cause {at}"] for at in range(30))],
    "statistics, then a key": lambda frame: [*statistics(frame, Moy="mean"), [], ["Key"], ["1 = fit"]],
    "row count": lambda frame: [["(45 rows affected)"]],
}
UNDER_NAMES = {
    "digits": lambda names: [[f"{name} within 24 h" for name in names]],
    "starts with digits": lambda names: [[f"24 h value of {name}" for name in names]],
    "short": lambda names: [[f"Patient{name}" for name in names]],
    "survey": lambda names: [
        [f"Q{at}. Thinking of the last 4 weeks, what was\nyour {name}?" for at, name in enumerate(names)],
        [f'{{"ImportId":"QID{at}"}}' for at in range(len(names))],
    ],
    "description, then units": lambda names: [[f"The {name}" for name in names], [None, "mmol/L", "years"]],
    "a unit of 1": lambda names: [["(none)", "mmol/L", "1", "g/L", "0 = no"]],
    "Orange": lambda names: [["c" if name in NUMERIC else "d" for name in names], [None] * 4 + ["class"]],
}


@pytest.mark.parametrize("gap", [[], [[]]], ids=["adjoining", "after an empty row"])
@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("footer", BELOW)
def test_rows_below_are_left_out(read, footer, kind, gap):
    frame = cohort(kind)
    dataset = read(saved([*rows_of(frame), *gap, *BELOW[footer](frame)]))
    assert (dataset.schema.names, len(dataset)) == (list(frame), len(frame))
    assert dataset.frame["age"].tolist() == frame["age"].tolist()


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("above", UNDER_NAMES)
def test_rows_under_the_names_are_left_out(read, above, kind):
    frame = cohort(kind)
    names, *patients = rows_of(frame)
    dataset = read(saved([names, *UNDER_NAMES[above](names), *patients]))
    assert dataset.schema.names == names
    assert dataset.frame["age"].tolist() == frame["age"].tolist()


@pytest.mark.parametrize("kind", COLUMNS)
def test_patients_with_gaps_remarks_or_an_empty_row_above_stay(read, kind):
    for seed in range(15):
        random = np.random.default_rng(seed)
        names, *patients = rows_of(cohort(kind, int(random.integers(8, 60)), seed))
        for row in [patients[0], *patients[-3:]]:
            kept = int(random.integers(5))
            others = [at for at in random.permutation(5) if at != kept]
            for at in others[: random.integers(5)]:
                row[at] = None
        if kind != "all numbers" and None not in patients[-4]:
            patients[-4][2] = "haemolysed"
        split = len(patients) - int(random.integers(1, 5))
        content = saved([names, *patients[:split], [], *patients[split:]])
        assert len(read(content)) == len(patients), content


@pytest.mark.parametrize(
    ("kind", "patient"),
    [
        ("coded", ["P146", "withdrew consent before the visit"]),
        ("numbered", [46, "withdrew consent before the visit"]),
        ("named", ["Ann Berg", "withdrew consent before the visit"]),
        ("named", ["Maria de la Cruz"]),
        ("named", ["Max", 7.7, 51, 1, 0]),
        ("named", ["Min", None, None, 1, 0]),
        ("plain", ["not done", None, None, None, "ill"]),
        ("plain", ["haemolysed", 51]),
        ("plain", [None, None, None, None, "transferred"]),
        ("all numbers", ["haemolysed", 51, 30, 1, 0]),
    ],
)
def test_an_odd_last_patient_stays(read, kind, patient):
    assert len(read(saved([*rows_of(cohort(kind)), patient]))) == 46


@pytest.mark.parametrize("position", [20, 46], ids=["among the patients", "last"])
@pytest.mark.parametrize("kind", ["coded", "numbered", "plain", "all numbers"])
@pytest.mark.parametrize(
    "caption", [["END"], ["Ward B"], ["Total patients", 45], ["Exported", "2024-03-01"]], ids=str
)
def test_a_caption_is_no_patient(read, caption, kind, position):
    frame = cohort(kind)
    rows = rows_of(frame)
    rows.insert(position, caption)
    dataset = read(saved(rows))
    assert dataset.frame["age"].tolist() == frame["age"].tolist()
    assert f"1 row, on line {position + 1}" in dataset.notices[0].shareable


def test_patients_with_rare_labels_at_the_end_of_a_narrow_table_stay(read):
    assert len(read("site,outcome\n" + "knee,ill\nhip,well\n" * 10 + "wrist,ill\nankle,well\n")) == 22


def test_export_details_as_wide_as_the_table_are_not_its_names(read):
    frame = cohort("plain").drop(columns="grade")
    details = [["Report:", "Audit"], ["From:", "01/01/2020", "To:", "31/12/2020"], []]
    dataset = read(saved([*details, *rows_of(frame)]))
    assert (dataset.schema.names, len(dataset)) == (list(frame), len(frame))


@pytest.mark.parametrize("kind", ["coded", "plain", "all numbers"])
def test_subtotals_go_and_the_patients_below_them_stay(read, kind):
    frame = cohort(kind, 300)
    rows = [list(frame)]
    for group in (frame[:100], frame[100:280], frame[280:]):
        rows += [*rows_of(group)[1:], *statistics(group, Mean="mean"), []]
    assert read(saved(rows)).frame["age"].tolist() == frame["age"].tolist()


@pytest.mark.parametrize(
    "notes",
    [
        [[None, "Key"], [None, "1 = fit"], [None, "2 = mild"]],
        [[], [], [None, "grade", None], [None, 1, "fit"], [None, 2, "mild"]],
        [[None, "Code", "Meaning"], [None, 1, "fit"], [None, 2, "mild"]],
        [["Key"], ["fit is 1"], ["mild is 2"]],
        [[], ["1=fit"], ["2=mild"]],
    ],
)
def test_a_key_beside_the_table_is_left_out(read, notes):
    frame = cohort("plain")
    rows = rows_of(frame)
    for row, cells in zip(rows, notes, strict=False):
        row += cells
    dataset = read(saved(rows))
    assert (dataset.schema.names, len(dataset)) == (list(frame), len(frame))


@pytest.mark.parametrize(
    "cells", [[5.1, 7.2, 3.3], ["yes", "no", "yes", "yes"], ["moved", *[None] * 20, "ill"]]
)
def test_a_sparse_column_after_an_empty_one_stays(read, cells):
    rows = rows_of(cohort("plain"))
    for row, cell in zip(rows, ["extra", *cells], strict=False):
        row += [None, cell]
    assert read(saved(rows)).schema.names[-1] == "extra"


def test_what_is_left_out_can_be_shared_without_a_cell(read):
    frame = cohort("coded")
    names, *patients = rows_of(frame)
    rows = [
        ["Secret ward"],
        names,
        ["a secret (g/L)"] * 5,
        *patients,
        *statistics(frame, Secret="mean"),
        [],
        ["a secret: x"],
    ]
    shared = [notice.shareable for notice in read(saved(rows)).notices if "secret" in notice.lower()]
    assert len(shared) == 4
    assert all("1 row" in text and "secret" not in text.lower() for text in shared)


def test_an_orange_type_may_be_a_label_too(read):
    frame = cohort("plain").replace({"smoker": {"no": "d", "yes": "e"}})
    names, *patients = rows_of(frame)
    assert len(read(saved([names, ["c", "c", "c", "d", "d"], *patients]))) == len(patients)


def test_orange_declares_the_roles(read):
    frame = cohort("plain")
    names, *patients = rows_of(frame)
    types = ["continuous", "continuous", "continuous", "no yes", "discrete"]
    schema = read(saved([names, types, [None, "meta", None, "class", None], *patients])).schema
    assert (schema.target.name, schema["age"].role) == ("smoker", Role.IGNORED)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("urea,Liver,,outcome\n,alt,ast,", "urea,alt,ast,outcome"),
        ("urea,Liver,,outcome\nmmol/L,alt,ast,", "urea,alt,ast,outcome"),
        ("urea,,Liver,,outcome\n,alt,ast,ggt,", "urea,alt,ast,ggt,outcome"),
        ("urea,Pain,,outcome\n,1,2,", "urea,Pain 1,Pain 2,outcome"),
        (
            ",Before,,After,,\nurea,sbp,hr,sbp,hr,outcome",
            "urea,Before sbp,Before hr,After sbp,After hr,outcome",
        ),
        (
            "urea,Before,,After,,outcome\n,sbp,hr,sbp,hr,",
            "urea,Before sbp,Before hr,After sbp,After hr,outcome",
        ),
        (",A,A,B,B,\nurea,sbp,hr,sbp,hr,outcome", "urea,A sbp,A hr,B sbp,B hr,outcome"),
        ("A,,B,,\nsbp,hr,sbp,hr,outcome", "A sbp,A hr,B sbp,B hr,outcome"),
        (",2019,,2020,,\nurea,sbp,hr,sbp,hr,outcome", "urea,2019 sbp,2019 hr,2020 sbp,2020 hr,outcome"),
        ("Audit,,,\nurea,Liver,,outcome\n,alt,ast,", "urea,alt,ast,outcome"),
        (
            "urea,Day 1,,,,Day 2,,,,outcome\n,L,,R,,L,,R,,\n,x,y,x,y,x,y,x,y,",
            "urea,Day 1 L x,Day 1 L y,Day 1 R x,Day 1 R y,Day 2 L x,Day 2 L y,Day 2 R x,Day 2 R y,outcome",
        ),
    ],
)
def test_names_over_several_rows(read, header, names):
    names = names.split(",")
    numbers = np.random.default_rng(0).integers(10, 99, (20, len(names) - 1)).tolist()
    content = header + "\n" + saved([[*row, ["ill", "well"][row[0] % 2]] for row in numbers])
    dataset = read(content)
    assert (dataset.schema.names, len(dataset)) == (names, 20)
    assert read(content, **vars(dataset.origin.used)).frame.equals(dataset.frame)
    assert read(content, like=dataset.schema).frame.equals(dataset.frame)


def test_repeated_questions_of_forms_are_numbered(read):
    rows = [[at, 60 + at % 7, "Complete", 70 + at % 5, "Incomplete", "yes"] for at in range(12)]
    names = ["Record ID", "Weight", "Complete?", "Weight", "Complete?", "Died"]
    assert read(saved([names, *rows])).schema.names[3:5] == ["Weight (2)", "Complete? (2)"]
    names = ["Record ID", "Weight", "Status", "Height", "Status", "Died"]
    assert read(saved([names, *rows])).schema.names[4] == "Status (2)"
    with pytest.raises(Refusal, match="named 'Weight'"):
        read(saved([["Record ID", "Weight", "Status", "Weight", "Status", "Died"], *rows]))
