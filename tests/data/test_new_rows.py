"""New patients are read alike from a file, a test file and the form."""

import numpy as np
import pandas as pd
import pytest
from scipy import constants

from tables import answer, patients, saved
from workbench.analyses.new_patients import read_test_file
from workbench.api import Method, Registry, Validation, classify, open_table
from workbench.errors import Refusal
from workbench.store.model_file import load_model, save_model
from workbench.store.project import Project
from workbench.store.project_file import load_project, save_project

EDITS = [
    "missing:columns=[chol],value=999",
    "rename:column=chol,to=cholesterol",
    "recode:column=arm,labels=[b],to=c",
    "recode:column=arm,labels=[a],to=b",
    "role:column=born,role=input",
]
USUAL = {
    "platelets": "9.000",
    "chol": "5",
    "weight": "70",
    "glucose": "6",
    "born": "01/01/1940",
    "smoker": "No",
    "arm": "a",
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A table with decimal commas and the month first, and its model after saving and opening."""
    folder = tmp_path_factory.mktemp("study")
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "platelets": [f"{count:,}".replace(",", ".") for count in rng.integers(2000, 20_000, 60)],
            "chol": np.where(np.arange(60) % 9, rng.uniform(3, 8, 60).round(1), 999),
            "weight": [f"{weight} kg" for weight in rng.integers(50, 110, 60)],
            "glucose": [f"{level} mmol/L" for level in rng.integers(3, 15, 60)],
            "born": pd.date_range("1920-01-15", periods=60, freq="250D").strftime("%m/%d/%y"),
            "smoker": ["Yes", "No", "No", "Y", "Yes", "N"] * 10,
            "arm": rng.choice(["a", "b"], 60),
            "outcome": rng.choice(["ill", "well"], 60),
        }
    )
    frame.to_csv(folder / "train.csv", sep=";", decimal=",", index=False)
    data = open_table(folder / "train.csv", "outcome", edits=EDITS)
    result = classify(data, "logistic", validation=Validation(Method.TRAINING))
    save_model(result, result.models[0], folder / "a.wbmodel")
    return data, load_model(folder / "a.wbmodel", Registry.discover())[0]


def one_row(folder, cells):
    pd.DataFrame([cells]).to_csv(folder / "new.csv", sep=";", index=False)
    return folder / "new.csv"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("platelets", "9.500", 9500),
        ("platelets", "9500.25", 9500.25),
        ("chol", "9,5", 9.5),
        ("chol", "999", None),
        ("chol", "<0,1", 0.1),
        ("chol", "7,9 H", 7.9),
        ("chol", "n/a", None),
        ("weight", "80 kg", 80),
        ("weight", "200 lb", 200 * constants.pound),
        ("glucose", "3,9 L", 3.9),
        ("born", "02/03/1950", pd.Timestamp("1950-02-03")),
        ("born", "31/01/1950", pd.Timestamp("1950-01-31")),
        ("born", "02/03/22", pd.Timestamp("1922-02-03")),
        ("born", "18264", pd.Timestamp("1950-01-01")),
        ("smoker", "y", "Yes"),
        ("smoker", "FALSE", "No"),
    ],
)
def test_file_test_file_and_form_agree(study, tmp_path, name, text, expected):
    data, predictor = study
    cells = USUAL | {name: text}
    path = one_row(tmp_path, cells)
    from_file = predictor.predict_file(path)
    from_form = predictor.predict_one(cells | {"cholesterol": cells["chol"], "arm": "b"})
    inputs = [column.name for column in data.schema.inputs]
    for table in (from_form.tested_data, read_test_file(data, path, None)):
        pd.testing.assert_frame_equal(table.frame[inputs], from_file.tested_data.frame[inputs])
    value = from_file.tested_data.frame.loc[0, name.replace("chol", "cholesterol")]
    if expected is None:
        assert pd.isna(value)
    else:
        assert value == (pytest.approx(expected) if isinstance(expected, float) else expected)
    assert (from_form.scores.prediction.probabilities == from_file.scores.prediction.probabilities).all()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cholesterol", "high", "'cholesterol' needs a number such as 1,5, not 'high'"),
        ("cholesterol", "5-6", "needs a number"),
        ("cholesterol", "1e999", "needs a number"),
        ("glucose", "110 mg/dL", "'glucose' needs a number in mmol/L"),
        ("born", "31/31/1950", "'born' needs a date"),
        ("smoker", "often", "'smoker' has no label 'often'"),
    ],
)
def test_the_form_refuses_what_it_cannot_read(study, name, text, message):
    with pytest.raises(Refusal, match=message):
        study[1].predict_one({name: text})


@pytest.mark.parametrize(("name", "text"), [("glucose", "110 mg/dL"), ("weight", "hämolytisch")])
def test_in_a_file_it_is_a_reported_gap(study, tmp_path, name, text):
    result = study[1].predict_file(one_row(tmp_path, USUAL | {name: text}))
    assert result.tested_data.frame[name].isna().all()
    assert f"'{text}'" in result.notices[0]


def test_a_file_with_the_new_name_gets_the_earlier_edits(study, tmp_path):
    cells = {name.replace("chol", "cholesterol"): text for name, text in (USUAL | {"chol": "999"}).items()}
    assert study[1].predict_file(one_row(tmp_path, cells)).tested_data.frame["cholesterol"].isna().all()


def test_a_file_that_proves_its_own_marks_is_read_by_them(study, tmp_path):
    path = one_row(tmp_path, USUAL | {"platelets": "9.500", "chol": "5.25"})
    assert study[1].predict_file(path).tested_data.frame.loc[0, "platelets"] == 9.5


def test_a_test_file_in_other_units_is_warned_of(inputs, capsys):
    train, test = (inputs / "clinic" / f"test_units.{part}.csv" for part in ("train", "test"))
    notices = answer(capsys, "classify", train, "--test", test, "-m", "logistic")["notices"]
    assert any("'fasting glucose'" in notice and "other units" in notice for notice in notices)
    data = open_table(train)
    assert "'fasting glucose'" in read_test_file(data, test, None).notices[0].shareable
    assert read_test_file(data, train, None).notices == ()


def test_a_saved_project_keeps_the_units(study, tmp_path):
    save_project(Project(data=study[0]), tmp_path / "a.wbproject")
    data = load_project(tmp_path / "a.wbproject", Registry.discover()).data
    test = read_test_file(data, one_row(tmp_path, USUAL | {"weight": "80000 g"}), None)
    assert test.frame.loc[0, "weight"] == pytest.approx(80)


def test_new_patients_may_have_ids_of_another_form(tmp_path):
    train = saved(patients().assign(patient_id=range(1, 61)), tmp_path / "train.csv")
    ids = [f"B{number}" for number in range(20)]
    test = saved(patients(20, seed=1).assign(patient_id=ids), tmp_path / "test.csv")
    validation = Validation(Method.TEST_FILE, test=str(test))
    result = classify(open_table(train, "outcome"), "logistic", validation=validation)
    assert result.tested_data.frame["patient_id"].tolist() == ids
