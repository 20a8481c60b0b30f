"""The test of whether anything beats chance."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

from tables import noise, table
from workbench.analyses.recommend import chance
from workbench.api import Validation, classify
from workbench.evaluation import tested as tested_rows
from workbench.outcomes.classes.policy import ClassPrediction
from workbench.outcomes.classes.scores import ClassScores


def p_value(data):
    result = classify(data, ["lda", "naive-bayes", "knn:k=1"], validation=Validation(folds=5), workers=1)
    return chance.chance_p_value([model.scores for model in result.models])


def held_out(truth, risks, groups=None):
    one_fold = np.zeros(len(truth), np.intp)
    tested = tested_rows.TestedRows(np.arange(len(truth)), one_fold, one_fold, truth, groups)
    return ClassScores(tested, ClassPrediction((risks > 0.5) * 1, np.column_stack([1 - risks, risks])))


@pytest.mark.parametrize("seed", range(4))
def test_for_one_classifier_on_held_out_rows_it_is_mann_and_whitneys(seed, monkeypatch):
    monkeypatch.setattr(chance, "INFLATION", 1)
    truth = (np.arange(90) < 20) * 1
    risks = 0.9 * np.random.default_rng(seed).random(90) + 0.08 * truth
    theirs = mannwhitneyu(risks[:20], risks[20:], alternative="greater").pvalue
    assert chance.chance_p_value([held_out(truth, risks)]) == pytest.approx(theirs, abs=0.04)


def test_a_patients_visits_count_as_one_patient():
    truth = np.arange(30) % 2
    risks = 0.8 * np.random.default_rng(0).random(30) + 0.2 * truth
    visits = np.repeat(np.arange(30), 20)
    once = chance.chance_p_value([held_out(truth, risks)])
    assert chance.chance_p_value([held_out(truth[visits], risks[visits], visits)]) == pytest.approx(
        once, abs=0.03
    )
    assert chance.chance_p_value([held_out(truth[visits], risks[visits])]) <= chance.LEVEL < once


def test_a_signal_within_a_few_centres_is_seen():
    frame = noise(200, 3).assign(site=pd.Series(np.arange(200) % 3).map("site {}".format))
    frame["x0"] += frame["outcome"] == "ill"
    assert p_value(table(frame, group="site")) <= chance.LEVEL


def test_constant_predictions_are_chance():
    assert chance.chance_p_value([held_out(np.arange(20) % 2, np.full(20, 0.5))]) == 1


def test_noise_seldom_passes_for_a_signal():
    shapes = [(24, 4, 0.5), (50, 60, 0.5), (200, 5, 0.05)]
    found = [p_value(table(noise(*shape, seed))) <= chance.LEVEL for shape in shapes for seed in range(12)]
    assert sum(found) <= 3
