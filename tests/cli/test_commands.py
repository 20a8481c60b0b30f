import json
from pathlib import Path

import numpy as np
import pytest

from tables import answer, patients, refusal, saved
from workbench.cli.main import main

INPUTS = Path(__file__).parents[1] / "inputs"
EXPECTED, PAIRS = (json.loads((INPUTS / name).read_bytes()) for name in ("expected.json", "pairs.json"))


@pytest.fixture
def path(tmp_path):
    return saved(patients(), tmp_path / "table.csv")


@pytest.mark.parametrize("name", EXPECTED)
def test_known_file_is_described_and_classified(name, capsys):
    case = EXPECTED[name]
    if "error" in case:
        message = refusal(capsys, "describe", INPUTS / name, "--json")
        assert all(word in message for word in case["error"])
        return
    found = answer(capsys, "describe", INPUTS / name)
    assert (found["rows"], found["target"]) == (case["rows"], case["target"])
    for attribute, expected in zip(found["attributes"], case["attributes"], strict=True):
        for key, value in expected.items():
            assert attribute[key] == (pytest.approx(value) if key == "mean" else value)
    # The 22 rows of the weighted file weigh 33 in all.
    scored = 33 if name == "arff_instance_weights.arff" else sum(found["class_counts"].values())
    for result in answer(capsys, "classify", INPUTS / name, "-m", "logistic", "-m", "naive-bayes")["results"]:
        assert np.sum(result["confusion"]) == scored


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_new_patients_are_predicted(pair, capsys):
    words = ["classify", INPUTS / pair["train"], "--test", INPUTS / pair["test"], "-m", "logistic"]
    if "error" in pair:
        assert all(word in refusal(capsys, *words) for word in pair["error"])
        return
    found = answer(capsys, *words)
    assert found["results"][0]["predictions"] == pair["predictions"]
    assert all(word in " ".join(found["notices"]) for word in pair.get("notice", []))
    assert main(list(map(str, words))) == 0


def test_column_edits_are_replayed_on_new_patients_and_row_edits_are_not(tmp_path, capsys):
    def by_hand(frame):
        age, ward = frame.age.mask(frame.age == 50), frame.ward.replace("north", "east")
        return frame.assign(age=age, ward=ward, outcome=frame.outcome.replace("ill", "case")).drop(
            columns="smoker"
        )

    def probabilities(train, test, *edits):
        files = saved(train, tmp_path / "train.csv"), "--test", saved(test, tmp_path / "test.csv")
        found = answer(capsys, "classify", *files, "-m", "logistic", *(f"--edit={edit}" for edit in edits))
        return found["results"][0]["probabilities"], found["results"][0]["confusion"]

    train, test = patients(), patients(20, seed=1).assign(age=[50, 31] * 10)
    edits = [
        "rename:column=age,to=years",
        "missing:column=years,value=50",
        "recode:column=ward,labels=north,to=east",
        "recode:column=outcome,labels=ill,to=case",
        "drop:column=smoker",
        "keep:column=marker,test=above,value=-1",
    ]
    expected = probabilities(by_hand(train[train.marker > -1]), by_hand(test))
    assert probabilities(train, test.drop(columns="smoker"), *edits) == expected


@pytest.mark.parametrize(
    "edits",
    [
        ["role:column=grade,role=target", "recode:column=grade,labels=[1,2],to=high"],
        ["role:column=grade,role=target", "missing:column=grade,value=2"],
        ["retype:column=grade,kind=nominal", "recode:column=grade,labels=[1,2],to=high"],
        ["role:column=grade,role=target", "role:column=outcome,role=target", "missing:column=grade,value=2"],
        ["recode:column=ward,labels=east,to=0", "retype:column=ward,kind=numeric"],
    ],
)
def test_training_file_as_test_file_scores_as_the_training_set(edits, tmp_path, capsys):
    path = saved(patients().assign(grade=np.arange(60) % 3), tmp_path / "table.csv")
    words = ["classify", path, "--target=outcome", "-m", "logistic", *(f"--edit={edit}" for edit in edits)]
    first, second = (
        answer(capsys, *words, *more)["results"][0] for more in (["--test", path], ["--on-training"])
    )
    assert first["metrics"] == second["metrics"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["plugins"], "naive-bayes"),
        (["plugins", "svm"], "gamma"),
        (["describe", "FILE"], "Target: outcome · Positive class: ill"),
        (["classify", "FILE", "-m", "knn:k=3"], "knn:k=3: Confusion matrix"),
    ],
)
def test_readable_output(words, said, path, capsys):
    assert main([str(path) if word == "FILE" else word for word in words]) == 0
    assert said in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-m", "forest"], "no classifier 'forest'"),
        (["--step", "smoat"], "Did you mean 'smote'"),
        (["--folds", "1"], "from 2"),
        (["--workers", "0"], "from 1"),
        (["--split", "100"], "from 1 to 99"),
        (["--target", "result"], "no column 'result'"),
        (["--positive", "dead"], "no label 'dead'"),
        (["--test", "absent.csv"], "absent.csv"),
        (["--test", ""], "test file"),
        (["--encoding", "runic"], "runic"),
        (["--ignore", "outcome"], "no target"),
        (["--edit", "keep:column=outcome,value=ill"], "two classes"),
        (["--edit", "drop:columns=[marker,age,ward,smoker]"], "no input"),
    ],
)
def test_refusal_is_a_plain_message(words, said, path, capsys):
    assert said in refusal(capsys, "classify", path, "-m", "logistic", *words)


def test_a_run_is_refused_only_if_every_model_fails(path, capsys):
    failing = ["classify", path, "-m", "stac:decimals=15"]
    assert "too large to code" in refusal(capsys, *failing)
    results = answer(capsys, *failing, "-m", "logistic")["results"]
    assert [bool(result["error"]) for result in results] == [True, False]


@pytest.mark.parametrize(
    "words", [["describe"], ["classify", "-m", "logistic"], ["compare", "-m", "logistic", "-m", "lda"]]
)
def test_a_leak_is_told_before_how_the_file_was_read(words, tmp_path, capsys):
    frame = patients()
    frame.insert(0, "discharge", frame["outcome"].map({"ill": "ward", "well": "home"}))
    path = tmp_path / "leaky.csv"
    path.write_text(f"An audit\n\n{frame.to_csv(index=False)}")
    notices = answer(capsys, words[0], path, *words[1:])["notices"]
    leak, title = ([word in notice for notice in notices].index(True) for word in ("discharge", "An audit"))
    assert leak < title
