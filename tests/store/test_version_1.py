"""Files of format version 1, made from the heart disease sample. They must open for good: never make them anew."""

import re
import zipfile
from pathlib import Path

import pytest

from workbench.api import Registry
from workbench.store.model_file import load_model
from workbench.store.project_file import load_project, repeat
from workbench.system.bundled import resource

FIXTURES = Path(__file__).parents[1] / "fixtures"
REGISTRY = Registry.discover()


def check_numbers(classified, clustered, compared, imported):
    assert [model.scores.confusion.tolist() for model in classified.models] == [
        [[142, 17], [29, 108]],
        [[126, 33], [39, 98]],
        [[134, 25], [31, 106]],
    ]
    assert [model.partition.sizes.tolist() for model in clustered.models] == [[148, 148], [150, 146]]
    assert compared.scores("accuracy").round(4).to_numpy().tolist() == [[0.8412, 0.8446], [0.835, 0.8451]]
    assert imported.frame.loc["two", "b"] == 0.9


def test_the_project():
    project = load_project(FIXTURES / "version-1.wbproject", REGISTRY)
    assert (len(project.data), len(project.data.as_read), project.steps) == (296, 297, ("scale",))
    assert all(model.model for model in project.results[0].models)
    assert project.results[4].shortlist == [
        "logistic:rule=balanced",
        "lda:rule=balanced",
        "svm:balanced=true",
    ]
    check_numbers(*project.results[:4])
    check_numbers(*repeat(project, REGISTRY)[:4])


def test_the_model():
    predictor, _ = load_model(FIXTURES / "version-1.wbmodel", REGISTRY)
    scores = predictor.predict_file(resource("samples", "heart-disease.arff")).scores
    assert scores.confusion.tolist() == [[148, 12], [25, 112]]
    assert scores.prediction.probabilities[:3, 1] == pytest.approx([0.172097, 0.996999, 0.124871], abs=1e-6)


@pytest.mark.parametrize("ending", ["wbproject", "wbmodel"])
def test_they_name_no_folder(ending):
    with zipfile.ZipFile(FIXTURES / f"version-1.{ending}") as archive:
        assert not any(re.search(rb'"/\w+/', archive.read(name)) for name in archive.namelist())
