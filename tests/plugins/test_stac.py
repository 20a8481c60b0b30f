import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

import bit_matrices
from tables import patients, table
from workbench.api import Method, Refusal, Registry, Validation, classify, open_table
from workbench.engine import StopFlag
from workbench.errors import Stopped
from workbench_plugins.estimators.memories import Correlograph, Lernmatrix
from workbench_plugins.estimators.stac import Stac

REGISTRY = Registry.discover()
ESTIMATORS = [Stac, Lernmatrix, Correlograph]
X = np.array([[-0.1, 0], [-0.1, 0.1], [0, 0], [0.1, 0.1], [0.1, 0.3], [0.3, 0.2], [0.4, 0]])
Y = np.array(list("PPPPPQQ"))
QUERIES = np.array([[0.1, 0.1], [0.2, 0.3], [0.2, 0.1], [np.nan, 0.3], [0.9, 0.04], [0.26, -0.5]])


@pytest.mark.parametrize("estimator", [Stac(), Stac(margin=0), Lernmatrix(), Correlograph()], ids=repr)
def test_scikit_learn_checks(estimator):
    check_estimator(estimator, on_skip=None)


def test_the_worked_example():
    stac, tau9, lernmatrix, correlograph = models = [
        model.fit(X, Y) for model in (Stac(), Stac(margin=0), Lernmatrix(), Correlograph())
    ]
    assert ["".join(model.predict(QUERIES)) for model in models] == ["PQQPQQ", "PPPPQQ", "QQQQQQ", "PPPPQQ"]
    assert (stac.decimals_, stac.bits_, stac.radius_, tau9.radius_) == (1, 8, 2, 0)
    assert stac.patterns_.T.tolist() == [[0, 0, 1, 2, 2, 4, 5], [0, 1, 0, 1, 3, 2, 0]]
    support = np.array([[0.8, 0.4, 0.8, 0.4, 0, 0.4], [0, 0.5, 1, 0, 0.5, 1]])
    np.testing.assert_array_equal(stac.predict_proba(QUERIES).T, support / support.sum(axis=0))
    assert lernmatrix.class_scores(QUERIES).T.tolist() == [[1, -10, -4, -5, -15, -10], [4, 4, 6, 2, 8, 8]]
    assert correlograph.class_scores(QUERIES).T.tolist() == [[3, 5, 3, 5, 2, 2], [3, 5, 4, 4, 5, 4]]

    everything = map(Stac(margin=np.inf).fit(X, Y).explain, QUERIES)
    distances = ["".join(map(str, why.distances[why.patterns.argsort()])) for why in everything]
    assert distances == ["3220234", "6553125", "4331323", "5442036", "5644630", "4533521"]
    bits, _ = bit_matrices.johnson_moebius(X, QUERIES, (0, 0))
    assert "".join(map(str, bit_matrices.tau9(bits)[3])) == "0101011010010110"


def test_a_prediction_is_explained():
    model = Stac().fit(X, Y)
    why = model.explain(QUERIES[1])
    assert (why.patterns.tolist(), "".join(why.classes), why.distances.tolist()) == (
        [4, 5, 3],
        "PQP",
        [1, 2, 3],
    )
    np.testing.assert_allclose(why.shares, [[1, 0], [1 / 2, 1 / 2], [1 / 3, 2 / 3]])
    assert model.explain(QUERIES[:1]).shares[0].tolist() == [0, 0]
    with pytest.raises(ValueError, match="one row"):
        model.explain(QUERIES)


