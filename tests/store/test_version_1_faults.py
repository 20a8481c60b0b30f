"""What release 0.1.0 got wrong is said on opening, and what it did otherwise is kept."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tables import patients, table
from workbench.analyses.compare.request import Compare
from workbench.api import Registry, Validation, classify
from workbench.data.notices import Notice
from workbench.store import records
from workbench.store.catalogue import Catalogue, Stored
from workbench.store.model_file import load_model, save_model
from workbench.store.objects import whole_state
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


def test_an_old_notice_is_shareable_unless_it_may_quote_a_cell():
    quoting = "The cell 'Jane Doe' is no number."
    data = replace(table(patients()), notices=(Notice(quoting),))
    catalogue = Catalogue(records.IN_PROJECTS)

    def opened(tag, **state):
        return catalogue.restore(Stored(tag, 1, state))

    texts = (quoting, f"In the test file: {quoting}", "One class is rare.")
    shareable = ["", "", "One class is rare."]
    row = opened("workbench.TableResult", name="a", cells=(), data=data, notices=texts, error=None)
    assert [notice.shareable for notice in row.notices] == shareable
    request = Compare((), ())
    run = opened(
        "workbench.CompareResult",
        analysis=request,
        names=(),
        models=(),
        tables=(row,),
        remarks=texts,
        seconds=0,
    )
    assert [notice.shareable for notice in run.remarks] == shareable

    result = classify(table(patients()), "lda", validation=Validation(folds=2))
    for holder in ("data", "tested_data"):
        run = opened("workbench.ClassifyResult", **whole_state(result) | {holder: data, "notices": texts})
        assert (run.notices, [notice.shareable for notice in run.notices]) == (texts, shareable)

    def left_out(data, error):
        row = opened("workbench.TableResult", name="a", cells=(), data=data, notices=(), error=error)
        assert error in row.left_out_notice()
        return row.left_out_notice().shareable

    assert "jane" not in left_out(None, "There is no file '/home/jane/a.csv'.")
    assert "Jane" not in left_out(data, quoting)
    assert left_out(data, "It has one class.") == "a was left out. It has one class."


def test_every_notice_of_an_old_project_is_a_notice(project):
    of_runs = [notice for result in project.results for notice in result.notices]
    of_tables = [notice for result in project.results for data in result.datasets for notice in data.notices]
    assert {type(notice) for notice in of_runs + of_tables} == {Notice}
    assert not any(notice.shareable for notice in of_tables)


def test_a_tuned_run_repeats_by_its_own_score(project):
    old = dict(project.runs)["tuned"].as_run()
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
    assert result.as_run().analysis == result.analysis
    (model,) = result.models
    aged = replace(model, configured=replace(model.configured, learns_correction=False))
    (spec,) = replace(result, models=(aged,)).as_run().analysis.models
    assert str(spec.spec) == "vote:members=[lda,knn(tune=grid(k=[1,3]),tune_by=brier)]"
