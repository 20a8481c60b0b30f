"""Files whose right reading is on record."""

import csv
import json
from importlib.resources import files
from pathlib import Path

import arff
import pandas as pd
import pytest

from workbench.cli.main import main
from workbench.data.reading import read_table
from workbench.data.schema import ROW_WEIGHT, Role
from workbench.errors import Refusal

INPUTS = Path(__file__).parents[1] / "inputs"
EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
PAIRS = json.loads((INPUTS / "pairs.json").read_text(encoding="utf-8"))
CLINIC = INPUTS / "clinic"
CLINIC_EXPECTED = json.loads((CLINIC / "expected.json").read_text(encoding="utf-8"))
CLINIC_PAIRS = json.loads((CLINIC / "pairs.json").read_text(encoding="utf-8"))
WEB_PAGES = {"xls_is_markup.xls"}
SAMPLES = Path(str(files("workbench_resources") / "samples"))
# Neither has column names, and their classes are not in the last column as it stands.
TARGET_UNKNOWABLE = {"papers/lung-cancer.data", "papers/thyroid0387.data"}
# The manifest counts these among the attributes: a second outcome, and the length of follow-up.
KNOWN_ONLY_AFTERWARDS = {"corpus/horse-colic.arff": "outcome", "papers/heart-failure.csv": "time"}
ONLY_FREE_TEXT = {"papers/acps-lung-cancer.csv"}


def assert_as_expected(dataset, case):
    columns = [column for column in dataset.schema.columns if column.name != ROW_WEIGHT]
    assert (len(dataset), dataset.schema.target.name) == (case["rows"], case["target"])
    for column, expected in zip(columns, case["attributes"], strict=True):
        if case.get("loose_names"):
            assert set(expected["name"].split()) <= set(column.name.split())
        else:
            assert column.name == expected["name"]
        values = dataset.frame[column.name]
        assert (column.kind, values.isna().sum()) == (expected["kind"], expected["missing"])
        assert list(column.labels) == expected.get("values", [])
        if "mean" in expected:
            assert values.mean() == pytest.approx(expected["mean"])


def has_notice(notices, words):
    return any(all(word in notice for word in words) for notice in notices)


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "error" not in case])
def test_file_is_read_as_expected(name):
    assert_as_expected(read_table(INPUTS / name), EXPECTED[name])


@pytest.mark.parametrize("name", CLINIC_EXPECTED)
def test_hospital_export_is_read_as_expected(name, capsys):
    case = CLINIC_EXPECTED[name]
    if name in WEB_PAGES:
        with pytest.raises(Refusal, match=case["or_error"][0]):
            read_table(CLINIC / name)
        return
    dataset = read_table(CLINIC / name)
    if "notice" in case:
        assert main(["describe", str(CLINIC / name), "--json"]) == 0
        assert has_notice(json.loads(capsys.readouterr().out)["notices"], case["notice"])
    if not case.get("notice_suffices"):
        assert_as_expected(dataset, case)
    if "positive" in case:
        assert dataset.positive == case["positive"]
    assert set(case.get("inputs", [])) <= {column.name for column in dataset.schema.inputs}


@pytest.mark.parametrize("pair", CLINIC_PAIRS.values(), ids=CLINIC_PAIRS)
def test_a_test_file_in_other_units_is_warned_of(pair, capsys):
    files = [str(CLINIC / pair["train"]), "--test", str(CLINIC / pair["test"])]
    assert main(["classify", *files, "--target", pair["target"], "--model", "logistic", "--json"]) == 0
    assert has_notice(json.loads(capsys.readouterr().out)["notices"], pair["notice"])


def test_every_hospital_export_has_its_reading_on_record():
    paired = {pair[part] for pair in CLINIC_PAIRS.values() for part in ("train", "test")}
    assert {path.name for path in CLINIC.iterdir() if path.suffix != ".json"} == {*CLINIC_EXPECTED, *paired}


@pytest.mark.parametrize("name", [name for name, case in EXPECTED.items() if "error" in case])
def test_broken_file_is_refused_with_its_cause(name):
    with pytest.raises(Refusal) as refusal:
        read_table(INPUTS / name)
    for word in EXPECTED[name]["error"]:
        assert word in str(refusal.value).replace(name, "")


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_new_patients_take_the_trained_schema(pair):
    trained = read_table(INPUTS / pair["train"]).schema
    new = read_table(INPUTS / pair["test"], like=trained)
    assert len(new) == 12
    for column in new.schema.columns:
        if known := trained.find(column.name):
            assert (column.kind, column.role) == (known.kind, known.role)
            assert column.labels[: len(known.labels)] == known.labels
        else:
            assert column.role in (Role.ID, Role.IGNORED)


def test_public_tables_match_their_manifest(shared):
    with (shared / "data" / "MANIFEST.csv").open(encoding="utf-8") as stream:
        entries = list(csv.DictReader(stream))
    found, expected = {}, {}
    for entry in entries:
        name = entry["file"]
        dataset = read_table(shared / "data" / name)
        found[name], expected[name] = [len(dataset)], [int(entry["rows"])]
        if name not in TARGET_UNKNOWABLE:
            inputs = [column.name for column in dataset.schema.inputs]
            assert entry["ignore_columns"] not in inputs
            found[name] += [dataset.schema.target.name, len(inputs), int(dataset.frame.isna().sum().sum())]
            attributes = 0 if name in ONLY_FREE_TEXT else int(entry["attributes"])
            if name in KNOWN_ONLY_AFTERWARDS:
                assert KNOWN_ONLY_AFTERWARDS[name] not in inputs
                attributes -= 1
            expected[name] += [entry["class_column"], attributes, int(entry["missing_cells"])]
    assert {name: facts for name, facts in found.items() if facts != expected[name]} == {}


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.arff")), ids=lambda path: path.stem)
def test_sample_agrees_with_liac_arff_and_has_the_illness_as_positive(path):
    dataset = read_table(path)
    theirs = arff.loads(path.read_text(encoding="utf-8"))
    assert dataset.schema.names == [name for name, _ in theirs["attributes"]]
    ours = [[None if pd.isna(cell) else cell for cell in row] for row in dataset.frame.to_numpy().tolist()]
    assert ours == theirs["data"]
    if len(dataset.class_counts) == 2:
        events = {"malignant", "died_within_5_years", "present", "died", "hypothyroid", "abnormal"}
        assert dataset.positive in events
