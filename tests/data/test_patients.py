"""Patients are found by their values, under any heading."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tables import answer
from workbench import api
from workbench.analyses.checks import shared_rows_notices
from workbench.data.schema import Role


def people(rng, number):
    syllables = np.array(["ka", "mi", "ru", "to", "be", "lo", "na", "su", "vi", "do"])
    words = ["".join(parts).title() for parts in syllables[rng.integers(0, 10, (2 * number, 3))]]
    return np.array([f"{first} {last}" for first, last in zip(words[::2], words[1::2], strict=True)])


IDS = {
    "names": people,
    "counting": lambda rng, number: np.arange(1, number + 1),
    "long numbers": lambda rng, number: rng.choice(10**6, number, replace=False) + 10**6,
    "initials": lambda rng, number: np.char.lower(people(rng, number)),
    "birthdays": lambda rng, number: pd.to_datetime(
        rng.choice(9000, number, replace=False), unit="D"
    ).to_numpy(),
}


def visits(ids, sizes, noise, rng):
    """Each patient's measurements, with fresh `noise` at each visit. Age and sex stay the same."""
    patient = np.repeat(np.arange(len(ids)), sizes)
    values = rng.normal(size=(len(ids), 4))[patient] + noise * rng.normal(size=(len(patient), 4))
    frame = pd.DataFrame(values.round(2), columns=list("abcd"))
    frame.insert(0, "x", ids[patient])
    frame["age"] = rng.integers(20, 90, len(ids))[patient]
    frame["sex"] = rng.choice(["female", "male"], len(ids))[patient]
    frame["outcome"] = rng.choice(["ill", "well"], len(patient))
    return frame


def groups_of(frame):
    return [column.name for column in api.open_table(frame).schema.groups]


@given(
    st.sampled_from(list(IDS)),
    st.sampled_from([0.1, 1, 3]),
    st.integers(40, 300),
    st.booleans(),
    st.integers(0, 99),
)
def test_visits_are_found_whatever_names_them(kind, noise, number, shuffled, seed):
    rng = np.random.default_rng(seed)
    frame = visits(IDS[kind](rng, number), rng.integers(1, 7, number), noise, rng)
    assert groups_of(frame.sample(frac=1, random_state=seed) if shuffled else frame) == ["x"]


@pytest.mark.parametrize("kind", ["names", "counting", "long numbers"])
def test_a_few_patients_who_came_twice_are_found(kind):
    rng = np.random.default_rng(0)
    assert groups_of(visits(IDS[kind](rng, 200), 1 + (np.arange(200) % 8 == 0), 0.1, rng)) == ["x"]


def test_a_patient_who_is_named_on_the_first_row_only_is_found():
    rng = np.random.default_rng(0)
    frame = visits(people(rng, 50), 4, 0.3, rng)
    assert groups_of(frame.assign(x=frame.x.mask(frame.x.duplicated()))) == ["x"]


def test_record_numbers_with_a_decimal_point_are_found():
    rng = np.random.default_rng(0)
    ids = rng.choice(np.arange(1000, 9999), 60, replace=False) / 100
    assert groups_of(visits(ids, 4, 0.1, rng)) == ["x"]


@pytest.mark.parametrize("heading", ["Stroke registry", "label", "t"])
def test_names_are_found_under_the_heading_of_a_category_or_a_time(heading):
    rng = np.random.default_rng(0)
    frame = visits(people(rng, 60), 4, 0.3, rng)
    assert groups_of(frame.rename(columns={"x": heading})) == [heading]


@pytest.mark.parametrize("ids", [*IDS.values(), lambda rng, number: np.char.mod("P%03d", np.arange(number))])
@pytest.mark.parametrize(("heading", "pattern"), [("doctor_id", "%d"), ("ward", "W%03d")])
def test_a_doctor_or_a_ward_does_not_hide_the_patients(ids, heading, pattern):
    rng = np.random.default_rng(0)
    frame = visits(ids(rng, 60), 4, 0.3, rng)
    frame.insert(0, heading, np.char.mod(pattern, rng.integers(1, 15, len(frame))))
    schema = api.open_table(frame).schema
    assert (schema["x"].role, schema[heading].role) == (Role.GROUP, Role.INPUT)


@pytest.mark.parametrize("pattern", ["T%d", "HPV%d", "C%02dAA01"])
def test_a_few_short_codes_are_patients_only_if_their_rows_are_alike(pattern):
    rng = np.random.default_rng(0)
    codes = np.char.mod(pattern, np.arange(1, 21))
    strangers = visits(rng.choice(codes, 200), 1, 0, rng)
    assert api.open_table(strangers).schema["x"].role is Role.INPUT
    assert groups_of(visits(codes, 10, 0.5, rng).sample(frac=1, random_state=0)) == ["x"]


