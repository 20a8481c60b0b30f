"""On pure noise, no obvious way of setting up a run finds a signal."""

import numpy as np
import pytest

from tables import answer, noise, oversampled, saved

RARE = noise(400, 8, ill_share=0.2)
PEOPLE = noise(200, 8)
VISITS = PEOPLE.loc[PEOPLE.index.repeat(5)].reset_index(names="patient_id")
VISITS.iloc[:, 1:-1] += np.random.default_rng(1).normal(0, 0.05, (1000, 8)).round(3)

ROUTES = {
    "oversample": (RARE, ["--step", "oversample"]),
    "smote": (RARE, ["--step", "smote"]),
    "select": (noise(100, 600), ["--step", "select:k=20", "--folds", "5"]),
    "visits": (VISITS, []),
    "visits, id ignored": (VISITS, ["--ignore", "patient_id"]),
    "visits, id dropped": (VISITS, ["--edit", "drop:column=patient_id"]),
    "visits, split": (VISITS, ["--split", "60", "--repeats", "3"]),
    "oversampled file": (oversampled(RARE), []),
    "oversampled file with row numbers": (oversampled(RARE).reset_index(names="id"), []),
}


@pytest.mark.parametrize(("frame", "words"), ROUTES.values(), ids=ROUTES)
def test_noise_scores_as_chance(frame, words, tmp_path, capsys):
    path = saved(frame, tmp_path / "noise.csv")
    found = answer(capsys, "classify", path, "-m", "knn", "-m", "extra-trees:trees=15", *words)
    for result in found["results"]:
        assert result["metrics"]["auc"]["value"] == pytest.approx(0.5, abs=0.13)
    assert found["baseline"]["metrics"]["auc"]["value"] == 0.5


def test_visits_do_leak_once_the_user_calls_them_unrelated(tmp_path, capsys):
    path = saved(VISITS, tmp_path / "noise.csv")
    (result,) = answer(capsys, "classify", path, "-m", "knn", "--edit", "role:column=patient_id,role=id")[
        "results"
    ]
    assert result["metrics"]["auc"]["value"] > 0.9
