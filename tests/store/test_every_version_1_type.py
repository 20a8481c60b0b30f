"""Version-1 files of every classifier, step and kind of run. They must open for good: never make them anew.

Release 0.1.0 wrote them from the bundled samples, together with the numbers that it then read from them.
"""

import json
import re
import zipfile
from pathlib import Path

import pytest

from workbench.api import Registry
from workbench.store.model_file import load_model
from workbench.store.project_file import load_project, save_project

FOLDER = Path(__file__).parents[1] / "fixtures" / "version-1"
MODELS = json.loads((FOLDER / "models.json").read_text())
RUNS = json.loads((FOLDER / "every-run.json").read_text())
NETWORKS = ("cnn", "lstm", "cnn-lstm")
REGISTRY = Registry.discover()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_predicts_as_it_did(name):
    if name in NETWORKS:
        pytest.importorskip("torch")
    predictor, _ = load_model(FOLDER / "models" / f"{name}.wbmodel", REGISTRY)
    prediction = predictor.predict_file(FOLDER / "new-patients.csv").scores.prediction
    assert prediction.classes.tolist() == MODELS[name]["predictions"]
    assert prediction.probabilities[:, 1] == pytest.approx(MODELS[name]["probabilities"], abs=1e-5)


def numbers_of(result):
    kind = result.analysis.kind
    if kind == "classify":
        return [model.scores and numbers_of_model(model) for model in result.models]
    if kind == "cluster":
        return [model.partition.sizes.tolist() for model in result.models]
    if kind == "recommend":
        return result.shortlist
    return result.scores("accuracy").round(7).to_numpy().tolist()


def numbers_of_model(model):
    return {
        "confusion": model.scores.confusion.tolist(),
        "mean probabilities": model.scores.prediction.probabilities.mean(axis=0).round(7).tolist(),
        "fitted": model.model is not None,
    }


def test_every_run_opens_whole_and_survives_saving_again(tmp_path):
    project = load_project(FOLDER / "every-run.wbproject", REGISTRY)
    assert {title: numbers_of(result) for title, result in project.runs} == RUNS
    assert save_project(project, tmp_path / "again.wbproject") == []
    again = load_project(tmp_path / "again.wbproject", REGISTRY)
    assert {title: numbers_of(result) for title, result in again.runs} == RUNS


def test_they_name_no_folder():
    for path in [FOLDER / "every-run.wbproject", *FOLDER.glob("models/*")]:
        with zipfile.ZipFile(path) as archive:
            texts = [archive.read(name) for name in archive.namelist() if name.endswith(".json")]
        assert not any(re.search(rb'"/\w+/', text) for text in texts), path.name


def test_runs_with_wrong_risks_say_so_and_tuned_ones_keep_their_score():
    project = load_project(FOLDER / "every-run.wbproject", REGISTRY)
    warned = {
        re.search("in the run '(.*?)'", notice)[1] for notice in project.notices if "Do not rely" in notice
    }
    assert warned == {"k-fold", "groups-and-weights", "compare"}
    assert dict(project.runs)["tuned"].analysis.command().count("tune_by=accuracy") == 2
