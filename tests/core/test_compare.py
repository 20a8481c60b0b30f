import shlex
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import friedmanchisquare

from tables import answer, noise, patients, refusal, saved, table
from workbench.analyses.compare.request import Compare
from workbench.api import Registry, Validation, classify, compare, open_table
from workbench.data.source import Source
from workbench.engine import Control, ThreadEngine
from workbench.errors import Stopped
from workbench.registry import Classifier, ModelSpec

MODELS = ["naive-bayes", "knn:k=1", "c45"]
TABLES = [table(patients(50 + 5 * seed, seed)) for seed in range(4)]


class Counting(ThreadEngine):
    def run(self, tasks, control):
        self.tasks = len(tasks)
        return super().run(tasks, control)


def cells_run(kept, tables=TABLES, models=MODELS, registry=None, **changes):
    analysis = Compare(
        tuple(map(Source.of, tables)), tuple(map(ModelSpec.parse, models)), validation=Validation(folds=2)
    )
    analysis, engine = replace(analysis, **changes), Counting(1)
    analysis.run(registry or Registry.discover(), tables, engine, kept=kept)
    return engine.tasks / analysis.validation.folds


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "tables").mkdir()
    for seed in range(4):
        saved(patients(50 + 5 * seed, seed), tmp_path / "tables" / f"site{seed}.csv")
    return tmp_path / "tables"


def test_cells_equal_classifys_with_any_number_of_workers():
    one, two = (compare(TABLES, MODELS, workers=workers).scores("auc") for workers in (1, 2))
    assert one.equals(two)
    alone = classify(TABLES[2], MODELS)
    assert one.iloc[2].tolist() == [alone.metrics(model)["auc"] for model in alone.models]


def test_only_what_is_missing_runs():
    kept = {}
    assert cells_run(kept) == 12
    assert cells_run(kept) == 0
    assert cells_run(kept, models=[*MODELS, "lda"]) == 4
    assert cells_run(kept, tables=[*TABLES, table(patients(40, 9))]) == 3


def test_no_change_reuses_a_stale_cell():
    kept, frame = {}, patients(50, 0)
    models = ["knn", "vote:members=[lda]"]
    cells_run(kept, TABLES[:1], models)
    frame.loc[7, "marker"] += 0.001
    assert cells_run(kept, [table(frame)], models) == 2
    assert cells_run(kept, [table(patients(50, 0), group="ward")], models) == 2
    assert cells_run(kept, TABLES[:1], models, seed=2) == 2
    assert cells_run(kept, TABLES[:1], models, steps=("scale",)) == 2
    assert cells_run(kept, TABLES[:1], models, validation=Validation(folds=3)) == 2
    assert cells_run(kept, TABLES[:1], ["knn:k=4", "knn:rule=balanced"]) == 2

    newer = Registry()
    for plugin in Registry.discover().all(Classifier):
        newer.add(replace(plugin, version=2) if plugin.id == "lda" else plugin)
    assert cells_run(kept, TABLES[:1], models, newer) == 1  # the vote, through its member


def test_stop_keeps_the_finished_cells():
    kept, control, seen = {}, Control(), []

    def watch(so_far):
        seen.append(so_far.waiting)
        if so_far.waiting == 7:
            control.stop.set()

    analysis = Compare(
        tuple(map(Source.of, TABLES)), tuple(map(ModelSpec.parse, MODELS)), validation=Validation(folds=2)
    )
    with pytest.raises(Stopped):
        analysis.run(Registry.discover(), TABLES, ThreadEngine(1), control, kept, watch)
    assert seen == [12, 11, 10, 9, 8, 7]
    assert cells_run(kept) == 7


def test_failures_are_named_and_the_rest_is_tested():
    registry = Registry.discover()
    registry.add(Classifier(id="faulty", title="Faulty", help="", make=lambda settings, context: 1 / 0))
    result = compare(
        [*TABLES, open_table(noise(30, 2).drop(columns="outcome"))], [*MODELS, "faulty"], registry=registry
    )
    assert any("has no target" in notice for notice in result.notices)
    assert any("division by zero" in notice for notice in result.notices)
    tests = result.tests({"metric": "accuracy"})
    assert (tests.ranks.tables, list(tests.ranks.ranks)) == (4, MODELS)
    assert "faulty" in " ".join(tests.notices)


def test_the_same_data_under_other_names_is_noticed():
    frame = (
        patients(50, 0)
        .sample(frac=1, random_state=0)
        .rename(columns={"marker": "x"})
        .replace({"east": "zzz"})
    )
    notices = compare([*TABLES, table(frame.iloc[:, ::-1])], ["lda"], validation=Validation(folds=2)).notices
    assert [notice for notice in notices if "same data" in notice] == [notices[0]]
    assert notices[0].startswith("'table' and 'table (5)'")


def test_the_command_on_a_folder(capsys, folder, tmp_path):
    (folder / "broken.csv").write_text("a,b\n1,2\n3,4,5\n6,7\n")
    words = [
        "compare",
        folder,
        *(word for model in MODELS for word in ("-m", model)),
        "--keep",
        tmp_path / "kept",
    ]
    found = answer(capsys, *words, "-o", tmp_path / "grid.csv", "--diagram", tmp_path / "ranks.svg")
    grid = np.array([[row[model] for model in MODELS] for row in found["scores"].values()])
    assert list(found["scores"]) == [f"site{seed}" for seed in range(4)]
    assert found["friedman"]["p_tie_corrected"] == pytest.approx(friedmanchisquare(*grid.T).pvalue)
    assert {own["model"] for own in found["holm"]["comparisons"]} == set(MODELS) - {found["holm"]["control"]}
    assert any("broken.csv was left out" in notice for notice in found["notices"])

    again = answer(capsys, *words)
    assert again["scores"] == found["scores"]
    assert any("12 cells came from earlier runs" in notice for notice in again["notices"])
    imported = answer(capsys, "compare", "--scores", tmp_path / "grid.csv")
    assert imported["friedman"] == found["friedman"]
    assert "no model 'svm'" in refusal(capsys, *words, "--control", "svm")


def test_one_table_gets_the_paired_tests_and_one_model_none(capsys, folder):
    found = answer(capsys, "compare", folder / "site0.csv", "-m", "majority", "-m", "lda", "-m", "knn")
    assert (found["friedman"], len(found["pairs"])) == (None, 3)
    assert "Corrected t-test over patients" in found["verdict"]
    assert answer(capsys, "compare", folder / "site0.csv", "-m", "lda")["scores"]["site0"]["lda"] > 0.8


def test_the_copied_command_keeps_each_tables_own_target(capsys, folder):
    result = compare(
        [open_table(folder / "site0.csv", "smoker"), open_table(folder / "site1.csv")], ["lda", "c45"]
    )
    assert answer(capsys, *shlex.split(result.analysis.command())[1:])["scores"] == result.scores(
        "balanced_accuracy"
    ).to_dict("index")
    assert Compare.from_json(result.analysis.to_json()) == result.analysis
