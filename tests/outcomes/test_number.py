"""A number as the outcome, against scikit-learn, literal slow versions and simulation."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.suites.measurements import Study, shares, three_nearest
from tables import answer, measurements, refusal, saved, table
from workbench.analyses.classify.differences import tests_between_models as between_models
from workbench.analyses.classify.importance import importance_table
from workbench.analyses.classify.subgroups import subgroup_table
from workbench.analyses.classify.tables import interval_table, summary_table
from workbench.analyses.classify.tuning import choices_table, grid_table
from workbench.analyses.compare.tables import score_table
from workbench.analyses.design_methods import design_sentences
from workbench.analyses.predict.predictor import Predictor
from workbench.api import Method, Refusal, Registry, Validation, classify, compare, write_report
from workbench.data.matrix import Matrix
from workbench.evaluation.folds import Split, stratified_folds
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.number.agreement import bland_altman_table
from workbench.outcomes.number.bands import banded
from workbench.outcomes.number.intervals import intervals
from workbench.outcomes.number.scores import Errors, NumberPrediction, NumberScores

FRAME = measurements()
NUMERIC = FRAME[["dose", "age", "outcome"]]
PLAIN = "linear:penalty=0"
THEIRS = {"r2": r2_score, "rmse": root_mean_squared_error, "mae": mean_absolute_error}


@pytest.fixture(scope="module")
def result():
    return classify(table(FRAME), [PLAIN, "knn"])


def on_test_file(train, test, models, tmp_path, **choices):
    validation = Validation(Method.TEST_FILE, test=str(saved(test, tmp_path / "test.csv")))
    return classify(table(train, **choices), models, validation=validation)


@given(st.integers(0, 1000), st.integers(3, 30), st.sampled_from(list(THEIRS)))
def test_a_score_is_scikit_learns_and_its_parts_are_its_slopes(seed, rows, name):
    rng = np.random.default_rng(seed)
    truth, predicted = rng.normal(100, 10, (2, rows))
    weights = rng.uniform(0.5, 3, rows)
    found = Errors(truth, predicted, weights).influence(name)
    assert found.value == pytest.approx(THEIRS[name](truth, predicted, sample_weight=weights))
    for row in range(3):
        nudged = weights * (1 + 1e-6 * (np.arange(rows) == row))
        slope = (THEIRS[name](truth, predicted, sample_weight=nudged) - found.value) / 1e-6
        assert found.parts[row] == pytest.approx(slope, rel=1e-3, abs=1e-5)


def test_equal_values_have_no_r2():
    assert np.isnan(Errors(np.full(7, 0.1), np.zeros(7), np.ones(7)).metric("r2"))


@given(st.lists(st.integers(0, 12), min_size=2, max_size=60))
def test_bands_keep_the_order_and_never_part_equal_values(values):
    y = np.array([*values, np.nan], float)
    bands = banded(Matrix(np.zeros((len(y), 0)), (), y, ()))
    assert bands.y[-1] == -1
    in_order = bands.y[:-1][np.argsort(values)]
    assert (np.diff(in_order) >= 0).all()
    assert (np.diff(in_order)[np.diff(np.sort(values)) == 0] == 0).all()
    assert set(in_order) == set(range(len(bands.classes)))
    assert len(bands.classes) >= min(len(set(values)), 2)


def test_cross_validation_gives_scikit_learns_predictions():
    result = classify(table(NUMERIC), PLAIN)
    tested = result.tested
    folds = [
        (Split(tested.rows[entries]).train(len(NUMERIC)), tested.rows[entries]) for entries in tested.folds
    ]
    expected = cross_val_predict(LinearRegression(), NUMERIC[["dose", "age"]], NUMERIC.outcome, cv=folds)
    np.testing.assert_allclose(result.models[0].scores.prediction.values, expected[tested.rows])
    for name, score in THEIRS.items():
        assert result.metrics(result.models[0])[name] == pytest.approx(score(NUMERIC.outcome, expected))
    assert -0.01 < result.metrics(result.baseline)["r2"] < 0


def test_tuning_goes_by_rmse_on_inner_folds():
    result = classify(table(NUMERIC), "knn:tune=grid(k=[1,9,60])", validation=Validation(folds=2))
    X, y = NUMERIC[["dose", "age"]].to_numpy(), NUMERIC.outcome.to_numpy()
    tests = stratified_folds(banded(Matrix(X, (), y, ())).y, None, 5, np.random.default_rng(1))
    folds = [(Split(test).train(len(y)), test) for test in tests]
    expected = [
        root_mean_squared_error(
            y, cross_val_predict(make_pipeline(StandardScaler(), KNeighborsRegressor(k)), X, y, cv=folds)
        )
        for k in (1, 9, 60)
    ]
    np.testing.assert_allclose(result.models[0].search.scores, expected)
    assert result.models[0].search.best == 1


def test_a_patients_visits_stay_in_one_fold():
    rng = np.random.default_rng(0)
    noise = NUMERIC.assign(outcome=rng.normal(size=len(NUMERIC)).round(2), chart=rng.permutation(9000)[:120])
    visits = noise.loc[noise.index.repeat(3)].reset_index(drop=True)
    visits[["dose", "outcome"]] += rng.normal(0, 0.01, (len(visits), 2))
    result = classify(table(visits), "knn:k=1")
    assert result.metrics(result.models[0])["r2"] < 0


def test_selecting_inputs_among_noise_does_not_flatter():
    rng = np.random.default_rng(0)
    frame = NUMERIC[:60].assign(**{f"x{n}": rng.normal(size=60) for n in range(90)})
    result = classify(table(frame.assign(outcome=rng.normal(size=60))), PLAIN, steps=["select:k=5"])
    assert result.metrics(result.models[0])["r2"] < 0.05


def test_on_a_test_file_the_paired_test_is_the_t_test_of_the_errors(tmp_path):
    result = on_test_file(FRAME, measurements(300, seed=1), [PLAIN, "knn"], tmp_path)
    first, second = (np.abs(model.scores.errors().errors) for model in result.models)
    (pair,) = between_models(result, "mae").pairs
    assert pair.p == pytest.approx(stats.ttest_rel(first, second).pvalue)


def test_importance_is_scikit_learns(tmp_path):
    test = measurements(1500, seed=1)[list(NUMERIC)]
    result = on_test_file(NUMERIC, test, PLAIN, tmp_path)
    result = replace(result.analysis, importance=True).run(Registry.discover(), result.data)
    fitted = LinearRegression().fit(NUMERIC[["dose", "age"]], NUMERIC.outcome)
    expected = permutation_importance(
        fitted, test[["dose", "age"]], test.outcome, n_repeats=30, random_state=0
    )
    found = importance_table(result, result.models[0]).frame.set_index("Attribute")["Drop in R²"]
    np.testing.assert_allclose(found[["dose", "age"]], expected.importances_mean, atol=0.05)


def test_subgroups_and_limits_of_agreement(result):
    scores = result.models[0].scores
    errors = scores.prediction.values - scores.tested.truth
    found = subgroup_table(result, scores, "ward").frame.set_index("ward")
    assert found.MAE["east"] == pytest.approx(np.abs(errors)[FRAME.ward[scores.tested.rows] == "east"].mean())
    limits = bland_altman_table(scores).frame.iloc[0]
    assert limits["Upper limit"] == pytest.approx(errors.mean() + 1.96 * errors.std(ddof=1))


@pytest.mark.parametrize("method", [Method.K_FOLD, Method.TRAINING, Method.SPLIT])
def test_a_prediction_interval_holds_new_patients_even_if_the_model_memorises(method, tmp_path):
    result = classify(table(measurements(1000)), "knn:k=1", validation=Validation(method))
    new = measurements(2000, seed=1)
    predicted = Predictor.of(result, result.models[0]).predict_file(saved(new, tmp_path / "new.csv"))
    _, low, high = predicted.scores.prediction
    assert 0.92 < np.mean((low <= new.outcome) & (new.outcome <= high)) < 0.98


@pytest.mark.parametrize("gaps", [0, 3])
def test_a_file_with_gaps_is_warned_about_its_intervals(gaps, tmp_path):
    result = classify(table(NUMERIC), "linear")
    new = NUMERIC.head(10).copy()
    new.loc[new.index < gaps, "dose"] = np.nan
    predicted = Predictor.of(result, result.models[0]).predict_file(saved(new, tmp_path / "new.csv"))
    cautions = [notice.partition(".")[0] for notice in predicted.notices if "does not widen" in notice]
    assert cautions == (["Some inputs are unknown in 3 rows"] if gaps else [])


@pytest.mark.parametrize(
    "study", [Study(100), Study(40, visits=3), Study(80, signal=0, learner=three_nearest)]
)
def test_intervals_cover_and_equal_models_seldom_differ(study):
    found = shares(study, 150)
    assert min(share for name, share in found.items() if "covered" in name) >= 0.9
    assert max(share for name, share in found.items() if "alarms" in name) < 0.07


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["-m", "logistic"], "'logistic' predicts classes, and the target holds a number"),
        (["-m", "linear", "--step", "smote"], "needs classes"),
        (["-m", "knn:rule=balanced"], "Only a classifier"),
        (["-m", "knn", "--tune", "--tune-by", "auc"], "'tune_by' cannot be 'auc'"),
        (["-m", "knn", "--metric", "auc"], "no metric 'auc' for a number"),
        (["-m", "knn", "--threshold", "0.2"], "positive class"),
    ],
)
def test_what_needs_classes_says_so(words, reason, capsys, tmp_path):
    path = saved(FRAME, tmp_path / "a.csv")
    assert reason in refusal(capsys, "classify", path, "--target", "outcome", *words)


def test_a_model_of_a_number_is_refused_for_classes():
    with pytest.raises(Refusal, match="'linear' predicts a number, and the target holds classes"):
        classify(table(FRAME.assign(outcome=FRAME.smoker).drop(columns="smoker")), "linear")


def test_the_commands_give_the_documented_keys(capsys, tmp_path):
    frame = FRAME.copy()
    frame.loc[:4, "outcome"] = np.nan
    path, model = saved(frame, tmp_path / "a.csv"), tmp_path / "a.wbmodel"
    found = answer(capsys, "classify", path, "--target", "outcome", "-m", "linear", "--save-model", model)
    assert found["outcome"] == "number"
    assert "5 rows with no value for 'outcome' took no part." in found["notices"]
    for metric in found["results"][0]["metrics"].values():
        assert metric["low"] < metric["value"] < metric["high"]
    assert list(found["results"][0]["metrics"]) == ["r2", "rmse", "mae"]

    new = measurements(30, seed=1)
    predicted = answer(capsys, "predict", model, saved(new, tmp_path / "new.csv"))
    assert predicted["metrics"]["mae"]["value"] == pytest.approx(
        mean_absolute_error(new.outcome, predicted["predictions"])
    )
    blind = answer(capsys, "predict", model, saved(new.drop(columns="outcome"), tmp_path / "new.csv"))
    assert (blind["predictions"], blind["metrics"]) == (predicted["predictions"], None)


def test_the_report_speaks_of_a_number_and_never_of_classes(result, tmp_path):
    write_report(result, tmp_path / "a.html", subgroups=["smoker"], show=["importance"])
    text = (tmp_path / "a.html").read_text("utf-8")
    for words in ("Regression of", "outcome, mean (SD)", "Bland-Altman", "Subgroups by smoker", "drop in R²"):
        assert words in text
    for words in ("AUC", "classifier", "positive class", "commonest class"):
        assert words not in text


def in_other_units(factor, frame=FRAME):
    return table(frame.assign(outcome=frame.outcome * factor))


@pytest.mark.parametrize("factor", [1e-15, 1e15])
@pytest.mark.parametrize("metric", THEIRS)
def test_the_paired_test_is_the_same_in_any_units(result, factor, metric):
    (expected,) = between_models(result, metric).pairs
    (found,) = between_models(classify(in_other_units(factor), [PLAIN, "knn"]), metric).pairs
    assert found.p == pytest.approx(expected.p)


def test_a_table_in_large_units_makes_no_ties_in_another(capsys, tmp_path):
    def compared(factors):
        paths = []
        for seed, factor in enumerate(factors):
            frame = in_other_units(factor, measurements(60, seed)).frame
            paths.append(saved(frame, tmp_path / f"{seed}.csv"))
        return answer(
            capsys, "compare", *paths, "--target", "outcome", "-m", PLAIN, "-m", "mean", "--metric", "mae"
        )

    assert compared([1e-13, 1, 1e13])["friedman"] == compared([1, 1, 1])["friedman"]


def test_the_best_score_alone_wins_in_small_units():
    result = compare([in_other_units(1e-13)], [PLAIN, "mean"])
    wins = score_table(result, result.criterion({"metric": "mae"})).frame.iloc[-1]
    assert wins.tolist() == ["Wins", 1, 0]


@pytest.mark.parametrize("factor", [1e-15, 1e-5, 1, 1e15])
def test_scores_in_any_units_are_shown_briefly_and_to_three_digits(factor):
    result = classify(in_other_units(factor), "knn:tune=grid(k=[3,9])", validation=Validation(folds=3))
    model = result.models[0]
    cells = [
        (summary_table(result), 0, 2),
        (interval_table(result, model), 1, 1),
        (grid_table(result, model), 0, 1),
        (choices_table(result, model), 0, 2),
    ]
    for shown, row, column in cells:
        value = shown.frame.iloc[row, column]
        text = shown.text(value, column)
        assert float(text) == pytest.approx(value, rel=1e-3, abs=0)
        assert len(text) <= 10
    with_interval = summary_table(result, intervals=True).frame.loc[0, "RMSE"]
    ends = re.fullmatch(r".* \((.*) to (.*)\)", with_interval).groups()
    assert list(map(float, ends)) == pytest.approx(result.intervals(model)["rmse"], rel=1e-2, abs=0)


@pytest.mark.parametrize(
    ("method", "is_stratified"), [(Method.K_FOLD, True), (Method.SPLIT, True), (Method.LEAVE_ONE_OUT, False)]
)
def test_the_methods_name_the_bands_only_where_they_were_used(method, is_stratified):
    result = classify(table(FRAME[:30]), PLAIN, validation=Validation(method))
    text = " ".join(design_sentences(result.outcome, [result.data], result.validation, [result.tested]))
    assert ("bands of the outcome" in text) == is_stratified
    assert text.count("stratified") == is_stratified


def test_one_outlier_widens_the_interval_upwards_and_not_below_the_other_rows():
    truth = np.random.default_rng(0).normal(7, 0.5, 120)
    truth[0] = 17
    predicted = np.full(120, 7.0)
    tested = TestedRows.all_of(Matrix(np.zeros((120, 0)), (), truth, ()))
    found = intervals(NumberScores(tested, NumberPrediction(predicted, predicted, predicted)))
    assert found["rmse"].low > max(found["mae"].low, 0.8 * root_mean_squared_error(truth[1:], predicted[1:]))
    assert found["rmse"].high > 2


def test_bands_of_large_close_values_have_different_labels():
    y = 1_000_000 + np.arange(50) / 10
    assert len(set(banded(Matrix(np.zeros((50, 0)), (), y, ())).classes)) == 5
