import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from studies import thinned
from workbench import api
from workbench.analyses.study.definition import Study
from workbench.analyses.study.request import RunStudy
from workbench.cli.main import main
from workbench.engine import Control
from workbench.errors import Stopped
from workbench.registry import Registry, plugin
from workbench.store.project_file import Project, save_project
from workbench.system.bundled import resource, studies

HEPATITIS = resource("samples", "hepatitis.arff")
OWN = {
    "title": "Ours",
    "tables": {"Liver": {"file": "liver.arff", "sample": HEPATITIS.name}, "Other": {"file": "other.csv"}},
    "analyses": [
        {
            "name": "Main",
            "kind": "classify",
            "source": {"path": name},
            "models": ["naive-bayes", "cnn:epochs=1"],
        }
        for name in ("Liver", "Other")
    ],
    "published": [
        {
            "title": "Scores",
            "analysis": "Main",
            "metric": "accuracy",
            "columns": [{"model": "naive-bayes"}],
            "rows": [
                {"table": "Liver", "values": [0.5], "remark": "a guess."},
                {"table": "Other", "values": [0.25]},
            ],
        }
    ],
}


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main(["run", *map(str, words)]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in words else out

    return run


@pytest.fixture
def own(tmp_path, monkeypatch):
    """Writes a study of the user's own, on a machine without PyTorch."""
    monkeypatch.setattr(plugin, "find_spec", lambda name: None)

    def own(**changes):
        (path := tmp_path / "own.json").write_text(json.dumps(OWN | changes))
        return path

    return own


@pytest.mark.parametrize("name", studies())
def test_each_study_runs_and_has_a_figure_of_ours_for_each_published_one(run, shared, tmp_path, name):
    found = run(thinned(name, tmp_path), "--data", shared / "data/papers", "--json")
    absent = {table for table, own in found["tables"].items() if own["status"] != "found"}
    assert absent == ({"ACPs lung cancer"} if name == "stac" else set())
    assert all(
        any(table in notice and "sequences" in notice for notice in found["notices"]) for table in absent
    )
    assert not [notice for notice in found["notices"] if "failed" in notice]
    published = [
        own for own in found["figures"] if own["published"] is not None and own["table"] not in absent
    ]
    assert published
    assert not [own for own in published if own["ours"] is None]
    # A misspelt address would leave a whole column empty.
    columns = {(own["analysis"], own["metric"]) for own in found["figures"]}
    assert columns == {
        (own["analysis"], own["metric"]) for own in found["figures"] if own["ours"] is not None
    }


@pytest.mark.parametrize(
    ("name", "grid", "file"),
    [
        ("comparative", "Accuracy", "comparative-study-balanced-accuracy"),
        ("stac", "Against standard classifiers", "stac-vs-standard"),
        ("stac", "Against associative classifiers", "stac-vs-associative"),
    ],
)
def test_published_figures_are_as_printed(name, grid, file):
    (ours,) = (own for own in Study.load(studies()[name]).published if own.title == grid)
    header, *rows = csv.reader(
        (Path(__file__).parents[1] / "reference" / f"{file}.csv").read_text().splitlines()
    )
    assert list(ours.columns) == header[1:]
    assert [[own.value for own in line.figures] for line in ours.lines] == [
        [*map(float, row[1:])] for row in rows
    ]


def test_without_a_folder_the_bundled_editions_run_and_the_rest_are_named(run, tmp_path):
    text = run("tlbo", "--report", tmp_path / "tlbo.html")
    assert "not found: 'Diabetes', 'Heart, Statlog' and 'Cleveland'." in text
    assert "bundled edition" in text
    page = (tmp_path / "tlbo.html").read_text()
    assert all(words in page for words in ("0.994", "labels shuffled", "doi:10.32604", "Where to get it"))


def test_a_study_of_ones_own(run, own, tmp_path):
    found = run(own(), "--json")
    direct = api.classify(api.open_table(HEPATITIS), "naive-bayes")
    assert [figure["ours"] for figure in found["figures"]] == [
        direct.metrics(direct.models[0])["accuracy"],
        None,
    ]
    assert [table["status"] for table in found["tables"].values()] == ["bundled", "missing"]
    assert any(notice.startswith("Left out: CNN needs") for notice in found["notices"])

    (tmp_path / "liver.arff").write_bytes(HEPATITIS.read_bytes())
    (tmp_path / "other.csv").write_text("")
    text = run(own())
    assert "bundled" not in text
    assert all(words in text for words in ("'Other' was left out.", "Liver: a guess.", "0.500"))
    assert "0.250" not in text


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"analyses": [{"name": "A"}]}, "It lacks 'kind'"),
        ({"analyses": [{"name": "A", "kind": "clasify"}]}, "Did you mean 'classify'?"),
        ({"tables": {}}, "There is no 'Liver'"),
        ({"tables": []}, "could not be read as a study"),
        ({"analyses": []}, "Nothing could be run"),
    ],
)
def test_a_faulty_study_is_refused(run, own, changes, reason):
    assert reason in run(own(**changes), status=2)


