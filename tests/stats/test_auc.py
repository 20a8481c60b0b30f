"""AUC where folds are unequal or tiny, and in subgroups."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.learners import logistic
from benchmarks.simulated import Population, scores_of, validated
from benchmarks.suites.estimates import AUC_STUDIES, auc_figures
from tables import answer, noise, patients, table
from workbench.analyses.classify.importance import importance_table
from workbench.api import Registry, Validation, classify
from workbench.evaluation.tested import TestedRows
from workbench.outcomes.classes.curves import ROC_GRID, mean_roc, placements
from workbench.outcomes.classes.pools import Pools

entries = st.tuples(st.integers(0, 3), st.integers(0, 1), st.integers(0, 4), st.integers(1, 3))


@given(st.lists(entries, min_size=2, max_size=50), st.booleans())
def test_each_pair_in_a_pool_counts_once_in_the_number_and_the_curve(drawn, as_subgroup):
    fold, truth, risks, weights = np.array(drawn).T
    chosen = np.arange(len(fold)) % 2 == 1 if as_subgroup else np.ones(len(fold), bool)
    tested = TestedRows(np.arange(len(fold)), fold, fold * 0, truth, weights=weights * 1.0, chosen=chosen)
    area = scores_of(tested, risks / 4).metric("auc", 1)
    pairs = [
        (np.sign(risks[event] - risks[other]) / 2 + 0.5, weights[event] * weights[other])
        for event, other in product(
            np.flatnonzero(chosen & (truth == 1)), np.flatnonzero(chosen & (truth == 0))
        )
        if Pools(tested).number[event] == Pools(tested).number[other]
    ]
    if not pairs:
        assert np.isnan(area)
        return
    right, counts = np.array(pairs).T
    assert area == pytest.approx(np.average(right, weights=counts))
    curve = mean_roc(truth == 1, risks, Pools(tested).entries, tested.weights)
    assert np.trapezoid(curve, ROC_GRID) == pytest.approx(area, abs=0.003)
    placed, share = placements(
        *(each[chosen] for each in (truth == 1, risks, Pools(tested).number, tested.weights))
    )
    assert placed @ share / 2 == pytest.approx(area)


@pytest.mark.parametrize("rows", [13, 23, 47, 211])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_constant_guess_scores_a_half_even_in_a_subgroup(rows, weighted):
    frame = noise(rows, 1, ill_share=0.4).assign(w=np.resize([1.0, 2.5, 0.3], rows))
    result = classify(table(frame, edits=["role:column=w,role=weight"] * weighted), "majority")
    scores = result.models[0].scores
    assert scores.metric("auc", 0) == pytest.approx(0.5)
    if rows > 40:
        assert scores.among(result.tested.rows % 3 == 0).metric("auc", 0) == pytest.approx(0.5)


def test_noise_in_a_tiny_table_centres_on_a_half():
    rng = np.random.default_rng(0)
    cohorts = [Population(25, columns=2).sample(4, rng) for _ in range(200)]
    runs = [scores for cohort in cohorts for scores in validated(cohort, logistic, 4, Validation(), rng)]
    assert np.mean([scores.metric("auc", 1) for scores in runs]) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("name", ["4 unequal centres, 600", "A subgroup of 30 in 300"])
def test_it_is_nearer_the_truth_than_the_mean_of_the_folds(name):
    found = auc_figures(AUC_STUDIES[name], 40)
    assert found["Error"] < 0.85 * found["Error of the folds' plain mean"]
    assert found["Coverage"] >= 0.9


def test_a_centre_with_two_events_does_not_decide(shared, capsys):
    found = answer(capsys, "classify", shared / "data/trials/ercp.csv", "--group", "site", "-m", "logistic")
    area = found["results"][0]["metrics"]["auc"]
    assert 0.45 < area["low"] < 0.55 < area["value"] < 0.65 < area["high"] < 0.75


def test_importance_counts_folds_by_their_pairs():
    data = table(patients(90).assign(site=np.repeat(list("abc"), [60, 22, 8])), group="site")
    result = replace(classify(data, "lda").analysis, importance=True).run(Registry.discover(), data)
    (model,) = result.models
    pairs = [np.bincount(result.tested.truth[rows], minlength=2).prod() for rows in result.tested.folds]
    found = importance_table(result, model).frame.set_index("Attribute")["Drop in AUC"]
    assert found["marker"] == pytest.approx(np.nansum(model.drops["marker"] * pairs) / sum(pairs))