@st.composite
def problems(draw):
    """Training rows, classes, queries and the coding's settings. Few distinct values make for many ties."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, counts = (
        draw(st.integers(1, 30)),
        draw(st.lists(st.sampled_from([0, 0, 2, 4]), min_size=1, max_size=5)),
    )
    spread, unit = draw(st.sampled_from([0, 1, 3, 12])), draw(st.sampled_from([1, 0.5, 0.1, 0.01, 0.005]))
    gaps = draw(st.sampled_from([0, 0.2, 0.9]))

    def values(rows, beyond):
        numbers = rng.integers(-spread - beyond, spread + beyond + 1, (rows, len(counts))) * unit
        labels = rng.integers(np.maximum(counts, 1) + min(beyond, 1), size=numbers.shape)
        return np.where(rng.random(numbers.shape) < gaps, np.nan, np.where(counts, labels, numbers))

    coding = {"label_counts": counts, "decimals": draw(st.sampled_from(["auto", "auto", 0, 1]))}
    return values(rows, 0), rng.choice([0, 2, 2, 5], rows), values(8, 2), coding


@settings(max_examples=150)
@given(problems(), st.sampled_from(["sqrt", 3.5, 4]), st.sampled_from(["balanced", "majority"]))
def test_the_fast_forms_equal_the_bit_matrices(problem, margin, vote):
    train, y, queries, coding = problem
    patterns, asked = bit_matrices.johnson_moebius(train, queries, **coding)
    for rule in ({}, {"margin": 0}, {"margin": margin, "vote": vote}):
        model = Stac(**rule, **coding).fit(train, y)
        admitted, support = bit_matrices.stac(patterns, y, asked, **rule)
        assert model.predict(queries).tolist() == np.unique(y)[support.argmax(axis=1)].tolist()
        shares = support / support.sum(axis=1, keepdims=True)
        np.testing.assert_allclose(model.predict_proba(queries), shares.astype(float))
        assert sorted(model.explain(queries[0]).patterns) == np.flatnonzero(admitted[0]).tolist()
    for fast, literal in ((Lernmatrix, bit_matrices.lernmatrix), (Correlograph, bit_matrices.correlograph)):
        model, (scores, winners) = fast(**coding).fit(train, y), literal(patterns, y, asked)
        assert model.class_scores(queries).tolist() == scores.tolist()
        assert model.predict(queries).tolist() == np.unique(y)[winners].tolist()


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_memory_grows_neither_with_the_range_nor_with_pairs_of_rows(estimator):
    rows = np.random.default_rng(0).uniform(0, 1e12, (3000, 3))
    tracemalloc.start()
    estimator().fit(rows, np.arange(3000) % 2).predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * rows.nbytes


@pytest.mark.filterwarnings("error")
def test_huge_values_are_refused_in_training_and_clipped_in_queries():
    for rows in ([[0], [2.0**53]], [[-(2.0**52)], [2.0**52]], [[0.5], [1e308]]):
        with pytest.raises(Refusal, match="too large"):
            Stac().fit(rows, [0, 1])
    assert Stac().fit(X, Y).predict([[1e308, 0], [-1e308, 0]]).tolist() == ["Q", "P"]


@pytest.mark.parametrize("wrong", [{"decimals": -1}, {"decimals": 1.5}, {"margin": np.nan}, {"vote": "most"}])
def test_wrong_settings_are_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Stac(**wrong).fit(X, Y)


def test_stop_ends_prediction_but_stays_out_of_the_model():
    stop = StopFlag()
    model = Stac().fit(X, Y, stop=stop)
    stop.set()
    with pytest.raises(Stopped):
        model.predict(X)
    copy = pickle.loads(pickle.dumps(model))
    assert all(isinstance(value, np.ndarray | int | str | None) for value in vars(copy).values())
    del stop
    assert "".join(copy.predict(QUERIES)) == "".join(model.predict(QUERIES)) == "PQQPQQ"


@pytest.mark.parametrize(
    "damage",
    [
        {"labels_": np.array([0, 0, 0, 0, 0, 1, 2])},
        {"labels_": np.array([0, 0, 0, 0, 0, 1, -1])},
        {"labels_": np.array([0, 1])},
        {"patterns_": np.zeros((7, 1), np.int64)},
        {"radius_": -1},
    ],
)
def test_a_damaged_model_never_reaches_the_kernel(damage):
    model = Stac().fit(X, Y)
    vars(model).update(damage)
    with pytest.raises(ValueError, match="damaged"):
        model.predict(X)


def test_the_models_describe_their_coding():
    data = table(
        patients()[["ward", "outcome"]].assign(trace=np.arange(60) % 4 / 1000, dose=np.arange(60) % 7)
    )
    ids = ["stac", "stac:margin=fixed,width=7", "lernmatrix-tau9", "lernmatrix", "correlograph"]
    models = classify(data, ids, registry=REGISTRY).models
    assert [model.details.get("radius") for model in models] == [5, 3, 0, None, None]
    for model in models:
        assert (model.details["decimals"], model.details["bits"]) == (2, 1100)
        assert "More decimals were kept of 'trace'," in model.notices[-1]
        columns = model.views[0].columns
        assert (columns["Highest"], columns["Bits"]) == (["west", "0.003", "6"], [200, 300, 600])
        assert columns["Decimals"] == [2, 5, 2]
    (fixed,) = classify(data, "stac:decimals=2", registry=REGISTRY).models
    assert "only one value in 'trace'," in fixed.notices[0]


@given(
    st.integers(0, 1000),
    st.sampled_from([4e-3, 1e-5, 1e-9]),
    st.sampled_from([0, 7.4]),
    st.sampled_from([1, 80, 1e6, 1e13]),
    st.booleans(),
)
def test_automatic_rounding_erases_no_input(seed, size, offset, other_range, has_outlier):
    rng = np.random.default_rng(seed)
    y = np.arange(300) % 2
    telling = offset + size * (0.7 * y + 0.3 * rng.random(300))
    if has_outlier:
        telling[0] += 0.5
    rows = np.column_stack([telling, other_range * rng.random(300)])
    for estimator in ESTIMATORS:
        model = estimator().fit(rows[:200], y[:200])
        codes = model._codes(rows[200:])[:, 0]
        assert codes[y[200:] == 0].max() < codes[y[200:] == 1].min()
    if not offset and not has_outlier:  # with either, a float has too few digits to match the widest column
        assert Stac().fit(rows[:200], y[:200]).score(rows[200:], y[200:]) > 0.95


def test_a_floats_last_digit_is_no_input():
    rows = np.column_stack([[0.1 + 0.2, 0.3] * 3, np.arange(6)])
    assert Stac().fit(rows, [0, 0, 0, 1, 1, 1]).lengths_.tolist() == [0, 50]


def test_an_input_that_outweighs_all_others_is_pointed_out():
    data = table(patients().assign(platelets=np.arange(60) % 11 * 30_000))
    plain, scaled = classify(data, ["stac", "stac:steps=[scale]"], registry=REGISTRY).models
    assert "'platelets' has so wide a range" in plain.notices[0]
    assert not scaled.notices


# Balanced accuracy by 5×2 cross-validation, from an independent implementation: the mean and the deviation
# between seeds for LM(τ[9]), then for STAC.
FIGURES = {
    "post-operative.arff": [(0.260, 0.012), (0.211, 0.011)],
    "thyroid.csv": [(0.626, 0.005), (0.736, 0.003)],
    "new-thyroid1.dat": [(0.944, 0.015), (0.949, 0.014)],
    "new-thyroid2.dat": [(0.941, 0.016), (0.950, 0.013)],
    "thoracic-surgery.arff": [(0.504, 0.012), (0.502, 0.012)],
    "lung-cancer.arff": [(0.523, 0.021), (0.537, 0.042)],
    "survey-lung-cancer.csv": [(0.681, 0.015), (0.756, 0.012)],
    "acps-lung-cancer.csv": [(0.597, 0.017), (0.593, 0.018)],
    "exasens-copd.csv": [(0.875, 0.015), (0.875, 0.015)],
    "lymphography.dat": [(0.744, 0.034), (0.858, 0.019)],
    "lymphography-normal-fibrosis.dat": [(0.759, 0.047), (0.869, 0.049)],
    "primary-tumor.arff": [(0.214, 0.009), (0.224, 0.011)],
}


def study_table(path):
    data = open_table(path)
    frame = data.frame.rename(columns={data.schema.target.name: "outcome"})
    if path.stem == "acps-lung-cancer":
        letters = pd.DataFrame({f"position {at + 1}": frame.sequence.str[at] for at in range(38)})
        return table(letters.assign(outcome=frame.outcome))
    if path.stem == "primary-tumor":
        return table(frame[frame.outcome.duplicated(keep=False)].reset_index(drop=True))
    return data


@pytest.mark.parametrize("name", FIGURES)
def test_the_figures_on_the_study_tables(shared, name):
    data, models = study_table(shared / "data" / "papers" / name), ["lernmatrix-tau9", "stac"]
    validation, scores = Validation(Method.FIVE_BY_TWO), []
    for seed in range(10):
        result = classify(data, models, validation=validation, seed=seed, registry=REGISTRY)
        scores.append([result.metrics(model)["balanced_accuracy"] for model in result.models])
    for own, (mean, deviation) in zip(np.mean(scores, axis=0), FIGURES[name], strict=True):
        assert own == pytest.approx(mean, abs=max(0.02, 2 * deviation))