def test_slips_are_explained(run, tmp_path, capsys):
    assert all(name in run("kyfosis", status=2) for name in studies())
    assert "rpart" in run("kyphosis", status=2)
    assert "no folder" in run("tlbo", "--data", tmp_path / "absent", status=2)
    for report, cause in {"absent/report.html": "no folder", "report.doc": ".html or .pdf"}.items():
        with pytest.raises(SystemExit):
            run("tlbo", "--report", tmp_path / report)
        assert cause in capsys.readouterr().err
    run(HEPATITIS, status=2)


def test_further_views_are_given_when_asked_for(run):
    assert "Further views, for --show: replications, sources" in run("tlbo")
    assert "Did you mean 'sources'?" in run("tlbo", "--show", "sorces", status=2)
    views = run("tlbo", "--show", "all", "--json")["views"]
    assert set(views) == {"published", "replications"}
    assert len(views["replications"]) == 4  # two clusterers on two bundled tables


def numeric_study(folder, **changes):
    """Writes a comparison on three tables whose outcome is a straight line of their input, and returns its file."""
    rng = np.random.default_rng(0)
    names = ["a", "b", "c"]
    for name in names:
        dose = rng.normal(size=40)
        frame = pd.DataFrame({"dose": dose, "level": 3 * dose + rng.normal(size=40) / 10})
        frame.to_csv(folder / f"{name}.csv", index=False)
    sources = [{"path": name, "edits": ["role:column=level,role=target"]} for name in names]
    models = ["linear", "mean"]
    part = {"name": "Main", "kind": "compare", "sources": sources, "models": models, "grade_with": "c45"}
    ranks = {"title": "Ranks", "analysis": "Main", "columns": [{"metric": "mean rank"}]}
    record = {
        "title": "Levels",
        "tables": {name: {"file": f"{name}.csv"} for name in names},
        "analyses": [part],
        "published": [ranks | {"rows": [{"model": model} for model in models]}],
    }
    (path := folder / "levels.json").write_text(json.dumps(record | changes))
    return path


@pytest.mark.parametrize("changes", [{"metric": "rmse"}, {"metric": "r2"}, {"metric": "auc"}, {}], ids=str)
def test_a_study_of_a_number_ranks_the_better_model_first_by_any_metric(run, tmp_path, changes):
    found = run(numeric_study(tmp_path, **changes), "--json", "--report", tmp_path / "levels.html")
    assert {figure["model"]: figure["ours"] for figure in found["figures"]} == {"linear": 1, "mean": 2}
    notices = " ".join(found["notices"])
    assert "The grading trees were left out. Measuring complexity needs classes" in notices
    assert ("There is no 'auc'" in notices) == (changes.get("metric") == "auc")


def test_a_study_is_repeated_without_its_files(tmp_path):
    registry = Registry.discover()
    result = RunStudy(Study.load(numeric_study(tmp_path)), tmp_path).run(registry)
    for path in tmp_path.glob("*.csv"):
        path.unlink()
    assert result.summary().title == "Ranks"
    assert len(result.figures()) > 0
    pd.testing.assert_frame_equal(
        result.analysis.repeat(result, registry, None, None).figures(), result.figures()
    )


def test_a_studys_report_has_its_methods_and_names_no_folder(run, own, tmp_path):
    (tmp_path / "other.csv").write_text("")
    run(own(), "--report", tmp_path / "own.html")
    page = (tmp_path / "own.html").read_text()
    assert "The study was repeated in 1 run, on 1 of its 2 tables." in page
    assert "workbench run own.json --data ." in page
    assert str(tmp_path) not in page


def test_stop_ends_a_study():
    control = Control(progress=lambda *_: control.stop.set())
    with pytest.raises(Stopped):
        RunStudy(Study.load(studies()["tlbo"])).run(Registry.discover(), control=control)


def test_a_project_is_repeated_and_a_change_is_told(run, tmp_path):
    data, path = api.open_table(HEPATITIS), tmp_path / "work.wbproject"
    classified = api.classify(data, "random-forest:trees=5")
    others = [api.cluster(data, "k-means"), api.compare([data], ["c45", "lda"]), api.recommend(data)]
    save_project(Project(tuple(("Run", own) for own in (classified, *others))), path)
    assert "4 runs repeated; the numbers equal the saved ones." in run(
        path, "--report", tmp_path / "work.html"
    )
    assert (tmp_path / "work.html").exists()

    reseeded = replace(classified, analysis=replace(classified.analysis, seed=2))
    save_project(Project((("Same", classified), ("Other", reseeded))), path)
    found = run(path, "--json")
    assert (found["equal"], [own["equal"] for own in found["runs"]]) == (False, [True, False])

    save_project(Project(), path)
    assert "no runs" in run(path, status=2)
