import csv
import shlex
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tables import answer, measurements, noise, patients, refusal, saved, table
from workbench.analyses.recommend.families import families_of
from workbench.analyses.recommend.forecast import forecast, grades
from workbench.analyses.recommend.knowledge import Knowledge, additions_file
from workbench.analyses.recommend.learning import add_comparison
from workbench.analyses.recommend.rebuild import leave_one_out, rebuild
from workbench.analyses.recommend.study_trees import study_tree, tree_grade
from workbench.api import Registry, Validation, classify, compare, open_table, recommend
from workbench.engine import Control, ThreadEngine
from workbench.errors import Refusal
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Classifier, ModelSpec
from workbench.system.bundled import resource, samples

REGISTRY = Registry.discover()
HEART = open_table(resource("samples", "heart-disease.arff"))


def test_the_knowledge_covers_every_serious_classifier_and_one_table_a_family():
    known = Knowledge.load()
    left_out = {"majority", "correlograph", "lernmatrix", "vote", "stack"}
    serious = {plugin.id for plugin in REGISTRY.all(Classifier) if not plugin.needs} - left_out
    assert {ModelSpec.parse(spec).algorithm.id for spec in known.scores} == serious
    assert known.tables["family"].is_unique
    assert len(known.tables) == known.record["tables"] > 100


def test_the_stated_record_can_be_had_from_the_shipped_table():
    known = Knowledge.load()
    descriptions, scores, folds = known.descriptions, known.scores, np.arange(len(known.tables)) % 8
    expected = pd.concat(
        forecast(descriptions[folds != n], scores[folds != n], descriptions[folds == n]) for n in range(8)
    )
    picked = [scores.loc[row, spec] for row, spec in expected.idxmax(axis=1).sort_index().items()]
    assert (scores.max(axis=1) - picked).mean() < known.record["recommender"]["regret"] + 0.003
    assert (expected - scores).abs().mean(axis=None) < known.record["recommender"][
        "mean absolute error"
    ] + 0.003


def test_with_shuffled_scores_it_does_no_better_than_the_average():
    known, rng = Knowledge.load(), np.random.default_rng(0)
    scores = known.scores[:24]
    deviations = scores.sub(scores.mean(axis=1), axis=0).to_numpy()
    shuffled = pd.DataFrame(rng.permuted(deviations, axis=1), columns=scores.columns).add(
        scores.mean(axis=1), axis=0
    )
    record = leave_one_out(known.descriptions[:24], [shuffled, shuffled])
    assert record["recommender"]["regret"] > 0.6 * record["best on average"]["regret"]


def test_a_sample_is_known_as_an_edition_and_its_family_left_out(shared):
    with (shared / "data/MANIFEST.csv").open(encoding="utf-8") as stream:
        family = {row["file"]: row["family"] for row in csv.DictReader(stream)}
    editions = Knowledge.load().editions
    for sample in filter(lambda sample: sample.has_classes, samples()):
        assert family[f"samples/{sample.file}"] in families_of(
            cohort_of(open_table(sample.path)).matrix, editions
        )


def test_a_renamed_subset_is_known_too_but_a_stranger_is_not():
    part = HEART.frame.sample(250, random_state=0).iloc[:, ::-1].drop(columns="sex").add_prefix("my ")
    result = recommend(open_table(part, "my heart_disease"))
    assert "cleveland-heart" not in set(result.knowledge.tables["family"])
    assert families_of(cohort_of(table(patients(200))).matrix, Knowledge.load().editions) == set()


def test_the_command_gives_specs_whose_scores_lie_in_their_intervals(capsys):
    found = answer(capsys, "recommend", resource("samples", "heart-disease.arff"))
    expected = [entry["expected"] for entry in found["ranking"]]
    assert expected == sorted(expected, reverse=True)
    assert len(found["measures"]) == 12
    assert found["signal"] is True
    assert "Good" in {entry["grade"] for entry in found["ranking"]}
    result = classify(HEART, found["shortlist"])
    for entry, model in zip(found["ranking"], result.models, strict=False):
        assert entry["low"] < result.metrics(model)["balanced_accuracy"] < entry["high"]


def test_noise_is_expected_at_chance_and_a_strange_table_is_flagged():
    assert recommend(table(noise(400, 6))).ranking["expected"].max() == 0.5
    assert (
        "unlike any"
        in recommend(table(noise(240, 400).assign(outcome=[f"k{row % 80}" for row in range(240)]))).notices[0]
    )


def test_on_noise_the_command_says_so_and_grades_nothing_good(capsys, tmp_path):
    found = answer(capsys, "recommend", saved(noise(80, 10, 0.3), tmp_path / "noise.csv"))
    assert found["signal"] is False
    assert found["advice"].startswith("Nothing beats chance")
    assert {entry["grade"] for entry in found["ranking"]} == {"Poor"}
    assert all(entry["low"] < 0.5 < entry["high"] for entry in found["ranking"])


def test_on_noise_the_studys_trees_grade_nothing_good():
    result = recommend(table(noise(80, 10, 0.3)))
    tree = SimpleNamespace(grade=lambda character: "Good")
    assert tree_grade(tree, result) == "Poor"
    assert tree_grade(tree, replace(result, signal=True)) == "Good"


