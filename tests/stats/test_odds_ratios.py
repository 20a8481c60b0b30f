import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tables import noise, patients, table
from workbench.api import classify
from workbench.data.matrix import to_matrix
from workbench_plugins.odds_ratios import odds_ratio_intervals

FRAME = patients(300).assign(marker=lambda frame: frame.marker + np.random.default_rng(1).normal(0, 2, 300))
TERMS = {
    "marker": "marker",
    "age": "age",
    "ward = north": "ward[T.north]",
    "ward = west": "ward[T.west]",
    "smoker = yes": "smoker[T.yes]",
}


def theirs(frame, **options):
    model = smf.logit("ill ~ marker + age + ward + smoker", frame.assign(ill=(frame.outcome == "ill") * 1))
    fit = model.fit(disp=0, **options)
    return np.column_stack([np.exp(fit.params), np.exp(fit.conf_int()), fit.pvalues])[
        fit.params.index.get_indexer(TERMS.values())
    ]


def ours(view):
    return pd.DataFrame(view.columns).set_index("Attribute").loc[list(TERMS)].drop(columns="Against")


def inferred(frame, **choices):
    return odds_ratio_intervals(to_matrix(table(frame, **choices)))[0]


def test_both_views_agree_with_statsmodels():
    _, fitted, unpenalised = classify(table(FRAME), "logistic:C=1e9").models[0].views
    np.testing.assert_allclose(ours(unpenalised), theirs(FRAME), rtol=1e-4)
    np.testing.assert_allclose(ours(fitted)["Odds of ill"], theirs(FRAME)[:, 0], rtol=0.01)


def test_gaps_leave_rows_out():
    frame = FRAME.assign(age=FRAME.age.mask(FRAME.index < 20))
    np.testing.assert_allclose(ours(inferred(frame)), theirs(frame), rtol=1e-4)
    assert "20 rows with gaps" in inferred(frame).note


def test_groups_get_robust_intervals():
    frame = FRAME.assign(patient=FRAME.index).loc[FRAME.index.repeat(3)].reset_index(drop=True)
    expected = theirs(frame, cov_type="cluster", cov_kwds={"groups": frame.patient})
    np.testing.assert_allclose(ours(inferred(frame, group="patient")), expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("frame", "choices", "reason"),
    [
        (
            FRAME.assign(marker=FRAME.age + 100 * (FRAME.outcome == "ill") + FRAME.marker),
            {"inputs": ["marker"]},
            "separate",
        ),
        (
            FRAME.assign(ward=FRAME.ward.mask((FRAME.outcome == "ill") & (FRAME.ward == "east"), "west")),
            {},
            "separate",
        ),
        (
            FRAME.assign(ward=FRAME.ward.mask((FRAME.outcome == "ill") & (FRAME.ward == "west"), "east")),
            {},
            "= west",
        ),
        (FRAME.assign(months=FRAME.age * 12), {}, "follows from"),
        (FRAME[:40], {}, "too few"),
        (FRAME.assign(w=FRAME.age), {"edits": ["role:column=w,role=weight"]}, "have weights"),
        (FRAME.assign(site=FRAME.index % 28), {"group": "site"}, "30 groups"),
        (FRAME.assign(outcome=FRAME.ward).drop(columns="ward"), {}, "positive class"),
        (noise(100, 60), {}, "over 50"),
    ],
)
def test_intervals_are_withheld_with_the_reason(frame, choices, reason):
    assert reason in inferred(frame, **choices).text
