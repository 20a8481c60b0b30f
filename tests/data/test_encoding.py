import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from workbench.data.encoding import MOST_INDICATORS, Encoder
from workbench.data.matrix import Feature

RNG = np.random.default_rng(0)
NUMBERS = np.where(RNG.random((60, 3)) < 0.2, np.nan, RNG.normal(50, [9, 0.1, 0], (60, 3)))
CODES = RNG.integers([2, 4], size=(60, 2)).astype(float)
NUMERIC, NOMINAL = [Feature(name) for name in "abc"], [Feature("d", tuple("ny")), Feature("e", tuple("pqrs"))]


@pytest.mark.parametrize(
    ("X", "ours", "theirs"),
    [
        (NUMBERS, Encoder(NUMERIC, fill="mean"), SimpleImputer()),
        (NUMBERS, Encoder(NUMERIC, fill="median"), SimpleImputer(strategy="median")),
        (NUMBERS, Encoder(NUMERIC, scaling="standard"), StandardScaler()),
        (NUMBERS, Encoder(NUMERIC, scaling="range"), MinMaxScaler()),
        (CODES, Encoder(NOMINAL, one_hot=True), OneHotEncoder(drop="if_binary", sparse_output=False)),
        (CODES + 0 * NUMBERS[:, :2], Encoder(NOMINAL, fill="mean"), SimpleImputer(strategy="most_frequent")),
    ],
)
def test_equals_scikit_learn_on_training_and_new_rows(X, ours, theirs):
    before = X.copy()
    np.testing.assert_allclose(ours.fit_transform(X[:40]), theirs.fit_transform(X[:40]), atol=1e-9)
    np.testing.assert_allclose(ours.transform(X[40:]), theirs.transform(X[40:]), atol=1e-9)
    np.testing.assert_array_equal(X, before)


def test_gap_becomes_the_label_shares_and_an_unseen_label_no_indicator():
    encoder = Encoder(NOMINAL[1:], one_hot=True, fill="mean").fit(np.array([[0.0], [0], [1], [2]]))
    assert encoder.transform(np.array([[np.nan], [3]])).tolist() == [[0.5, 0.25, 0.25], [0, 0, 0]]
    assert [feature.name for feature in encoder.outputs()] == ["e = p", "e = q", "e = r"]


def test_outputs_lead_back_to_the_units_of_the_data():
    first = Encoder(NUMERIC, scaling="range").fit(NUMBERS)
    second = Encoder(first.outputs(), scaling="standard")
    Z = second.fit_transform(first.transform(NUMBERS))
    centres, scales = np.array([(feature.centre, feature.scale) for feature in second.outputs()]).T
    np.testing.assert_allclose(Z * scales + centres, NUMBERS)


def test_only_the_commonest_of_many_labels_get_indicators():
    X = np.append(np.arange(500.0), 499)[:, None]
    encoder = Encoder([Feature("code", tuple(map(str, range(500))))], one_hot=True).fit(X)
    assert (len(encoder.outputs()), encoder.outputs()[-1].name) == (MOST_INDICATORS, "code = 499")