def test_a_forecast_names_its_settings_and_its_command_keeps_the_promise(capsys, tmp_path):
    frame = noise(600, 3, 0.1)
    frame["x0"] += 0.9 * (frame["outcome"] == "ill")
    found = answer(capsys, "recommend", saved(frame, tmp_path / "rare.csv"))
    entries = {entry["model"]: entry for entry in found["ranking"]}
    assert entries["logistic:rule=balanced"]["settings"] == "balanced cut-off"
    assert entries["svm:balanced=true"]["settings"] == "equal class weights"
    assert entries["stac"]["settings"] == "default settings"
    assert f"with {found['ranking'][0]['settings']}" in found["advice"]

    results = answer(capsys, *shlex.split(found["command"])[1:])["results"]
    assert [result["model"] for result in results] == found["shortlist"]
    for result in results:
        entry = entries[result["model"]]
        assert 0.55 < entry["low"] < result["metrics"]["balanced_accuracy"]["value"] < entry["high"]


def test_a_large_table_is_sampled_with_a_notice():
    result = recommend(table(patients(30_000)))
    assert any("random sample of 4,000 rows" in notice for notice in result.notices)
    assert result.character["T2"] == pytest.approx(30_000 / 4)


def test_grades_follow_the_z_rule():
    scores = pd.DataFrame([[0.9, 0.86, 0.8, 0.8, 0.6], [0.7] * 5])
    assert grades(scores).to_numpy().tolist() == [
        ["Good", "Good", "Regular", "Regular", "Poor"],
        ["Good"] * 5,
    ]


def test_a_studys_tree_fits_its_tables_better_than_it_predicts_others():
    result = recommend(HEART)
    tree = study_tree(result, "naive-bayes:rule=balanced", REGISTRY, Control())
    assert tree.left_out.models[0].scores.confusion.sum() == len(result.knowledge.tables)
    assert tree.score(tree.training) > tree.score(tree.left_out) + 0.15
    assert tree.grade(result.character) in ("Good", "Regular", "Poor")


def test_users_add_their_own_runs_and_plugins():
    from sklearn.linear_model import RidgeClassifier

    registry = Registry.discover()
    registry.add(
        Classifier(id="ridge", title="Ridge", help="", make=lambda settings, context: RidgeClassifier())
    )
    tables = [table(patients(60 + 10 * seed, seed)) for seed in range(4)]
    run = compare(tables, ["ridge", "stac"], validation=Validation(folds=3), registry=registry)
    for _ in range(2):
        add_comparison(run, registry, Control())
    assert Knowledge.load().added_count == 4
    assert "marker" not in additions_file().read_text()
    assert "ridge" in recommend(HEART, registry=registry).ranking.index
    assert "ridge" not in recommend(HEART).ranking.index  # without the plugin
    assert len(recommend(tables[0], registry=registry).knowledge.tables) == len(Knowledge.load().tables) - 1


def test_the_knowledge_can_be_rebuilt(tmp_path, monkeypatch):
    recipe = Knowledge.load().recipe | {"classifiers": ["lda", "stac", "c45"], "folds": 2}
    monkeypatch.setattr("workbench.analyses.recommend.rebuild.shipped", lambda name: recipe)
    (tmp_path / "corpus").mkdir()
    targets = ["the outcome"] * 5 + ["The_Outcome"]
    files = [
        saved(
            patients(40 + seed, seed).rename(columns={"outcome": target}),
            tmp_path / "corpus" / f"t{seed}.csv",
        )
        for seed, target in enumerate(targets)
    ]
    manifest = {
        "file": [f"corpus/{path.name}" for path in files],
        "family": list("abcdee"),
        "class_column": targets,
    }
    saved(pd.DataFrame(manifest), tmp_path / "MANIFEST.csv")
    assert rebuild(tmp_path, tmp_path, REGISTRY, ThreadEngine(), Control(), None)["tables"] == 5
    assert pd.read_csv(tmp_path / "tables.csv")["table"].tolist() == ["t0", "t1", "t2", "t3", "t5"]


def test_several_tables_give_one_table_of_measures(capsys, tmp_path):
    files = [saved(patients(60, seed), tmp_path / f"t{seed}.csv") for seed in range(2)]
    found = answer(capsys, "complexity", *files, "-o", tmp_path / "out.csv")
    assert found["measures"] == found["tables"]["t0"] == answer(capsys, "complexity", files[0])["measures"]
    assert pd.read_csv(tmp_path / "out.csv").shape == (2, 13)


def test_a_number_as_the_outcome_is_refused_with_the_reason(capsys, tmp_path):
    path = saved(measurements(), tmp_path / "numbers.csv")
    for command in ("recommend", "complexity"):
        assert "needs classes, and 'outcome' is a number" in refusal(
            capsys, command, path, "--target", "outcome"
        )
    with pytest.raises(Refusal, match="needs classes"):
        add_comparison(compare([table(measurements())], ["linear"]), REGISTRY, Control())
    assert not additions_file().exists()


def test_the_trees_reach_the_json_only_when_asked_for(capsys, monkeypatch):
    monkeypatch.setattr("workbench.analyses.recommend.views.models_with_trees", lambda result: ["stac"])
    words = ["recommend", resource("samples", "heart-disease.arff")]
    assert answer(capsys, *words)["trees"] == {}
    tree = answer(capsys, *words, "--trees")["trees"]["stac"]
    assert tree["grade"] in ("Good", "Regular", "Poor")
    assert tree["training"] > tree["left_out"]
