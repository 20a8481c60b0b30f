"""The guessed target, identifiers and positive class."""

import numpy as np
import pandas as pd
import pytest

from workbench.api import profile
from workbench.data.positive import guess_positive
from workbench.data.reading import from_frame, read_table, write_table
from workbench.data.schema import Role

ROWS = np.arange(60)
MEASURED = ROWS * 37 % 61 / 10
SHUFFLED = ROWS * 37 % 61 + 500
REPEATED = ROWS // 3 + 100
FLAG = np.where(ROWS % 2, "yes", "no")
CLASS = np.random.default_rng(0).permutation(FLAG)
CODES = [f"P{number}" for number in REPEATED]


def role_of(name, values):
    return from_frame(pd.DataFrame({name: values, "dose": MEASURED, "class": CLASS}), "t").schema[name].role


@pytest.mark.parametrize(
    "name",
    [
        "id",
        "patient_id",
        "PatientID",
        "patientid",
        "MRN",
        "subject",
        "pid",
        "Participant No.",
        "case_id",
        "USUBJID",
    ],
)
def test_a_patient_identifier_is_an_id_or_if_it_repeats_the_group(name):
    assert role_of(name, SHUFFLED) is Role.ID
    assert role_of(name, REPEATED) is Role.GROUP
    assert role_of(name, [*SHUFFLED[1:], SHUFFLED[1]]) is Role.GROUP


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("record no", SHUFFLED, Role.ID),
        ("Unnamed: 0", SHUFFLED, Role.ID),
        ("x", ROWS + 1, Role.ID),
        ("x", SHUFFLED, Role.ID),
        ("x", [f"AB-{number}" for number in SHUFFLED], Role.ID),
        ("x", CODES, Role.GROUP),
        ("x", [f"{number:05}" for number in REPEATED], Role.GROUP),
        ("x", [f"{number % 3 + 101}-{number - 100:03}" for number in REPEATED], Role.GROUP),
        ("patient", [f"name {chr(number % 26 + 97)}" for number in REPEATED], Role.GROUP),
        ("Age_of_patient", REPEATED, Role.INPUT),
        ("patient_weight", REPEATED, Role.INPUT),
        ("Number", REPEATED, Role.INPUT),
        ("No_of_cases", REPEATED, Role.INPUT),
        ("no_of_child", ROWS % 5, Role.INPUT),
        ("first_child", ROWS % 5, Role.INPUT),
        ("StoreID", ROWS % 5, Role.INPUT),
        ("inpatient", FLAG, Role.INPUT),
        ("case", ROWS % 2, Role.INPUT),
        ("PID", ROWS % 2, Role.INPUT),
        ("PT", MEASURED + 10, Role.INPUT),
        ("PT", ROWS % 7 + 10, Role.INPUT),
        ("NO", MEASURED, Role.INPUT),
        ("age", [f"{n % 12 * 5}-{n % 12 * 5 + 4}" for n in ROWS], Role.INPUT),
        ("icd", [f"{'CIJKE'[n % 5]}{n % 20 + 10}" for n in ROWS], Role.INPUT),
        ("seen", pd.to_datetime(ROWS, unit="D"), Role.IGNORED),
        ("note", [f"felt {number} times better" for number in ROWS], Role.IGNORED),
    ],
)
def test_role(name, values, role):
    assert role_of(name, values) is role


@pytest.mark.parametrize("suffix", [".arff", ".csv"])
def test_the_group_is_found_and_reported_in_any_format(tmp_path, suffix):
    frame = pd.DataFrame({"visit_id": SHUFFLED, "who": CODES, "dose": MEASURED, "class": FLAG})
    write_table(from_frame(frame, "t"), tmp_path / f"t{suffix}")
    dataset = read_table(tmp_path / f"t{suffix}")
    assert [column.role for column in dataset.schema.columns] == ["id", "group", "input", "target"]
    assert "'who' is a group" in " ".join(profile(dataset).notices)


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"a": FLAG, "b": ROWS % 3}, "b"),
        ({"a": FLAG, "b": MEASURED}, "a"),
        ({"a": MEASURED, "b": FLAG, "id": SHUFFLED}, "b"),
        ({"a": FLAG, "empty": np.nan}, "a"),
        ({"Outcome": ROWS % 2, "smoking_status": FLAG}, "Outcome"),
        ({"Class": ROWS % 3, "Survived": FLAG}, "Survived"),
        ({"diagnosis": ROWS % 3, "readmitted": FLAG}, "readmitted"),
        ({"nyha_class": ROWS % 4, "b": FLAG}, "b"),
        ({"outcome": FLAG, "cancer_history": FLAG}, "outcome"),
        ({"a": MEASURED, "died_30d": FLAG, "smoker": CLASS}, "died_30d"),
        ({"a": MEASURED, "relapse": FLAG, "b": CLASS}, "relapse"),
        ({"a": MEASURED, "previous relapse": FLAG, "b": CLASS}, "b"),
        ({"a": MEASURED, "b": FLAG, "visit_complete": ROWS % 3}, "b"),
        ({"time": REPEATED, "status": FLAG, "stage": ROWS % 4}, "status"),
        ({"sex": FLAG, "a": MEASURED}, None),
        ({"a": MEASURED, "b": REPEATED}, None),
    ],
)
def test_target(columns, target):
    found = from_frame(pd.DataFrame(columns), "t").schema.target
    assert (found and found.name) == target


def test_a_class_declared_as_a_string_is_the_target(read):
    header = "@relation r\n@attribute class string\n@attribute diagnosis string\n@data\n"
    schema = read(header + "a,x\nb,y\n" * 3).schema
    assert (schema["diagnosis"].labels, schema["diagnosis"].role) == (("x", "y"), Role.TARGET)
    assert schema["class"].role is Role.IGNORED


@pytest.mark.parametrize(
    "pair",
    [
        "yes/no", "Y/N", "t/f", "TRUE/FALSE", "1/0", "1/-1", "1.0/0.0", "M/B", "very ill/not ill", "ill/well",
        "died_within_5_years/survived_5_years", "hypothyroid/negative", "abnormal/normal", "DIE/LIVE",
        "tested_positive/tested_negative", "recurrence-events/no-recurrence-events", "ckd/notckd",
        "smoker/non-smoker", "unhealthy/healthy", "COPD/control", "non-survivor/survivor", "present/absent",
        "relapse/disease-free", "positif/négatif", "erhöht/unauffällig", "enfermo/sano", "oui/non",
        "Demented/Nondemented", "affected/unaffected", "high risk/low risk", "did not survive/survived",
    ],
)  # fmt: skip
def test_the_event_is_positive_however_common(pair):
    event, other = pair.split("/")
    assert guess_positive({event: 90, other: 10}) == guess_positive({other: 10, event: 90}) == event


@pytest.mark.parametrize("pair", ["1/2", "M/F", "red/blue"])
def test_otherwise_the_rarer_class_is(pair):
    first, second = pair.split("/")
    assert guess_positive({first: 9, second: 1}) == second
    assert guess_positive({first: 1, second: 9}) == first
    assert guess_positive({first: 5, second: 5}) == guess_positive({second: 5, first: 5})


def test_coded_diagnoses_are_not_taken_for_patients():
    codes = [f"C{10 + row % 30}" for row in range(300)]
    schema = from_frame(pd.DataFrame({"icd_code": codes[::-1], "outcome": codes}), "coded").schema
    assert [column.role for column in schema.columns] == [Role.INPUT, Role.TARGET]
