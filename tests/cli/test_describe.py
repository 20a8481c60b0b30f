"""The views of a table, in the terminal, the JSON and a report."""

import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tables import answer, patients, refusal, saved
from workbench import api
from workbench.cli.main import main
from workbench.display.choices import Choices


@pytest.fixture
def frame():
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(rng.normal(size=(200, 3)), columns=["age", "weight", "glucose"]).round(3)
    frame.insert(0, "patient_id", [f"Jones-{number}" for number in range(200)])
    frame["hba1c"] = (7 + frame["glucose"] + rng.normal(size=200) / 2).round(3)
    frame.loc[:9, "hba1c"] = np.nan
    return frame


@pytest.fixture
def describe(frame, tmp_path):
    return ["describe", str(saved(frame, tmp_path / "clinic.csv")), "--target", "hba1c"]


def shown(capsys, words, view):
    (content,) = answer(capsys, *words, "--show", view)["views"][view]
    return pd.DataFrame(content["rows"])


def test_the_json_names_the_kind_of_outcome(capsys, describe, frame, tmp_path):
    found = answer(capsys, *describe)
    assert (found["outcome"], found["class_counts"], found["positive"]) == ("number", {}, None)
    assert "views" not in found
    assert answer(capsys, "describe", saved(patients(), tmp_path / "a.csv"))["outcome"] == "classes"
    assert answer(capsys, "describe", saved(frame[["age", "weight"]], tmp_path / "b.csv"))["outcome"] is None


def test_bands_and_box_plots_agree_with_pandas(capsys, describe, frame):
    by_band = frame.groupby(pd.qcut(frame["hba1c"], 5), observed=True)["glucose"]
    assert shown(capsys, describe, "outcome")["Rows"].tolist() == by_band.size().tolist()
    boxes = shown(capsys, [*describe, "--box-plots", "glucose"], "box-plots")
    assert boxes["Median"].tolist() == pytest.approx(by_band.median().tolist())


def test_a_numeric_outcome_is_among_the_correlations(capsys, describe, frame):
    found = shown(capsys, describe, "correlations").set_index("Column")
    assert found.loc["hba1c", "glucose"] == pytest.approx(frame["hba1c"].corr(frame["glucose"]))


def test_a_preview_keeps_the_numbers_of_the_outcome(capsys, describe, frame):
    after = shown(capsys, [*describe, "--step", "select:k=1"], "after-steps")
    assert list(after.columns) == ["Row", "glucose", "hba1c"]
    assert after["hba1c"].tolist() == frame["hba1c"].dropna().tolist()


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--step", "smote"], "needs classes"),
        (["--show", "after-steps"], "--step"),
        (["--show", "rank"], "ranking"),
        (["--box-plots", "patient_id"], "numeric inputs"),
    ],
)
def test_a_view_that_cannot_be_given_says_why(capsys, describe, words, reason):
    assert reason in refusal(capsys, *describe, *words)


def test_a_report_quotes_patients_only_if_asked(describe, frame, tmp_path):
    path = tmp_path / "report.html"
    for words, quotes in (([], False), (["--report-rows"], True)):
        assert main([*describe, "--show", "all", "--report", str(path), *words]) == 0
        text = path.read_text("utf-8")
        assert "Distribution of hba1c" in text
        assert ("Jones-" in text) == quotes
        assert ("Scatter matrix" in text) == quotes


def test_its_command_repeats_the_picks(capsys, describe, frame):
    profile = api.profile(api.open_table(describe[1], target="hba1c"))
    choices = Choices(
        frozenset(["ranking"]), {"ranker": ["extra-trees"], "correlations-columns": [("hba1c", "age")]}
    )
    words = [*shlex.split(profile.analysis.command())[1:], *profile.analysis.flags(profile, choices)]
    views = answer(capsys, *words)["views"]
    assert [line["Column"] for line in views["correlations"][0]["rows"]] == ["hba1c", "age"]
    assert "trees" in views["ranking"][0]["note"]


@pytest.mark.parametrize("values", [[1.5] * 6, [0, 1e-9, 1, 2.5, 1e9, 3], [np.nan] * 5 + [2.5]])
def test_any_numbers_have_a_histogram(values):
    data = api.open_table(
        pd.DataFrame({"x": [3, 1, 4, 1, 5, 9], "y": values}),
        edits=["retype:column=y,kind=numeric", "role:column=y,role=target"],
    )
    outcome = api.profile(data).outcome
    assert outcome.distribution_table(data).frame["Rows"].sum() == np.isfinite(values).sum()
    assert outcome.distribution_chart(data).encoded("png", (3, 2)).startswith(b"\x89PNG")


def test_describing_loads_no_library_that_draws_or_learns(describe):
    script = f"import sys; from workbench.cli.main import main; main({describe!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "Distribution of hba1c" in loaded
    assert not {"matplotlib", "sklearn", "scipy.optimize"} & set(loaded.split())
