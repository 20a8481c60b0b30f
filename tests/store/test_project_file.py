import errno
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from projects import assert_same
from workbench.analyses.classify.request import Classify
from workbench.analyses.cluster.request import Cluster
from workbench.analyses.compare.imported import ImportedScores
from workbench.analyses.compare.request import Compare
from workbench.analyses.recommend.request import Recommend
from workbench.api import Method, Refusal, Registry, Validation, classify, open_table
from workbench.data.edits import apply_edits
from workbench.data.matrix import to_matrix
from workbench.data.notices import failure
from workbench.data.reading import write_table
from workbench.data.source import Source
from workbench.evaluation.records import Search, Trial
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.number.scores import NumberPrediction
from workbench.registry import Classifier, Clusterer, ModelSpec
from workbench.registry.views import TableView
from workbench.store import container
from workbench.store.cells import CellFolder
from workbench.store.model_file import save_model
from workbench.store.project_file import Project, load_project, repeat, save_project
from workbench.system.bundled import resource

REGISTRY = Registry.discover()
HEART = open_table(resource("samples", "heart-disease.arff"))
THREE = Validation(folds=3)
KILLED_WHILE_SAVING = """
import os, sys
from workbench.store.project_file import Project, save_project
os.fsync = lambda file: os._exit(9)
save_project(Project(), sys.argv[1])
"""


def models(*specs):
    return tuple(map(ModelSpec.parse, specs))


def of(*results, **rest):
    return Project(tuple((f"Run {number}", result) for number, result in enumerate(results)), **rest)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.wbproject"


