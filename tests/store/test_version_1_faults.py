"""What release 0.1.0 got wrong is said on opening, and what it did otherwise is kept."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tables import patients, table
from workbench.analyses.as_run import with_settings_as_run
from workbench.api import Registry, Validation, classify
from workbench.store.model_file import load_model, save_model
from workbench.store.project_file import Project, load_project, save_project
from workbench.store.version_1 import model_notices, run_notices

FOLDER = Path(__file__).parents[1] / "fixtures" / "version-1"
REGISTRY = Registry.discover()
FAULTY = ["balanced-forest", "oversampled-c45"]
SOUND = [
    "balanced-logistic",
    "balanced-svm",
    "recalibrated-balanced-forest",
    "random-forest",
    "rule-balanced",
    "stack",
    "step-downsample",
    "step-oversample",
    "step-smote",
    "vote",
]


def old_model(name):
    return load_model(FOLDER / "models" / f"{name}.wbmodel", REGISTRY)


def warns(notices):
    return any("Do not rely" in notice for notice in notices)


@pytest.fixture(scope="module")
def project():
    return load_project(FOLDER / "every-run.wbproject", REGISTRY)


@pytest.mark.parametrize("name", FAULTY + SOUND)
def test_only_models_with_wrong_risks_say_so(name):
    assert warns(old_model(name)[1]) == (name in FAULTY)


@pytest.mark.parametrize(("name", "is_faulty"), [("vote", True), ("stack", False)])
def test_a_faulty_member_spoils_a_vote_but_not_a_stack(name, is_faulty):
    predictor, _ = old_model(name)
    predictor.model.estimator.members_[-1].model_ = old_model("balanced-forest")[0].model
    assert warns(model_notices(predictor)) == is_faulty


def test_the_warnings_survive_saving_again(project, tmp_path):
    (notice,) = [notice for notice in run_notices(project.runs) if "balanced classes" in notice]
    assert "'random-forest:trees=3,balanced=true' in the run 'k-fold'" in notice
    save_project(project, tmp_path / "again.wbproject")
    again = load_project(tmp_path / "again.wbproject", REGISTRY)
    assert run_notices(again.runs) == run_notices(project.runs)
    result = dict(again.runs)["k-fold"]
    save_model(result, result.models[2], tmp_path / "again.wbmodel")
    assert warns(load_model(tmp_path / "again.wbmodel", REGISTRY)[1])


def test_only_old_work_on_weights_that_move_the_shares_is_warned_of(tmp_path):
    frame = patients()
    frame["weight"] = np.where(frame.outcome == "ill", 1.0, 5.0)
    data = table(frame, edits=["role:column=weight,role=weight"])
    result = classify(data, ["knn", "logistic", "c45:steps=[oversample]"], validation=Validation(folds=2))
    save_project(Project((("new", result),)), tmp_path / "new.wbproject")
    assert run_notices(load_project(tmp_path / "new.wbproject", REGISTRY).runs) == []
    for model in result.models:
        save_model(result, model, tmp_path / "new.wbmodel")
        assert load_model(tmp_path / "new.wbmodel", REGISTRY)[1] == []

    aged = [
        replace(model, configured=replace(model.configured, learns_correction=False))
        for model in result.models
    ]
    (notice,) = run_notices([("old", replace(result, models=tuple(aged[:2])))])
    assert "risks of 'knn' in" in notice
    assert "row weights" in notice


def test_a_tuned_run_repeats_by_its_own_score(project):
    old = with_settings_as_run(dict(project.runs)["tuned"])
    again = old.analysis.run(REGISTRY, old.data)
    assert "tune_by=accuracy" in old.analysis.command()
    for then, now in zip(old.models, again.models, strict=True):
        assert then.configured.options.tune_by == now.configured.options.tune_by == "accuracy"
        assert (then.name, then.search.best) == (now.name, now.search.best)
        np.testing.assert_allclose(now.search.scores, then.search.scores)


def test_a_tuned_member_keeps_its_score_too():
    result = classify(
        table(patients()), "vote:members=[lda,knn(tune=grid(k=[1,3]))]", validation=Validation(folds=2)
    )
    assert with_settings_as_run(result).analysis == result.analysis
    (model,) = result.models
    aged = replace(model, configured=replace(model.configured, learns_correction=False))
    (spec,) = with_settings_as_run(replace(result, models=(aged,))).analysis.models
    assert str(spec.spec) == "vote:members=[lda,knn(tune=grid(k=[1,3]),tune_by=brier)]"
