"""Linear regression and its views, against scikit-learn and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import Lasso, Ridge, RidgeCV

from tables import measurements, table
from workbench.api import Method, Validation, classify
from workbench.data.matrix import to_matrix
from workbench_plugins.coefficients import contributions
from workbench_plugins.estimators.linear import RIDGE_PENALTIES, LinearRegression

FORMULA = "outcome ~ dose + age + ward + smoker"
TERMS = {
    "dose": "dose",
    "age": "age",
    "ward = north": "ward[T.north]",
    "ward = west": "ward[T.west]",
    "smoker = yes": "smoker[T.yes]",
}
FRAME = measurements(160)
GROUPED = "role:column=patient,role=group"


def simulated(rows, columns):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    return X, 50 + 3 * X[:, 0] - 2 * X[:, 1] + rng.normal(0, 2, rows), rng.uniform(0.2, 3, rows)


def fitted(frame, spec="linear", edits=()):
    data = table(frame, edits=["role:column=outcome,role=target", *edits])
    return data, classify(data, spec, validation=Validation(Method.TRAINING)).models[0]


@pytest.mark.parametrize("shape", [(80, 6), (20, 50)])
def test_a_set_penalty_gives_scikit_learns_coefficients(shape):
    X, y, weights = simulated(*shape)
    spread = np.sqrt(np.cov(y, aweights=weights, ddof=0))
    for method, theirs in ("ridge", Ridge(0.1 * weights.sum())), ("lasso", Lasso(0.1 * spread, tol=1e-10)):
        ours = LinearRegression(method, 0.1).fit(X, y, weights)
        theirs.fit(X, y, weights)
        np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=5e-3 if method == "lasso" else 1e-7)
        assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=5e-3)


@pytest.mark.parametrize("shape", [(80, 20), (20, 50)])
def test_the_ridge_penalty_is_the_one_that_leaving_out_rows_chooses(shape):
    X, y, weights = simulated(*shape)
    theirs = RidgeCV(RIDGE_PENALTIES * weights.sum()).fit(X, y, weights)
    assert LinearRegression().fit(X, y, weights).penalty_ == pytest.approx(theirs.alpha_ / weights.sum())


def test_the_lasso_drops_noise():
    X, y, _ = simulated(100, 40)
    kept = np.flatnonzero(LinearRegression("lasso", random_state=0).fit(X, y).coef_)
    assert {0, 1} <= set(kept) and len(kept) < 20


def test_copies_of_a_patient_do_not_weaken_the_penalty():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 40)).repeat(3, axis=0)
    y = rng.normal(size=30).repeat(3)
    assert LinearRegression().fit(X, y).penalty_ < 1e-3
    assert LinearRegression(random_state=0).fit(X, y, groups=np.arange(90) // 3).penalty_ > 0.1


@pytest.mark.parametrize("spec", ["linear:penalty=0", "linear:penalty=0,method=lasso"])
def test_without_a_penalty_the_coefficients_are_those_of_least_squares(spec):
    columns = fitted(FRAME, spec)[1].views[0].columns
    theirs = smf.ols(FORMULA, FRAME).fit().params
    assert columns["Input"] == ["(intercept)", *TERMS]
    assert columns["Against"][3:5] == ["ward = east"] * 2
    np.testing.assert_allclose(columns["Coefficient"], theirs[["Intercept", *TERMS.values()]], atol=1e-7)


@pytest.mark.parametrize("is_grouped", [False, True])
def test_intervals_are_those_of_statsmodels(is_grouped):
    frame = FRAME.assign(dose=FRAME.dose.mask(FRAME.index < 7))
    complete = frame.dropna()
    if is_grouped:
        view = fitted(frame.assign(patient=frame.index // 4), edits=[GROUPED])[1].views[1]
        theirs = smf.ols(FORMULA, complete).fit("qr", "cluster", {"groups": complete.index // 4}, use_t=True)
    else:
        view = fitted(frame)[1].views[1]
        theirs = smf.ols(FORMULA, complete).fit()
    expected = pd.concat([theirs.params, theirs.conf_int(), theirs.pvalues], axis=1).loc[list(TERMS.values())]
    ours = pd.DataFrame(view.columns)
    assert ours.Input.tolist() == list(TERMS)
    np.testing.assert_allclose(ours[["Coefficient", "95% low", "95% high", "p"]], expected, rtol=1e-7)
    assert "leaves out 7 rows" in view.note


PATIENTS = FRAME.index // 4


@pytest.mark.parametrize(
    ("frame", "edits", "reason"),
    [
        (FRAME.assign(w=FRAME.index % 3 + 1), ["role:column=w,role=weight"], "have weights"),
        (FRAME[:11], [], "11 rows: too few for 6 weights"),
        (FRAME.assign(months=FRAME.age * 12), [], "follows from other"),
        (FRAME.assign(outcome=FRAME.dose * 1.37 + FRAME.age), [], "give the outcome exactly"),
        (FRAME.assign(patient=FRAME.index // 8), [GROUPED], "needs 30 groups"),
        (
            FRAME.assign(patient=PATIENTS, smoker=np.where(PATIENTS < 2, "no", "yes")),
            [GROUPED],
            "'smoker = no' occurs",
        ),
        (
            FRAME.assign(patient=PATIENTS, smoker=np.where(PATIENTS < 2, "yes", "no")),
            [GROUPED],
            "in 2 groups",
        ),
    ],
)
def test_intervals_that_would_be_wrong_are_withheld(frame, edits, reason):
    assert reason in fitted(frame, edits=edits)[1].views[1].text


def test_a_patients_contributions_add_up_to_the_prediction():
    data, result = fitted(FRAME, "linear:penalty=0")
    model = result.model
    X = to_matrix(data).X[:1]
    X[0, 1] = np.nan
    columns = contributions(model.estimator, model.context, model.prepare(X)[0]).columns
    adds = dict(zip(columns["Input"], columns["Adds"], strict=True))
    slope = smf.ols(FORMULA, FRAME).fit().params["dose"]
    assert sum(adds.values()) == pytest.approx(model.predict(X).values[0])
    assert adds.keys() == {"(average patient)", "dose", "age", "ward", "smoker"}
    assert adds["dose"] == pytest.approx(slope * (FRAME.dose[0] - FRAME.dose.mean()))
    assert adds["age"] == 0