@pytest.fixture
def reopened(path):
    def reopened(project, registry=REGISTRY):
        save_project(project, path)
        return load_project(path, registry)

    return reopened


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Every kind of run, on files that are then deleted."""
    folder = tmp_path_factory.mktemp("tables")
    for name in ("train.csv", "test.csv"):
        write_table(HEART, folder / name)
    source = Source(str(folder / "train.csv"), edits=("first:n=60", "rename:column=age,to=years"))
    data, tested = source.load(), Validation(Method.TEST_FILE, test=str(folder / "test.csv"))
    mixed = models("c45", "svm", "knn(tune=grid(k=[1,3]))", "vote:members=[lda,stac]", "logistic:steps=[pca]")
    ruled = Classify(source, models("lda:rule=sensitivity"), validation=THREE).run(REGISTRY, data)
    clusterers = models(*(plugin.id for plugin in REGISTRY.all(Clusterer) if "tlbo" not in plugin.id))
    scores = pd.DataFrame({"a": [0.5, np.nan], "b": [0.6, 0.7]}, ["one", "two"])
    scores.attrs["notices"] = ["A row was left out."]
    project = of(
        Classify(source, mixed, ("scale",), 5, THREE, importance=True).run(REGISTRY, data),
        Classify(source, models("logistic"), validation=tested).run(REGISTRY, data),
        ruled,
        Cluster(source, clusterers).run(REGISTRY, data),
        Compare((source, Source(str(folder / "none.csv"))), models("lda", "c45"), validation=THREE).run(
            REGISTRY
        ),
        ImportedScores("scores.csv", scores),
        Recommend(source).run(REGISTRY, data),
        data=data,
        steps=("scale",),
        compared=(data, HEART),
        settings={"classify": {"count": 3}},
    )
    for table in folder.iterdir():
        table.unlink()
    return project


def test_a_project_reopens_equal_and_again(whole, reopened):
    assert_same(whole, once := reopened(whole))
    assert_same(whole, twice := reopened(once))
    X = to_matrix(whole.data).X
    for ours, theirs in zip(whole.results[0].models, twice.results[0].models, strict=True):
        np.testing.assert_allclose(ours.model.predict(X).probabilities, theirs.model.predict(X).probabilities)


def test_repeating_needs_no_file_and_gives_the_same_numbers(whole, reopened):
    assert_same(whole.results, repeat(reopened(whole), REGISTRY), but=["seconds"])


def test_runs_on_a_number_reopen_equal_and_repeat(reopened):
    data = apply_edits(HEART, "first:n=60", "role:column=age,role=target")
    linear = models("mean", "linear(tune=grid(method=[ridge,lasso]))")
    source = Source.of(data)
    project = of(
        Classify(source, linear, validation=THREE, importance=True).run(REGISTRY, data),
        Compare((source,), linear, validation=THREE).run(REGISTRY),
    )
    opened = reopened(project)
    assert_same(project, opened)
    assert_same(project.results, repeat(opened, REGISTRY), but=["seconds"])


@pytest.mark.parametrize(
    "prediction",
    [ClassPrediction(np.array([1, 0]), np.eye(2)), NumberPrediction(*np.arange(6.0).reshape(3, 2))],
)
def test_kept_cells_reopen_equal(prediction, reopened, tmp_path):
    trials = [
        Trial(prediction, seconds=1.5, search=Search(np.ones(2), False)),
        Trial(error=failure("It failed.")),
    ]
    CellFolder(tmp_path / "cells")["key"] = trials
    for opened in (CellFolder(tmp_path / "cells"), reopened(Project(cells={"key": trials})).cells):
        assert_same(trials, opened["key"])
        assert type(opened["key"][0].prediction) is type(prediction)


def test_awkward_tables_reopen_equal(inputs, reopened):
    tables = []
    for file in sorted(set(inputs.iterdir()) - set(inputs.glob("*.json"))):
        try:
            tables.append(open_table(file))
        except Refusal:
            continue
        tables.append(apply_edits(tables[-1], "drop-duplicates"))
    assert len(tables) > 80
    assert_same(tables, reopened(Project(compared=tuple(tables))).compared)


@pytest.mark.parametrize(
    "edit",
    [
        "drop:columns=[age]",
        "retype:column=age,kind=string",
        "role:column=major_vessels,role=target",
        "missing:columns=[age],value=63",
        "keep:column=heart_disease,values=[present]",
    ],
)
def test_edited_tables_reopen_equal(edit, reopened):
    data = apply_edits(HEART, edit, "first:n=50")
    assert_same(data, reopened(Project(data=data)).data)


def test_a_table_is_stored_once(path):
    def size(*tables):
        save_project(Project(compared=tables), path)
        return path.stat().st_size

    data = open_table(
        pd.DataFrame(np.random.default_rng(0).random((3000, 20))).assign(outcome=list("ab") * 1500)
    )
    copy = replace(data, frame=data.frame.copy())
    assert size(data, copy, *(apply_edits(data, f"first:n={n}") for n in (1200, 1300))) < 1.05 * size(data)


def with_plugin(**changes):
    registry = Registry.discover()
    registry.add(replace(REGISTRY.configure(Classifier.kind, "logistic").plugin, id="mine", **changes))
    return registry


def test_a_model_that_cannot_be_saved_keeps_its_predictions(path):
    views = lambda fitted, context: [TableView("Mine", {"x": pd.Series(["a"]), "y": range(1)})]  # noqa: E731
    registry = with_plugin(saved_types=(), views=views, details=lambda *_: {"odd": object()})
    result = classify(HEART, ["mine", "lda"], validation=THREE, registry=registry)
    assert "saved_types" in save_project(of(result), path)[0]
    project = load_project(path, registry)
    mine, lda = project.results[0].models
    assert (mine.model, mine.views[0].columns) == (None, {"x": ["a"], "y": [0]})
    assert lda.model
    assert "could not be saved" in project.notices[0]
    assert_same(result.models[0].scores, mine.scores)


def test_a_missing_plugin_keeps_its_results(reopened):
    result = classify(HEART, ["mine:tune=grid", "lda"], validation=THREE, registry=with_plugin())
    project = reopened(of(result))
    assert "'mine' is not installed" in project.notices[0]
    assert [model.model is None for model in project.results[0].models] == [True, False]
    assert_same(result.summary(), reopened(project).results[0].summary())
    with pytest.raises(Refusal, match="no classifier 'mine'"):
        repeat(project, REGISTRY)


def test_a_missing_plugins_model_works_again_once_it_is_back(reopened):
    registry = with_plugin()
    result = classify(HEART, ["lda", "mine"], validation=THREE, registry=registry)
    without = reopened(reopened(of(result)))
    back = reopened(of(*without.results, *without.results), registry)
    assert not back.notices
    X = to_matrix(HEART).X
    expected = result.models[1].model.predict(X).probabilities
    for run in back.results:
        np.testing.assert_array_equal(run.models[1].model.predict(X).probabilities, expected)


@pytest.mark.parametrize("measure", ["all_bytes", "json_bytes", "parts"])
def test_the_largest_models_make_way_for_the_results(measure, path, monkeypatch):
    result = classify(HEART, ["lda", "adaboost", "logistic"], validation=THREE)
    save_project(of(result), path)
    with zipfile.ZipFile(path) as archive:
        whole_size = container.Size.summing([(part.filename, part.file_size) for part in archive.infolist()])
    limit = {"all_bytes": "MOST_BYTES", "json_bytes": "MOST_JSON_BYTES", "parts": "MOST_PARTS"}[measure]
    monkeypatch.setattr(container, limit, getattr(whole_size, measure))
    assert save_project(of(result), path) == []

    monkeypatch.setattr(container, limit, getattr(whole_size, measure) - 1)
    (notice,) = save_project(of(result), path)
    assert notice.startswith("The fitted adaboost was left out: the project would be too large")
    (opened,) = load_project(path, REGISTRY).results
    assert [model.model is None for model in opened.models] == [False, True, False]
    assert_same(result, opened, but=["model"])


def test_a_changed_plugin_is_noticed(reopened):
    result = classify(HEART, ["mine"], validation=THREE, registry=with_plugin())
    assert "version 1 of the plugin 'mine' (now 2)" in reopened(of(result), with_plugin(version=2)).notices[0]


def test_a_kill_while_saving_leaves_the_earlier_file(path):
    save_project(Project(data=HEART), path)
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, path], check=False).returncode == 9
    assert_same(HEART, load_project(path, REGISTRY).data)


def test_a_full_disk_leaves_the_earlier_file(path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    save_project(Project(data=HEART), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="could not be saved: No space"):
        save_project(Project(), path)
    assert list(path.parent.iterdir()) == [path]
    assert_same(HEART, load_project(path, REGISTRY).data)


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        parts = {own: archive.read(own) for own in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for own, part in (parts | {name: change(parts[name])}).items():
            archive.writestr(own, part)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-300]), "is damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:500] + bytes(9) + path.read_bytes()[509:]),
            "is damaged",
        ),
        (lambda path: path.write_text("age,outcome"), "is not a project"),
        (lambda path: path.write_text(""), "is not a project"),
        (lambda path: rewrite(path, "arrays/1.npy", lambda part: part[:-8]), "is damaged"),
        (lambda path: rewrite(path, "content.json", lambda part: b"[]"), "is damaged"),
        (
            lambda path: rewrite(path, "content.json", lambda part: part.replace(b".Origin", b".Other")),
            "allowed type",
        ),
        (
            lambda path: rewrite(
                path, "header.json", lambda part: json.dumps(json.loads(part) | {"version": 3})
            ),
            "newer",
        ),
    ],
)
def test_a_bad_file_is_refused(path, damage, reason):
    save_project(Project(data=HEART), path)
    damage(path)
    with pytest.raises(Refusal, match=reason):
        load_project(path, REGISTRY)


def test_a_model_is_no_project(whole, path):
    save_model(whole.results[0], whole.results[0].models[0], path)
    with pytest.raises(Refusal, match="is not a project"):
        load_project(path, REGISTRY)
