"""What every model of a number must do."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score
from sklearn.utils.estimator_checks import check_estimator

from tables import measurements, saved, table
from workbench.api import Method, Registry, Validation, classify, load_model, open_table, save_model
from workbench.data.matrix import to_matrix
from workbench.engine import StopFlag
from workbench.errors import Stopped
from workbench.evaluation.preparation import Preparer
from workbench.notation.parameters import Choice, Flag, write_spec
from workbench.outcomes.kinds import cohort_of
from workbench.registry import Regressor
from workbench_plugins.estimators.linear import LinearRegression
from workbench_plugins.estimators.mlp import NumberPerceptron
from workbench_plugins.estimators.regression import Mean
from workbench_plugins.estimators.support_vectors import SupportVectorRegression
from workbench_plugins.estimators.trees.boosting import NumberBoosting
from workbench_plugins.estimators.trees.number_forest import NumberForest

REGISTRY = Registry.discover()
REGRESSORS = REGISTRY.all(Regressor)
LEARNERS = [plugin.id for plugin in REGRESSORS if not plugin.baseline]
THREE_FOLDS = Validation(folds=3)
ON_TRAINING = Validation(Method.TRAINING)

FRAME = measurements(45)
GAPS = np.random.default_rng(0).random(FRAME.shape) < [0.2, 0.2, 0.2, 0.2, 0.05]
WIDE = (
    pd.DataFrame(np.random.default_rng(0).normal(size=(12, 41)))
    .add_prefix("x")
    .rename(columns={"x40": "outcome"})
)
NUMERIC = FRAME[["dose", "age", "outcome"]]


def of_number(frame, *edits):
    return table(
        frame, edits=["retype:column=outcome,kind=numeric", "role:column=outcome,role=target", *edits]
    )


TABLES = {
    "gaps": of_number(FRAME.mask(GAPS)),
    "all nominal": of_number(FRAME[["ward", "smoker", "outcome"]]),
    "empty columns": of_number(FRAME.assign(empty=np.nan, once=FRAME.age[:1], seldom=FRAME.ward[:1])),
    "a number that is seldom known": of_number(NUMERIC.assign(twice=FRAME.age[:2])),
    "constant columns": of_number(FRAME[["outcome"]].assign(dose=0.1, site="east")),
    "equal columns": of_number(FRAME.assign(again=FRAME.dose)),
    "one other value": of_number(FRAME.assign(outcome=[2.5] + [1.5] * 44)),
    "an outlier": of_number(FRAME.assign(outcome=[1e12, *FRAME.outcome[1:]])),
    "weights": of_number(FRAME.assign(w=np.arange(45) % 4 / 2), "role:column=w,role=weight"),
    "two groups": of_number(FRAME.assign(site=np.arange(45) % 2), "role:column=site,role=group"),
    "more columns than rows": of_number(WIDE),
    "three rows": of_number(NUMERIC[:3]),
}


def variants(plugin):
    """Return the SPECs of the defaults, and of each other choice. Ensembles are kept small."""
    small = {parameter.name: 5 for parameter in plugin.parameters if parameter.name == "trees"}
    changes = [{}]
    for parameter in plugin.parameters:
        if isinstance(parameter, Choice):
            changes += [{parameter.name: other} for other in parameter.choices if other != parameter.default]
        elif isinstance(parameter, Flag):
            changes.append({parameter.name: not parameter.default})
    return [str(write_spec(plugin.id, plugin.parameters, small | change)) for change in changes]


SPECS = [*(spec for plugin in REGRESSORS for spec in variants(plugin)), "linear:penalty=0", "svm:epsilon=10"]


def predictions(data, specs=LEARNERS, **options):
    result = classify(data, specs, validation=THREE_FOLDS, registry=REGISTRY, **options)
    return np.array([model.scores.prediction.values for model in result.models])


@pytest.mark.filterwarnings("error::RuntimeWarning:workbench_plugins", "ignore::UserWarning")
@pytest.mark.parametrize("data", TABLES.values(), ids=TABLES)
def test_every_regressor_takes_the_table(data):
    result = classify(data, SPECS, validation=THREE_FOLDS, registry=REGISTRY)
    assert {model.name: model.error for model in result.models if model.error} == {}
    assert not [notice for notice in result.notices if "could not describe" in notice]
    X = to_matrix(data, cohort_of(data).inputs).X
    for model in result.models:
        json.dumps(model.details)
        assert np.isfinite(model.scores.prediction.values).all(), model.name
        assert np.isfinite(model.model.predict(X).values).all(), model.name


def test_declared_defaults_and_grids_are_valid_settings():
    for plugin in REGRESSORS:
        for parameter in plugin.parameters:
            for value in (parameter.default, *parameter.grid):
                assert parameter.parse(parameter.write(value)) == value


def test_every_regressor_can_be_tuned():
    specs = [
        f"{variants(plugin)[0]},tune=grid".replace(f"{plugin.id},", f"{plugin.id}:") for plugin in REGRESSORS
    ]
    result = classify(of_number(FRAME), specs, validation=ON_TRAINING, registry=REGISTRY)
    assert [model.configured.plugin.id for model in result.models if not model.search] == ["mean"]


@pytest.mark.parametrize(("factor", "shift"), [(1e60, 0), (1e-60, 0), (1.8, 32)])
def test_the_units_of_the_outcome_have_no_bearing(factor, shift):
    frame = measurements()
    converted = predictions(of_number(frame.assign(outcome=frame.outcome * factor + shift)))
    np.testing.assert_allclose((converted - shift) / factor, predictions(of_number(frame)), rtol=1e-7)


def test_results_follow_the_seed_and_not_the_threads():
    data = of_number(measurements())
    first = predictions(data, workers=1)
    assert (first == predictions(data, workers=3)).all()
    assert (first != predictions(data, seed=2)).any(axis=1).all()


def test_a_row_without_weight_has_no_bearing():
    X = np.random.default_rng(0).normal(size=(60, 2))
    y = X[:, 0] + X[:, 1] ** 2
    weights = np.arange(60) % 3
    spoiled = np.where(weights == 0, 1000, y)
    for estimator in ESTIMATORS[:-1]:
        expected = estimator.fit(X, y, weights).predict(X)
        np.testing.assert_allclose(
            estimator.fit(X, spoiled, weights).predict(X), expected, err_msg=str(estimator)
        )


def test_a_saved_regressor_predicts_as_it_did(tmp_path):
    frame = measurements().mask(np.random.default_rng(0).random((120, 5)) < [0.1, 0.1, 0.1, 0.1, 0])
    data = open_table(saved(frame, tmp_path / "known.csv"), target="outcome")
    X = to_matrix(data).X
    result = classify(data, SPECS, validation=ON_TRAINING, registry=REGISTRY)
    for model in result.models:
        save_model(result, model, tmp_path / "a.wbmodel")
        predictor, _ = load_model(tmp_path / "a.wbmodel", REGISTRY)
        np.testing.assert_array_equal(predictor.model.predict(X), model.model.predict(X), err_msg=model.name)


def held_out_r2(cohort, spec):
    """Return R² on rows 0, 3, 6…, after training on the rest."""
    is_tested = np.arange(len(cohort.matrix)) % 3 == 0
    train = cohort.matrix.take(np.flatnonzero(~is_tested))
    X = cohort.matrix.X[is_tested]
    fitted, _ = cohort.outcome.fit(Preparer(train, X, 1, StopFlag()), REGISTRY.configure("regressor", spec))
    return r2_score(cohort.matrix.y[is_tested], fitted.predict(X).values)


def test_the_defaults_match_scikit_learn_on_public_tables(shared):
    with (shared / "data/numeric/MANIFEST.csv").open(encoding="utf-8") as stream:
        entries = list(csv.DictReader(stream))
    assert entries
    for entry in entries:
        cohort = cohort_of(open_table(shared / "data/numeric" / entry["file"], target=entry["target"]))
        scores = {spec: held_out_r2(cohort, spec) for spec in LEARNERS}
        ridge = float(entry["ridge_r2"])
        forest = float(entry["forest_r2"])
        assert scores["linear"] >= ridge - 0.03, entry["file"]
        assert scores["random-forest"] >= forest - 0.03, entry["file"]
        assert min(scores.values()) >= min(ridge, forest) - 0.15, entry["file"]


ESTIMATORS = [
    Mean(),
    LinearRegression(),
    LinearRegression("lasso", random_state=0),
    LinearRegression(penalty=0.01),
    NumberForest(10, random_state=0),
    NumberForest(10, "random", bootstrap=False, random_state=0),
    NumberBoosting(30, leaf=2, random_state=0),
    SupportVectorRegression(),
    NumberPerceptron(epochs=100, l2=1),
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_scikit_learns_checks(estimator):
    # In these, a row of weight 2 is not quite two rows: it is left out, or counted in a leaf, as one. LIBSVM ends
    # its search too soon for the two to agree, and scikit-learn's own SVR fails the check too.
    chooses_penalty = isinstance(estimator, LinearRegression) and estimator.penalty is None
    excused = {}
    if chooses_penalty or isinstance(estimator, NumberBoosting | SupportVectorRegression):
        excused["check_sample_weight_equivalence_on_dense_data"] = "A weight is not a number of copies."
    check_estimator(estimator, expected_failed_checks=excused)


@pytest.mark.parametrize(
    "estimator", [NumberForest(), NumberPerceptron(), LinearRegression("lasso")], ids=repr
)
def test_stop_is_noticed(estimator):
    X = np.random.default_rng(0).normal(size=(200, 3))
    stop = StopFlag()
    stop.set()
    with pytest.raises(Stopped):
        estimator.fit(X, X[:, 0], stop=stop)
