import shlex
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import friedmanchisquare
from sklearn.metrics import r2_score

from tables import answer, measurements, noise, patients, refusal, saved, table
from workbench.analyses.compare.request import Compare
from workbench.api import Registry, Validation, classify, compare, open_table, write_report
from workbench.data.source import Source
from workbench.engine import Control, ThreadEngine
from workbench.errors import Refusal, Stopped
from workbench.registry import Classifier, ModelSpec

MODELS = ["naive-bayes", "knn:k=1", "c45"]
TABLES = [table(patients(50 + 5 * seed, seed)) for seed in range(4)]
REGRESSORS = ["mean", "linear", "knn:k=1"]
NUMERIC_TABLES = [table(measurements(60 + 5 * seed, seed)) for seed in range(4)]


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


@pytest.fixture
def numeric_folder(tmp_path):
    (tmp_path / "numbers").mkdir()
    for seed in range(4):
        saved(measurements(60 + 5 * seed, seed), tmp_path / "numbers" / f"lab{seed}.csv")
    return tmp_path / "numbers"


def model_options(models):
    return [word for model in models for word in ("-m", model)]


def report_text(result, path, **options):
    write_report(result, path, **options)
    return path.read_text(encoding="utf-8")


def test_a_numbers_cells_equal_classifys_and_go_by_r2():
    result = compare(NUMERIC_TABLES, REGRESSORS)
    alone = classify(NUMERIC_TABLES[2], REGRESSORS)
    assert result.scores("rmse").iloc[2].tolist() == [alone.metrics(model)["rmse"] for model in alone.models]
    scores = result.tables[2].cells[1].scores
    assert result.scores().iloc[2, 1] == pytest.approx(
        r2_score(scores.tested.truth, scores.prediction.values)
    )
    assert result.agreement(2, 1).title == "Predicted against observed"
    with pytest.raises(Refusal, match="no metric 'auc' for a number"):
        result.scores("auc")


def test_the_lowest_error_wins_and_ranks_first(capsys, numeric_folder, tmp_path):
    words = ["compare", numeric_folder, "--target", "outcome", *model_options(REGRESSORS)]
    assert answer(capsys, *words)["metric"] == "r2"
    found = answer(capsys, *words, "--metric", "mae", "-o", tmp_path / "grid.csv")
    errors = np.array([list(row.values()) for row in found["scores"].values()])
    assert errors.argmin(axis=1).tolist() == [1] * 4
    assert (found["holm"]["control"], found["friedman"]["ranks"]["linear"]) == ("linear", 1)
    assert found["friedman"]["p_tie_corrected"] == pytest.approx(friedmanchisquare(*errors.T).pvalue)
    assert (tmp_path / "grid.csv").read_text(encoding="utf-8").splitlines()[-1] == "Wins,0,4,0"


def test_a_numbers_cells_are_kept_until_its_values_change(capsys, numeric_folder, tmp_path):
    words = ["compare", numeric_folder, "--target", "outcome", "-m", "linear", "--keep", tmp_path / "kept"]
    first = answer(capsys, *words)
    again = answer(capsys, *words)
    assert again["scores"] == first["scores"]
    assert any("4 cells came from" in notice for notice in again["notices"])

    changed = measurements(60, 0)
    changed.loc[3, "outcome"] += 0.01
    saved(changed, numeric_folder / "lab0.csv")
    assert any("3 cells came from" in notice for notice in answer(capsys, *words)["notices"])


@pytest.mark.parametrize(
    ("kinds", "metric", "scored"),
    [
        ("cnn", "r2", [1, 2]),
        ("ncc", "balanced_accuracy", [1, 2]),
        ("nc", "r2", [0]),
        ("cn", "balanced_accuracy", [0]),
    ],
)
def test_the_commonest_outcome_is_compared_and_the_first_on_a_tie(kinds, metric, scored):
    tables = [(NUMERIC_TABLES if kind == "n" else TABLES)[position] for position, kind in enumerate(kinds)]
    result = compare(tables, ["knn"], validation=Validation(folds=2))
    assert result.criterion({}).metric == metric
    assert np.flatnonzero(result.scores()["knn"].notna()).tolist() == scored
    (reason,) = [notice for notice in result.notices if "was left out" in notice]
    assert "a number" in reason.shareable
    assert "classes" in reason.shareable


def test_what_does_not_suit_the_outcome_is_refused_before_the_run(
    capsys, folder, numeric_folder, monkeypatch
):
    monkeypatch.setattr(ThreadEngine, "run", lambda *_: pytest.fail("it ran"))
    numbers = ["compare", numeric_folder, "--target", "outcome", "-m", "knn"]
    assert "no metric 'auc' for a number" in refusal(capsys, *numbers, "--metric", "auc")
    assert "no metric 'r2' for classes" in refusal(capsys, "compare", folder, "-m", "knn", "--metric", "r2")
    assert "'lda' predicts classes" in refusal(capsys, *numbers, "-m", "lda")
    assert "needs classes" in refusal(capsys, *numbers, "--learn")


def test_a_numbers_report_follows_the_score(tmp_path):
    several = report_text(
        compare(NUMERIC_TABLES, REGRESSORS), tmp_path / "a.html", metric="rmse", control="linear"
    )
    for words in ("compared on RMSE", "bands of the outcome", "own units", "--metric rmse --control linear"):
        assert words in several
    assert "classifier" not in several
    one = report_text(compare(NUMERIC_TABLES[:1], REGRESSORS), tmp_path / "b.html", metric="auc")
    assert "Each pair of models was compared on R²" in one


@pytest.mark.parametrize("rows", [False, True])
def test_a_report_does_not_say_where_an_unreadable_table_was(tmp_path, rows):
    sources = (Source.of(TABLES[0]), Source(str(tmp_path / "SECRET" / "absent.csv")))
    result = Compare(sources, (ModelSpec.parse("lda"),)).run(Registry.discover(), [TABLES[0], None])
    assert any("SECRET" in notice for notice in result.notices)
    text = report_text(result, tmp_path / "a.html", rows=rows)
    assert "absent was left out. It could not be read" in text
    assert "SECRET" not in text
