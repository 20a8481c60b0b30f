"""Which test tells whether two classifiers differ."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import chdtrc

from workbench.evaluation.patient_test import Difference, Differences, PatientTest
from workbench.evaluation.patients import Patients
from workbench.evaluation.validation import Method, Validation
from workbench.outcomes.classes.influence import influence
from workbench.outcomes.classes.losses import LOSSES
from workbench.outcomes.classes.patients import ClassPatients
from workbench.outcomes.classes.scores import ClassScores
from workbench.stats.sign_test import sign_test

OF_RISKS = ("auc", *LOSSES)
TRADED = ("sensitivity", "specificity", "ppv", "npv", "f1")
"""The scores that a fit raises or lowers just by leaning towards a class, which only other fits can show."""
ALLOWANCE_FOR_DECISIONS = 1.2
"""A fit may lean towards a class, which moves the scores of its decisions further than those of its risks."""


def differences(
    models: Sequence[ClassScores], validation: Validation, metric: str, positive: int | None
) -> Differences:
    """Return the test of each pair on `metric`, or on the nearest score that this validation can test."""
    tested = models[0].tested
    patients = ClassPatients.of(tested)
    if metric == "auc" and not tested.ranked:
        metric = "accuracy"
    if metric in TRADED and len(tested.folds) == 1:
        metric = "balanced_accuracy"
    if validation.method is Method.TEST_FILE and metric not in OF_RISKS:
        return _mcnemar_of_all_pairs(models, patients)
    test = PatientTest(
        patients,
        validation,
        further_allowance=1.0 if metric in OF_RISKS else ALLOWANCE_FOR_DECISIONS,
        leans_by_fold=metric in TRADED,
        pool=models[0].pools.number if metric == "auc" else None,
    )
    return test.of_all_pairs(metric, [influence(scores, metric, positive, patients) for scores in models])


def _mcnemar_of_all_pairs(models: Sequence[ClassScores], patients: Patients) -> Differences:
    tested = patients.tested
    name = "McNemar's exact test" if patients.count_once else "McNemar's test for grouped or weighted rows"
    hits = [(scores.prediction.classes == tested.truth)[tested.scored].astype(float) for scores in models]
    pairs = [mcnemar(first - second, patients) for first, second in combinations(hits, 2)]
    return Differences(name, "accuracy", pairs)


def mcnemar(leads: np.ndarray, patients: Patients) -> Difference:
    """Return McNemar's test. `leads` is 1 where only the first model is right and -1 where only the second is.

    A patient's rows are weighted and summed first, so that they count as one piece of evidence.
    """
    weights = patients.tested.weights_of(patients.tested.scored)
    by_patient = np.bincount(patients.number, weights * leads)
    if not by_patient.any():
        return Difference(0.0, 0.0, 1.0)
    chi_square = by_patient.sum() ** 2 / np.square(by_patient).sum()
    if patients.count_once:
        p = sign_test(int((by_patient > 0).sum()), int((by_patient < 0).sum()))
    else:
        p = chdtrc(1, chi_square)
    return Difference(float(by_patient.sum() / weights.sum()), float(chi_square), float(p))
