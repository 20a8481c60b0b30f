import numpy as np
import pytest

from tables import measurements, patients, table
from workbench.analyses.checks import giveaway_notices
from workbench.analyses.profile.request import profile
from workbench.api import classify, open_table, save_model
from workbench.data.matrix import to_matrix
from workbench.data.notices import Severity
from workbench.data.schema import Role

FRAME = patients(300)
ILL, RNG = (FRAME.outcome == "ill").to_numpy(), np.random.default_rng(0)


@pytest.mark.parametrize(
    "values",
    [
        np.where(ILL, "treated", "untreated"),
        np.where(ILL ^ (np.arange(300) < 2), "treated", "untreated"),
        RNG.random(300) + ILL,
        np.where(ILL, RNG.random(300), np.nan),
    ],
    ids=["label", "label with slips", "number", "known only for the ill"],
)
def test_column_that_gives_the_class_away_is_named(values):
    (notice,) = giveaway_notices(to_matrix(table(FRAME.assign(hint=values), inputs=["hint"])))
    assert notice.startswith("'hint'")


def test_sorted_table_with_a_constant_column_gives_nothing_away():
    assert not giveaway_notices(to_matrix(table(FRAME.assign(site=1.0).sort_values("outcome"))))


def test_public_clinical_tables_give_nothing_away(shared):
    paths = sorted((shared / "data" / "papers").glob("*.arff"))
    assert paths and not [path.name for path in paths if giveaway_notices(to_matrix(open_table(path)))]


@pytest.mark.parametrize(("noise", "is_doubted"), [(0.055, True), (0.3, False)])
def test_noisy_copy_of_a_number_raises_a_doubt(noise, is_doubted):
    frame = measurements(300)
    errors = np.random.default_rng(1).normal(0, noise * frame.outcome.std(), 300)
    frame.insert(0, "other_units", 10.93 * (frame.outcome + errors) - 23.5)
    frame.loc[:20, "other_units"] = np.nan
    described = profile(table(frame))
    doubts = [notice for notice in described.notices if notice.severity is Severity.DOUBT]
    assert described.data.schema["other_units"].role is Role.INPUT
    assert [notice.partition(".")[0] for notice in doubts] == is_doubted * [
        "'other_units' is nearly a copy of the outcome"
    ]


def test_notice_of_a_saved_model_has_a_severity_and_is_a_string(tmp_path):
    result = classify(table(FRAME), "knn")
    (notice,) = save_model(result, result.models[0], tmp_path / "knn.model")
    assert notice.severity is Severity.NOTE
    assert notice.startswith("'knn.model' holds training patients' values")
