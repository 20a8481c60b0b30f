"""Whether two models that were tested on the same rows differ by more than chance."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, chdtrc, fdtrc, stdtr

from workbench.errors import Refusal
from workbench.evaluation.scores import Scores, Tested
from workbench.evaluation.validation import Method, Validation
from workbench.glossary import METRICS
from workbench.stats.bootstrap import patients
from workbench.stats.holm import holm
from workbench.wording import suggestion

ROUNDING = 1e-12


class Outcome(NamedTuple):
    difference: float
    statistic: float
    p: float


UNDEFINED = Outcome(np.nan, np.nan, np.nan)


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    difference: float
    """The first's score less the second's. Where there are folds, the mean over them."""
    statistic: float
    p: float
    adjusted_p: float


@dataclass(frozen=True)
class PairedTests:
    test: str
    metric: str
    """The one that was tested: McNemar's test knows only accuracy."""
    pairs: tuple[Pair, ...]


def paired_tests(
    models: Mapping[str, Scores], validation: Validation, metric: str, positive: int | None
) -> PairedTests:
    """Every pair of models, by the two-sided test that fits the validation."""
    if metric not in METRICS:
        raise Refusal(f"There is no metric '{metric}'. {suggestion(metric, METRICS)}")
    if validation.method is Method.TRAINING:
        raise Refusal(
            "Scores on the training set favour the model that memorises most. Cross-validate to compare."
        )
    if len(models) < 2:
        raise Refusal("A comparison needs two models that ran.")
    tested = next(iter(models.values())).tested
    if not len(tested.scored):
        raise Refusal("No tested row has an outcome, so the models cannot be compared.")

    if validation.method is Method.LEAVE_ONE_OUT or tested.fold.max() == 0:
        patient, metric = patients(tested), "accuracy"
        grouped = np.bincount(patient).max() > 1
        name = "McNemar's test for grouped rows" if grouped else "McNemar's exact test"
        test = partial(mcnemar, patient=patient if grouped else None)
        values = [(own.prediction.classes == tested.truth)[tested.scored] * 1.0 for own in models.values()]
    else:
        name, test = "Corrected resampled t-test", partial(corrected_t, ratio=_ratio(validation, tested))
        if validation.method is Method.FIVE_BY_TWO:
            name, test = "Combined 5×2 F-test", partial(five_by_two)
        values = [own.by_fold(positive)[metric] for own in models.values()]

    outcomes = [test(first - second) for first, second in combinations(values, 2)]
    adjusted = holm([outcome.p for outcome in outcomes])
    if np.isnan(adjusted).all():
        raise Refusal(
            f"{METRICS[metric].title} is undefined in too many folds for a test. Choose another score, or fewer folds."
        )
    rows = zip(combinations(models, 2), outcomes, adjusted.tolist(), strict=True)
    return PairedTests(name, metric, tuple(Pair(*names, *outcome, p) for names, outcome, p in rows))


def corrected_t(differences: np.ndarray, ratio: float) -> Outcome:
    """Nadeau and Bengio (2003). `ratio`, of tested to training rows, allows for the rows that folds share."""
    known = differences[~np.isnan(differences)]
    if len(known) < 2:
        return UNDEFINED
    if np.ptp(known) < ROUNDING:
        return _without_spread(known)
    t = known.mean() / np.sqrt((1 / len(known) + ratio) * known.var(ddof=1))
    return Outcome(float(known.mean()), float(t), float(2 * stdtr(len(known) - 1, -abs(t))))


def five_by_two(differences: np.ndarray) -> Outcome:
    """Alpaydin's (1999) form of Dietterich's test, which does not depend on which fold comes first."""
    if len(differences) != 10 or np.isnan(differences).any():
        return UNDEFINED
    gaps = differences[::2] - differences[1::2]
    if np.abs(gaps).max() < ROUNDING:
        return _without_spread(differences)
    f = np.square(differences).sum() / np.square(gaps).sum()
    return Outcome(float(differences.mean()), float(f), float(fdtrc(10, 5, f)))


def mcnemar(differences: np.ndarray, patient: np.ndarray | None = None) -> Outcome:
    """`differences` is 1 where only the first model is right and -1 where only the second is.

    A patient's rows are summed first, so that they count as one piece of evidence.
    """
    leads = differences if patient is None else np.bincount(patient, differences)
    if not leads.any():
        return Outcome(0.0, 0.0, 1.0)
    chi2 = leads.sum() ** 2 / np.square(leads).sum()
    return Outcome(
        float(differences.mean()),
        float(chi2),
        _sign_test(leads) if patient is None else float(chdtrc(1, chi2)),
    )


def _without_spread(differences: np.ndarray) -> Outcome:
    """With no spread to divide by, any lead would look certain. Only the signs are evidence."""
    return Outcome(float(differences.mean()), np.nan, _sign_test(differences))


def _sign_test(differences: np.ndarray) -> float:
    wins, losses = int((differences > ROUNDING).sum()), int((differences < -ROUNDING).sum())
    return 1.0 if wins == losses else min(2 * float(bdtr(min(wins, losses), wins + losses, 0.5)), 1.0)


def _ratio(validation: Validation, tested: Tested) -> float:
    if validation.method is Method.SPLIT:
        return (100 - validation.percent) / validation.percent
    # A small table may have got fewer folds than were asked for.
    return 1 / (len(np.unique(tested.fold[tested.repeat == 0])) - 1)
