"""Version-2 files of every regressor, of the new stored forms and of every kind of run. They must open for good.

They were made from the heart disease sample. The numbers beside them are those of the runs before they were saved.
"""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

from workbench.api import Registry
from workbench.data.notices import Severity
from workbench.store.model_file import load_model
from workbench.store.project_file import load_project, save_project

FOLDER = Path(__file__).parents[1] / "fixtures" / "version-2"
MODELS = json.loads((FOLDER / "models.json").read_text())
RUNS = json.loads((FOLDER / "every-run.json").read_text())
REGISTRY = Registry.discover()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_predicts_as_it_did(name):
    predictor, _ = load_model(FOLDER / "models" / f"{name}.wbmodel", REGISTRY)
    prediction = predictor.predict_file(FOLDER / "new-patients.csv").scores.prediction
    for found, expected in zip(prediction, MODELS[name], strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-6)


def numbers_of(result):
    """Return what a run found, as one list of numbers or of names."""
    kind = result.analysis.kind
    if kind == "classify":
        return [
            float(np.nansum(np.square(part))) for model in result.models for part in model.scores.prediction
        ]
    if kind == "cluster":
        return [size for model in result.models for size in model.partition.sizes.tolist()]
    if kind == "recommend":
        return list(result.shortlist)
    return result.scores().dropna().to_numpy().ravel().tolist()


def check_project(project):
    assert [title for title, _ in project.runs] == list(RUNS)
    for title, result in project.runs:
        assert numbers_of(result) == pytest.approx(RUNS[title]), title
    runs = dict(project.runs)
    assert all(model.model for title in ("classes", "number") for model in runs[title].models)
    assert [len(trials) for trials in project.cells.values()] == [2, 2]
    unread = runs["compare-classes"].tables[-1].error
    assert "absent.csv" in unread
    assert not unread.shareable
    assert Severity.FAILURE in {notice.severity for notice in runs["compare-classes"].notices}


def test_every_run_opens_whole_and_survives_saving_again(tmp_path):
    project = load_project(FOLDER / "every-run.wbproject", REGISTRY)
    check_project(project)
    assert save_project(project, tmp_path / "again.wbproject") == []
    check_project(load_project(tmp_path / "again.wbproject", REGISTRY))


def test_they_name_no_folder():
    for path in [FOLDER / "every-run.wbproject", *FOLDER.glob("models/*")]:
        with zipfile.ZipFile(path) as archive:
            texts = [archive.read(name) for name in archive.namelist() if name.endswith(".json")]
        assert not any(re.search(rb"""["']/\w+/""", text) for text in texts), path.name
