"""Whether models that were tested on the same rows differ by more than chance."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from workbench.errors import Refusal
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.patients import Patients
from workbench.evaluation.scores import Scores
from workbench.evaluation.validation import Method, Validation
from workbench.stats.holm import holm
from workbench.wording import suggestion


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    difference: float
    """The first's score less the second's."""
    statistic: float
    p: float
    adjusted_p: float


@dataclass(frozen=True)
class PairedTests:
    test: str
    metric: str
    """The one that was tested. Not every validation can test every score."""
    pairs: tuple[Pair, ...]


def paired_tests(
    models: Mapping[str, Scores], validation: Validation, metric: str, outcome: Outcome
) -> PairedTests:
    """Return the two-sided test that fits the validation, for every pair of models, with Holm's correction."""
    check_metric(outcome, metric)
    if validation.method is Method.TRAINING:
        raise Refusal(
            "Scores on the training set favour the model that memorises most. Cross-validate to compare."
        )
    if len(models) < 2:
        raise Refusal("A comparison needs two models that ran.")
    tested = next(iter(models.values())).tested
    if not len(tested.scored):
        raise Refusal("No tested row has an outcome, so the models cannot be compared.")

    test, metric, differences = outcome.differences(list(models.values()), validation, metric)
    adjusted = holm([difference.p for difference in differences])
    if np.isnan(adjusted).all():
        if Patients.of(tested).count < 2:
            raise Refusal("A test needs more than one tested patient or group.")
        title = outcome.metrics[metric].title
        raise Refusal(f"{title} is undefined for a model of every pair. Choose another score.")
    rows = zip(combinations(models, 2), differences, adjusted.tolist(), strict=True)
    return PairedTests(test, metric, tuple(Pair(*names, *found, p) for names, found, p in rows))


def check_metric(outcome: Outcome | type[Outcome], metric: str) -> None:
    if metric not in outcome.metrics:
        raise Refusal(
            f"There is no metric '{metric}' for {outcome.noun}. {suggestion(metric, outcome.metrics)}"
        )
