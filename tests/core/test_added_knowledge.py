"""What users add to the recommender's knowledge."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tables import answer, patients, refusal, table
from workbench.analyses.recommend.added_models import forecasts_for
from workbench.analyses.recommend.forgetting import added_scores
from workbench.analyses.recommend.knowledge import (
    SCORE,
    Knowledge,
    additions_file,
    read_additions,
    write_frame,
)
from workbench.analyses.recommend.learning import add_comparison
from workbench.api import Method, Refusal, Registry, Validation, compare, open_table, recommend
from workbench.engine import Control
from workbench.registry import Classifier
from workbench.system.bundled import resource

REGISTRY = Registry.discover()
HEART = open_table(resource("samples", "heart-disease.arff"))
BALANCED = "knn:k=9,rule=balanced"


def add(models, seeds, **choices):
    tables = [table(patients(60, seed)) for seed in seeds]
    return add_comparison(compare(tables, models, registry=REGISTRY, **choices), REGISTRY, Control())


def write_own(spec, score, rows):
    """Some shipped tables as if the user had added them, in a file with no times, as release 0.1.0 wrote it."""
    additions_file().unlink(missing_ok=True)
    known = Knowledge.load()
    names = [f"mine {row}" for row in rows]
    added = known.descriptions.iloc[rows].assign(family=names, table=names, likeness=names, moments="")
    write_frame(added.assign(**{SCORE + spec: score}), additions_file())


def forecasts_on(row):
    known = Knowledge.load()
    models = {spec: REGISTRY.configure(Classifier.kind, spec) for spec in known.scores}
    return forecasts_for(known, models, known.descriptions.iloc[[row]].reset_index(drop=True))


def easy_tables(number):
    """The positions and the mean scores of known tables that have two classes and a clear signal."""
    known = Knowledge.load()
    levels = known.scores.mean(axis=1)
    chosen = levels[(known.tables["classes"] == 2) & levels.between(0.7, 0.85)][:number]
    return chosen.index.tolist(), chosen.to_numpy()


def test_other_models_leave_the_ranking_as_it_was_and_the_baseline_is_never_ranked():
    before = recommend(HEART)
    add(["majority", "correlograph", "knn:k=1"], range(3))
    after = recommend(HEART)
    assert "majority" not in {*after.ranking.index, *added_scores()["model"]}
    assert after.ranking.loc["correlograph", "expected"] == pytest.approx(0.5, abs=0.03)
    assert after.ranking.loc["correlograph", "grade"] == "Poor"
    pd.testing.assert_frame_equal(after.ranking.drop(["correlograph", "knn:k=1"]), before.ranking)
    assert after.best_on_average == before.best_on_average

    write_own("majority", 0.5, [0, 1, 2, 3])
    pd.testing.assert_frame_equal(recommend(HEART).ranking, before.ranking)


@settings(max_examples=8)
@given(st.integers(0, 10_000), st.sampled_from([(0, 0.3), (0, 1), (0.95, 1)]))
def test_no_forecast_is_impossible(seed, bounds):
    rng = np.random.default_rng(seed)
    write_own(BALANCED, rng.uniform(*bounds, 6), rng.permutation(100)[:6].tolist())
    forecasts, _ = forecasts_on(row := int(rng.integers(100)))
    assert BALANCED in forecasts.index
    assert forecasts["expected"].between(1 / Knowledge.load().tables["classes"][row], 1).all()


def test_a_model_leads_only_on_enough_evidence():
    rows, levels = easy_tables(15)
    scores = levels + np.resize([0.14, 0.0, 0.1], 15)
    outcomes = {}
    for tables in (2, 3, 15):
        write_own(BALANCED, scores[:tables], rows[:tables])
        outcomes[tables] = forecasts_on(rows[0])
    assert BALANCED not in outcomes[2][0].index
    assert "not ranked" in outcomes[2][1][0]
    few, many = outcomes[3][0], outcomes[15][0]
    assert BALANCED not in few["expected"].nlargest(3).index
    assert many["expected"].idxmax() == BALANCED
    assert few.loc[BALANCED, "reach"] > many.loc[BALANCED, "reach"] > many.loc["stac", "reach"]


def test_a_score_from_even_classes_is_not_promised_for_a_rare_one():
    imbalance = Knowledge.load().tables["imbalance"]
    even = imbalance.index[imbalance < 1.5].tolist()
    write_own("logistic", 0.8, even)
    assert "logistic" in forecasts_on(even[0])[0].index
    forecasts, notices = forecasts_on(imbalance.idxmax())
    assert "logistic" not in forecasts.index
    assert "how uneven" in notices[0]


def test_scores_of_a_shipped_classifier_move_only_its_own_forecast():
    rows, _ = easy_tables(10)
    before = forecasts_on(rows[0])[0]["expected"]
    write_own("stac", 0.99, rows)
    after = forecasts_on(rows[0])[0]["expected"]
    assert after["stac"] > before["stac"] + 0.03
    pd.testing.assert_series_equal(after.drop("stac"), before.drop("stac"))


def test_scores_from_another_validation_are_measured_again():
    assert "measured again" in add(["knn"], [0], validation=Validation(Method.SPLIT, percent=10))
    assert "measured again" not in add(["knn"], [0], validation=Validation(folds=5))
    from_folds, from_split = added_scores()["score"]
    assert from_split == from_folds
    with pytest.raises(Refusal, match="training set"):
        add(["knn"], [0], validation=Validation(Method.TRAINING))


def test_editions_of_one_table_are_one_piece_of_evidence():
    frame = patients(90).assign(weight=np.arange(90) % 31 + 60.0)
    editions = [table(frame[left_out:]) for left_out in range(3)]
    add_comparison(compare(editions, ["lda"]), REGISTRY, Control())
    assert read_additions()["family"].nunique() == 1
    assert "lda" not in recommend(HEART).ranking.index


def test_the_command_lists_undoes_and_forgets(capsys):
    add(["knn", "lda"], [0])
    first = Knowledge.load().tables
    add(["knn"], [0, 1], seed=5, steps=["pca"])
    assert len(answer(capsys, "knowledge")["added"]) == 4
    assert [entry["model"] for entry in answer(capsys, "knowledge", "--undo")["added"]] == ["knn", "lda"]
    pd.testing.assert_frame_equal(Knowledge.load().tables, first)
    assert "Did you mean 'knn'" in refusal(capsys, "knowledge", "--forget", "kn")
    assert len(answer(capsys, "knowledge", "--forget", "knn")["added"]) == 1
    assert answer(capsys, "knowledge", "--forget", "table")["added"] == []
    assert not additions_file().exists()
    assert "Nothing has been added" in refusal(capsys, "knowledge", "--undo")
