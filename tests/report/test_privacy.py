"""A private report tells of no single patient, whatever the outcome."""

import html

import numpy as np
import pytest

from tables import measurements, patients, saved, table
from workbench import api
from workbench.analyses.profile.request import profile
from workbench.data.notices import REASON_WITHHELD, reason_of
from workbench.document.findings import TOO_FEW_ROWS
from workbench.errors import Refusal
from workbench.evaluation.validation import Method
from workbench.registry import Configured

EITHER_OUTCOME = pytest.mark.parametrize(
    ("make_frame", "model"), [(patients, "logistic"), (measurements, "linear")], ids=["classes", "number"]
)


@pytest.fixture
def results_of(tmp_path):
    """Return a function that gives the part of a run's report that follows the data and the methods."""

    def results(run, **keywords):
        path = tmp_path / "report.html"
        api.write_report([run], path, "Report", **keywords)
        return html.unescape(path.read_text("utf-8")).rpartition("Run 1. ")[2]

    return results


@EITHER_OUTCOME
def test_scores_on_one_test_row_are_withheld(make_frame, model, results_of, tmp_path):
    frame = make_frame()
    validation = api.Validation(Method.TEST_FILE, test=str(saved(frame[:1], tmp_path / "one.csv")))
    run = api.classify(table(frame[1:]), model, validation=validation)
    private = results_of(run, show=["all"])
    assert TOO_FEW_ROWS in private
    assert "<table" not in private
    assert "<table" in results_of(run, rows=True)


def test_run_on_four_rows_is_withheld(results_of, tmp_path):
    frame = measurements(4)[["dose", "smoker", "outcome"]]
    private = results_of(api.classify(table(frame), "linear"), show=["all"])
    assert TOO_FEW_ROWS in private
    assert "<table" not in private
    assert "smoker, n (%)" not in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("rows", "is_shown"), [(8, False), (24, False), (25, True)])
def test_no_band_of_few_rows_is_named(rows, is_shown, results_of):
    described = profile(table(measurements(rows)))
    assert ("Distribution of outcome" in results_of(described)) == is_shown


@EITHER_OUTCOME
def test_folds_of_few_rows_are_withheld(make_frame, model, results_of):
    run = api.classify(table(make_frame(30)), model)
    assert "Not shown: By fold. A fold of under 5 rows" in results_of(run, show=["by-fold"])


@EITHER_OUTCOME
@pytest.mark.parametrize("rare", ["MrsSmithHome", "zMrsSmithHome"], ids=["reference", "other label"])
def test_what_a_model_learned_from_a_rare_label_is_withheld(make_frame, model, rare, results_of):
    frame = make_frame(200)
    frame.loc[0, "ward"] = rare
    run = api.classify(table(frame), model)
    for show in ([], ["all"]):
        private = results_of(run, show=show)
        assert "ward = " not in private
        assert "MrsSmithHome" not in private
        assert "smoker = " in private
    assert "MrsSmithHome" in results_of(run, rows=True)


def test_coefficient_of_a_rare_yes_is_withheld(results_of):
    frame = measurements().assign(transplant=np.arange(120.0) == 7).astype({"transplant": float})
    private = results_of(api.classify(table(frame), "linear"))
    assert "for a label that under 5 rows have: 'transplant'" in private
    assert private.count("transplant") == 1


@pytest.mark.parametrize(("rows", "has_intervals"), [(1, False), (4, False), (5, True)])
def test_coefficients_have_intervals_from_five_rows_of_each_label(rows, has_intervals):
    frame = measurements()
    frame.loc[: rows - 1, "ward"] = "attic"
    intervals = api.classify(table(frame), "linear").models[0].views[-1]
    assert hasattr(intervals, "columns") == has_intervals
    assert has_intervals or "'ward = attic' occurs in" in intervals.text


@pytest.mark.parametrize(("analyse", "model"), [(api.classify, "logistic"), (api.cluster, "k-means")])
def test_words_of_a_foreign_error_are_withheld(analyse, model, results_of, monkeypatch):
    make = Configured.make

    def fail(configured, context):
        if configured.plugin.id == model:
            raise ValueError("could not convert 'Mrs Smith'")
        return make(configured, context)

    monkeypatch.setattr(Configured, "make", fail)
    run = analyse(table(patients()), model)
    assert "Mrs Smith" in run.models[0].error
    assert "Mrs Smith" in results_of(run, rows=True)
    private = results_of(run, show=["all"])
    assert "Mrs Smith" not in private
    assert f"{model} failed. {REASON_WITHHELD}" in private


def test_refusal_is_shareable_unless_it_passes_on_a_foreign_error():
    refusal = Refusal("The step 'pca' failed: 'Mrs Smith'")
    assert reason_of(refusal).shareable == str(refusal)
    refusal.__cause__ = ValueError("'Mrs Smith'")
    assert reason_of(refusal).shareable == REASON_WITHHELD
    assert reason_of(Refusal(reason_of(refusal))).shareable == REASON_WITHHELD


def test_cluster_mean_of_few_known_values_is_withheld(results_of):
    frame = patients().assign(lactate=np.nan)
    frame.loc[:1, "lactate"] = [770.0, 784.0]
    run = api.cluster(table(frame, inputs=["lactate"]), "k-means")
    assert "777 ±" in results_of(run, rows=True)
    assert "777 ±" not in results_of(run)
