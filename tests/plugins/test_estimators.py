import math
from statistics import NormalDist, fmean, pvariance

import numpy as np
import pytest
from imblearn.over_sampling import SMOTENC
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.utils.estimator_checks import check_estimator

from tables import patients, table
from workbench.api import classify, open_table
from workbench.data.matrix import to_matrix
from workbench_plugins.estimators.discretizer import Discretizer
from workbench_plugins.estimators.discriminant import LinearDiscriminant
from workbench_plugins.estimators.entropy import InformationGain
from workbench_plugins.estimators.naive_bayes import NaiveBayes
from workbench_plugins.estimators.smote import MixedSmote
from workbench_plugins.estimators.top_columns import TopColumns

# What Weka 3.9.7 prints: InfoGainAttributeEval, and the supervised Discretize filter.
WEKA = {
    "papers/diabetes.arff": {
        "preg": (0.0392, [6.5]),
        "plas": (0.1901, [99.5, 127.5, 154.5]),
        "pres": (0.014, []),
        "skin": (0.0443, []),
        "insu": (0.0595, [14.5, 121]),
        "mass": (0.0749, [27.85]),
        "pedi": (0.0208, [0.5275]),
        "age": (0.0725, [28.5]),
    },
    "corpus/glass.arff": {
        "RI": (0.3323, [1.517335, 1.517985]),
        "Na": (0.3346, [14.065]),
        "Mg": (0.5628, [2.695]),
        "Al": (0.5662, [1.39, 1.775]),
        "Si": (0, []),
        "K": (0.543, [0.055, 0.615, 0.745]),
        "Ca": (0.472, [7.02, 8.315, 10.075]),
        "Ba": (0.4124, [0.335]),
        "Fe": (0.0991, []),
    },
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "estimator",
    [
        NaiveBayes(),
        LinearDiscriminant(),
        Discretizer(),
        Discretizer("mdl"),
        InformationGain(),
        TopColumns(InformationGain(), 2),
    ],
    ids=repr,
)
def test_scikit_learn_conventions(estimator):
    check_estimator(estimator)


def literal_naive_bayes(X, y, sizes, row):
    joint = []
    for label in sorted(set(y)):
        chance = fmean(y == label)
        for column, size, value in zip(X.T, sizes, row, strict=True):
            own = [cell for cell in column[y == label] if not math.isnan(cell)]
            if math.isnan(value):
                continue
            if size:
                chance *= (own.count(value) + 1) / (len(own) + size)
            else:
                spacing = fmean(np.diff(np.unique(column[~np.isnan(column)])))
                chance *= NormalDist(fmean(own), math.sqrt(pvariance(own) + spacing**2 / 12)).pdf(value)
        joint.append(chance)
    return np.array(joint) / sum(joint)


def test_naive_bayes_equals_its_definition():
    matrix, sizes = to_matrix(table(patients())), (0, 0, 3, 2)
    X = np.where(np.random.default_rng(0).random(matrix.X.shape) < 0.2, np.nan, matrix.X)
    expected = [literal_naive_bayes(X[:45], matrix.y[:45], sizes, row) for row in X[45:]]
    np.testing.assert_allclose(
        NaiveBayes(1, sizes).fit(X[:45], matrix.y[:45]).predict_proba(X[45:]), expected
    )


@pytest.mark.parametrize("name", WEKA)
def test_mdl_cuts_and_information_gain_equal_weka(shared, name):
    matrix = to_matrix(open_table(shared / "data" / name))
    gains, cuts = zip(*(WEKA[name][feature.name] for feature in matrix.features), strict=True)
    found = Discretizer("mdl").fit(matrix.X, matrix.y).cuts_
    assert tuple(own.round(6).tolist() for own in found.values()) == cuts
    np.testing.assert_allclose(
        InformationGain().fit(matrix.X, matrix.y).feature_importances_, gains, atol=6e-5
    )


@pytest.mark.parametrize(
    ("classes", "columns", "shrinkage"), [(2, 4, 0), (3, 4, 0), (3, 4, 0.3), (2, 90, 0.3)]
)
def test_discriminant_equals_scikit_learn(classes, columns, shrinkage):
    y = np.arange(61) % 5 % classes
    X = np.random.default_rng(0).normal(5 + y[:, None] / 2, 1, (61, columns))
    ours = LinearDiscriminant(shrinkage).fit(X, y)
    theirs = LinearDiscriminantAnalysis("lsqr", shrinkage).fit(X, y)
    # Its covariance is divided by the rows, and ours by the degrees of freedom.
    odds, prior = (np.log(p[..., 1:] / p[..., :1]) for p in (theirs.predict_proba(X), theirs.priors_))
    found = np.log(ours.predict_proba(X))
    np.testing.assert_allclose(
        found[:, 1:] - found[:, :1], (odds - prior) * (61 - classes) / 61 + prior, rtol=1e-3
    )


def test_unsupervised_ranges():
    X, y = np.array([[0.0], [1], [2], [3], [4], [12], [np.nan]]), np.zeros(7, int)
    np.testing.assert_array_equal(Discretizer("width", 3).fit_transform(X, y).T, [[0, 0, 0, 0, 0, 2, np.nan]])
    np.testing.assert_array_equal(Discretizer(bins=3).fit_transform(X, y).T, [[0, 0, 1, 1, 2, 2, np.nan]])


def test_smote_evens_the_classes_with_plausible_rows():
    matrix = to_matrix(table(patients()))
    X, y = MixedSmote(5, (0, 0, 3, 2), 0).fit_resample(matrix.X, matrix.y)
    rare, new = matrix.X[matrix.y == 0], X[60:]
    assert np.bincount(y).tolist() == [40, 40] and np.array_equal(X[:60], matrix.X)
    assert (new >= rare.min(axis=0) - 1e-9).all() and (new <= rare.max(axis=0) + 1e-9).all()
    assert (new[:, 2:] % 1 == 0).all()


def test_smote_on_mixed_columns_equals_the_plain_library():
    matrix = to_matrix(table(patients()))
    X = matrix.X / [*matrix.X[:, :2].std(axis=0), 1, 1]
    ours = MixedSmote(5, (0, 0, 3, 2), 0).fit_resample(X, matrix.y)[0]
    np.testing.assert_allclose(ours, SMOTENC([2, 3], random_state=0).fit_resample(X, matrix.y)[0])


@pytest.mark.parametrize("seed", range(5))
def test_a_columns_information_gain_does_not_depend_on_the_others(seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=80)
    X = (rng.normal(size=(80, 12)) + y[:, None] * rng.random(12) * 2).round(seed % 3)
    X[:, 0], X[:, 1], X[:, 2] = (y + (rng.random(80) < 0.3)) % 3, 7, np.nan
    X[rng.random(X.shape) < 0.1] = np.nan
    counts = [3] + [0] * 11
    together = InformationGain(counts).fit(X, y).feature_importances_
    alone = [InformationGain([counts[at]]).fit(X[:, [at]], y).feature_importances_[0] for at in range(12)]
    np.testing.assert_allclose(together, alone, atol=1e-13)
    assert together[0] > 0.2 and together[1] == together[2] == 0


def test_coefficients_give_the_risks_from_the_data_in_its_own_units():
    frame = patients()[["marker", "age", "outcome"]]
    (result,) = classify(table(frame), "logistic").models
    intercept, *weights = result.views[0].columns["Towards well"]
    X = frame[["marker", "age"]].to_numpy()
    np.testing.assert_allclose(
        1 / (1 + np.exp(-intercept - X @ weights)), result.model.predict(X).probabilities[:, 1]
    )
