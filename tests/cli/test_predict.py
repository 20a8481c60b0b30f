import json
from pathlib import Path

import pandas as pd
import pytest

from tables import answer, patients, refusal, saved
from workbench.api import Validation, classify, open_table
from workbench.cli.main import main
from workbench.registry import Registry
from workbench.store.model_file import load_model, save_model

INPUTS = Path(__file__).parents[1] / "inputs"
PAIRS = json.loads((INPUTS / "pairs.json").read_bytes())


def trained(table, folder, spec="logistic", edits=()):
    result = classify(open_table(table, "outcome", edits=edits), spec, validation=Validation(folds=2))
    save_model(result, result.models[0], folder / "a.wbmodel")
    return folder / "a.wbmodel"


@pytest.mark.parametrize("name", PAIRS)
def test_new_patients_are_predicted(name, tmp_path, capsys):
    pair = PAIRS[name]
    words = ["predict", trained(INPUTS / pair["train"], tmp_path), INPUTS / pair["test"]]
    if "error" in pair:
        assert all(word in refusal(capsys, *words) for word in pair["error"])
        return
    found = answer(capsys, *words)
    assert found["predictions"] == pair["predictions"]
    assert all(word in " ".join(found["notices"]) for word in pair.get("notice", ()))
    assert (found["metrics"] is None) == (name in ("empty_in_test", "no_target"))


def test_edits_are_repeated_and_every_row_is_kept(tmp_path, capsys):
    edits = [
        "keep:column=age,test=at-least,values=[40]",
        "keep:column=ward,test=is,values=[east,west]",
        "drop:columns=[ward]",
        "rename:column=age,to=years",
    ]
    model = trained(saved(patients(200), tmp_path / "train.csv"), tmp_path, "svm", edits)
    new = patients(30, seed=1).assign(patient_id=[f"P{n:03}" for n in range(30)])
    path = saved(new.drop(columns="outcome"), tmp_path / "new.csv")
    assert main(["predict", str(model), str(path), "-o", str(tmp_path / "out.csv")]) == 0
    out = pd.read_csv(tmp_path / "out.csv")
    assert list(out)[:5] == ["Row", "patient_id", "Predicted", "Score(ill)", "Score(well)"]
    assert out.patient_id.tolist() == new.patient_id.tolist()
    reasons = out["Outside the training cohort"].fillna("")
    assert reasons.str.contains("age at-least").tolist() == (new.age < 40).tolist()
    assert reasons.str.contains("ward is").tolist() == (new.ward == "north").tolist()
    capsys.readouterr()
    assert "would replace" in refusal(capsys, "predict", model, path, "-o", path)
    assert "not a model" in refusal(capsys, "predict", path, model)


def test_outcomes_give_the_scores_of_a_test_file(tmp_path, capsys):
    train, new = saved(patients(), tmp_path / "train.csv"), saved(patients(40, seed=1), tmp_path / "new.csv")
    found = answer(capsys, "predict", model := trained(train, tmp_path), new)
    (expected,) = answer(capsys, "classify", train, "--test", new, "-m", "logistic")["results"]
    assert found["confusion"] == expected["confusion"]
    accuracy = found["metrics"]["accuracy"]
    assert accuracy["low"] < accuracy["value"] == expected["metrics"]["accuracy"]["value"]
    assert main(["predict", str(model), str(new)]) == 0
    assert "External validation" in capsys.readouterr().out


def test_a_row_with_a_new_label_is_flagged(tmp_path, capsys):
    frame = patients(80)
    model = trained(saved(frame, tmp_path / "train.csv"), tmp_path)
    new = saved(frame[:3].assign(ward=["east", "annex", None]), tmp_path / "new.csv")
    assert answer(capsys, "predict", model, new)["outside"] == [None, "ward has a new label", None]


def test_a_birthday_that_an_edit_names_is_not_saved(tmp_path):
    frame = patients(80)
    frame.insert(0, "born", pd.date_range("1950-03-01", periods=80, freq="37D").strftime("%Y-%m-%d"))
    edits = [
        "keep:column=born,test=is-not,values=[1950-03-01]",
        "keep:column=born,test=below,values=[1957-01-01]",
        "role:column=born,role=ignored",
    ]
    model = trained(saved(frame, tmp_path / "train.csv"), tmp_path, edits=edits)
    kept = str(load_model(model, Registry.discover())[0].edits)
    assert "1957-01-01" in kept
    assert "1950-03-01" not in kept