def test_a_name_beside_the_number_is_no_input_and_a_constant_measurement_is():
    rng = np.random.default_rng(0)
    frame = visits(np.arange(80) + 4001, 4, 0.3, rng)
    frame.insert(0, "weight at birth", np.repeat(rng.integers(250, 400, 80), 4))
    frame.insert(0, "y1", np.repeat(people(rng, 80), 4))
    schema = api.open_table(frame).schema
    assert {schema["y1"].role, schema["x"].role} == {Role.GROUP, Role.ID}
    assert schema["weight at birth"].role is Role.INPUT


@given(st.integers(30, 1500), st.integers(0, 99))
def test_whole_measurements_that_go_together_are_no_patients(rows, seed):
    rng = np.random.default_rng(seed)
    age = rng.integers(50, 80, rows)
    systolic = (100 + age / 2 + rng.normal(0, 8, rows)).round()
    frame = pd.DataFrame(
        {
            "age": age,
            "year of birth": 2020 - age,
            "systolic": systolic,
            "kPa": systolic / 7.5,
            "platelets": rng.integers(150, 400, rows) * 1000,
            "PT": rng.integers(40, 120, rows),
            "PT (%)": rng.integers(40, 120, rows),
            "ward": rng.choice([f"Ward {letter}" for letter in "ABCDEFGHIJKL"], rows),
            "outcome": rng.choice(["ill", "well"], rows),
        }
    )
    sorted_by_age = frame.sort_values("age") if seed % 2 else frame
    assert len(api.open_table(sorted_by_age).schema.inputs) == 8


def test_no_input_of_the_public_tables_is_taken_for_an_id(shared):
    paths = [
        *shared.glob("data/corpus/*"),
        *shared.glob("data/samples/*"),
        *shared.glob("data/papers/*.arff"),
    ]
    assert len(paths) > 100
    others = {
        (path.stem, column.name)
        for path in paths
        for column in api.open_table(path).schema.columns
        if column.role not in (Role.INPUT, Role.TARGET)
    }
    assert others == {("horse-colic", "outcome")}  # whether the horse lived: a second outcome


@pytest.mark.parametrize("name", ["visits_by_name.csv", "visits_by_number.csv"])
def test_noise_with_visits_scores_as_chance(name, inputs, capsys):
    found = answer(capsys, "classify", inputs / "leaks" / name, "-m", "knn", "-m", "extra-trees:trees=20")
    assert [result["metrics"]["auc"]["value"] for result in found["results"]] == pytest.approx(
        [0.5, 0.5], abs=0.15
    )


def test_a_saved_model_holds_no_name(inputs, tmp_path):
    data = api.open_table(inputs / "leaks" / "visits_by_name.csv")
    result = api.classify(data, "logistic")
    api.save_model(result, result.models[0], tmp_path / "saved.wbmodel")
    with zipfile.ZipFile(tmp_path / "saved.wbmodel") as archive:
        content = archive.read("content.json").decode()
    assert "glucose" in content
    assert not [name for name in data.frame["Nom"] if name in content]


def cohort(ids, seed):
    return visits(np.asarray(ids), 1, 0, np.random.default_rng(seed)).rename(columns={"x": "patient_id"})


def notices_for(train, test):
    return shared_rows_notices(api.open_table(train), api.open_table(test))


@given(st.sampled_from(["{}", "P{:03}"]), st.sampled_from([1, 0.5]), st.integers(0, 99))
def test_two_cohorts_that_count_alike_share_no_patient(pattern, density, seed):
    def counted(seed):
        numbers = 1 + np.flatnonzero(np.random.default_rng(seed).random(200) < density)
        return cohort(numbers if pattern == "{}" else list(map(pattern.format, numbers)), seed)

    assert not notices_for(counted(seed), counted(seed + 100))


@pytest.mark.parametrize("pattern", ["%d0", "%d/21", "P%03d-01"])
def test_cohorts_may_count_in_steps_or_in_any_part_of_the_id(pattern):
    ids = np.char.mod(pattern, np.arange(1, 201))
    assert not notices_for(cohort(ids, 0), cohort(ids[:120], 1))


def test_cohorts_that_were_sorted_and_then_numbered_share_no_patient():
    ids = np.arange(1, 201)
    train, test = (cohort(ids, seed).sort_values("age").assign(patient_id=ids) for seed in (0, 1))
    assert not notices_for(train, test)
    assert notices_for(train, train.assign(a=train.a + 0.1))


@pytest.mark.parametrize("ids", [np.arange(1, 201), 10**6 + 37 * np.arange(200)], ids=["counting", "sparse"])
def test_patients_who_came_again_are_noticed(ids):
    train = cohort(ids, 0)
    again = train[:30].assign(a=train.a + 0.1, b=train.b - 0.1)
    (notice,) = notices_for(train, pd.concat([again, cohort(ids[-1] + ids[:50], 1)]))
    assert "optimistic: in 30 test rows, 'patient_id'" in notice


def test_rotterdam_shares_no_patient_with_gbsg(shared, capsys):
    train, test = (shared / "data/survival" / name for name in ("rotterdam-node-positive.csv", "gbsg.csv"))
    found = answer(capsys, "classify", train, "--test", test, "-m", "logistic")
    assert found["question"]["time"] == "days"
    assert "optimistic" not in " ".join(found["notices"])
