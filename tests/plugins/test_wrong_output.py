"""A plugin that misbehaves fails by itself, with the reason, and is never scored."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from tables import patients, saved, table
from workbench.analyses.classify.request import Classify
from workbench.analyses.cluster.request import Cluster
from workbench.cli.main import main
from workbench.data.source import Source
from workbench.evaluation.validation import Validation
from workbench.registry import Classifier, Clusterer, Feature, Integer, ModelSpec, Ranker, Registry, Step
from workbench.system.folders import plugin_folder

DATA = table(patients()[["marker", "age", "outcome"]])


def nothing(*arguments):
    pass


def leave(*arguments):
    sys.exit(3)


def plugin(kind, fields=None, **methods):
    """A plugin whose estimator is just these methods and attributes."""
    estimator = SimpleNamespace(**{"fit": nothing, "classes_": np.arange(2)} | methods)
    declared = {"make": lambda settings, context: estimator} | (fields or {})
    return kind(id="odd", title="Odd", help="", **declared)


def run(odd, *specs, importance=False):
    registry = Registry.discover()
    registry.add(odd)
    models = tuple(map(ModelSpec.parse, specs))
    analysis = Classify(Source.of(DATA), models, validation=Validation(folds=3), importance=importance)
    return analysis.run(registry, DATA)


def rows_of(*values):
    return lambda X: np.tile(values, (len(X), 1))


def by_marker(X):
    return (X[:, 0] < 1.5).astype(int)


@pytest.mark.parametrize(
    ("methods", "said"),
    [
        ({"predict_proba": rows_of(-0.2, 1.2)}, "below 0 or above 1"),
        ({"predict_proba": rows_of(30, 70)}, "below 0 or above 1"),
        ({"predict_proba": rows_of(0.2, 0.2)}, "add up to 1"),
        ({"predict_proba": rows_of(np.nan, 1)}, "missing or infinite"),
        ({"predict_proba": rows_of(0.5)}, "20 × 1 values in place of 20 × 2"),
        ({"predict_proba": rows_of(0.2, 0.3, 0.5)}, "20 × 3 values"),
        ({"predict_proba": lambda X: [[0.3, 0.7]]}, "1 × 2 values"),
        ({"predict_proba": lambda X: [0.3, 0.7]}, "gave 2 values"),
        ({"predict_proba": nothing}, "a single value"),
        ({"decision_function": lambda X: [1.0]}, "in place of 20 values"),
        ({"decision_function": rows_of(1.0)}, "20 × 1 values"),
        ({"predict": lambda X: by_marker(X) + 1}, "gave 2, which is not among"),
        ({"predict": lambda X: ["ill"] * len(X)}, "other than numbers"),
        ({"predict": lambda X: np.zeros(1)}, "in place of 20 values"),
        ({"predict": by_marker, "classes_": [-1, 1]}, "classes_ gave -1"),
        ({"predict": by_marker, "classes_": [1, 1]}, "each class once"),
        ({"predict": by_marker, "fit": leave}, "tried to end the program"),
        ({"predict_proba": leave}, "tried to end the program"),
        ({"fields": {"make": leave}}, "tried to end the program"),
    ],
)
def test_a_wrong_classifier_fails_alone(methods, said):
    specs = ["odd", "odd:calibrate=true", "vote:members=[odd,lda]", "lda"]
    *failed, other = run(plugin(Classifier, **methods), *specs).models
    assert said in failed[0].error
    assert [model.scores for model in failed] == [None] * 3
    assert other.scores is not None


def test_an_exit_from_a_view_costs_only_the_view():
    (model,) = run(plugin(Classifier, {"views": leave}, predict_proba=rows_of(0.5, 0.5)), "odd").models
    assert model.scores is not None
    assert "could not describe itself" in model.notices[-1]


@pytest.mark.parametrize("spec", ["odd", "odd:rule=balanced", "odd:calibrate=true", "odd:tune=grid(k=[1,2])"])
def test_classes_alone_get_no_auc_and_are_no_risks(spec):
    odd = plugin(Classifier, {"parameters": (Integer("k", 1, ""),)}, predict=by_marker)
    result = run(odd, spec, importance=True)
    (model,) = result.models
    metrics = result.metrics(model)
    assert np.isnan([metrics["auc"], metrics["brier"], metrics["log_loss"]]).all()
    assert metrics["accuracy"] > 0.85
    assert (model.scores.are_risks, model.configured.gives_risks, model.drops) == (False, False, None)
    assert "gives only classes" in model.notices[0]
    assert all(np.isfinite(search.scores).all() for search in model.searches)


def test_margins_rank_but_are_no_risks():
    result = run(plugin(Classifier, decision_function=lambda X: -X[:, 0]), "odd", "odd:rule=balanced")
    assert result.metrics(result.models[0])["auc"] > 0.9
    assert [model.scores.are_risks for model in result.models] == [False, True]


@pytest.mark.parametrize(
    ("methods", "said"),
    [
        ({"fit_transform": lambda X, y: X[1:]}, "39 × 2 values in place of 40 × 2"),
        ({"fit_transform": lambda X, y: X[:, :1]}, "40 × 1 values"),
        ({"fit_transform": lambda X, y: X, "transform": lambda X: X[:1]}, "1 × 2 values in place of 20 × 2"),
        ({"fit_transform": lambda X, y: X + np.inf, "transform": lambda X: X}, "infinite"),
        ({"fit_transform": leave}, "tried to end the program"),
        ({"fit_resample": lambda X, y: (X, y[1:])}, "40 × 2 values in place of 39 × 2"),
        ({"fit_resample": lambda X, y: (X, y + 1)}, "gave 2, which is not among"),
        ({"fit_resample": lambda X, y: (X[:0], y[:0])}, "no rows"),
        ({"fit_resample": lambda X, y: (X, y), "sample_indices_": [0, 1]}, "sample_indices_ gave 2 values"),
    ],
)
def test_a_wrong_step_fails_its_model(methods, said):
    odd = plugin(Step, {"outputs": lambda fitted, context: [Feature("a"), Feature("b")]}, **methods)
    failed, other = run(odd, "lda:steps=[odd]", "lda").models
    assert "The step 'odd' failed" in failed.error
    assert said in failed.error
    assert other.scores is not None


def test_a_resampler_may_leave_out_rows_without_saying_which():
    odd = plugin(Step, fit_resample=lambda X, y: (X[::2], y[::2]))
    result = run(odd, "stack:members=[lda],steps=[odd]")
    assert result.metrics(result.models[0])["auc"] > 0.9


def test_a_ranker_must_score_each_column():
    from sklearn.dummy import DummyClassifier

    class Short(DummyClassifier):
        feature_importances_ = np.ones(1)

    odd = plugin(Ranker, {"make": lambda settings, context: Short()})
    assert "in place of 2 values" in run(odd, "lda:steps=[select(by=odd)]").models[0].error


@pytest.mark.parametrize(
    ("methods", "said"),
    [
        ({"fit_predict": lambda X: by_marker(X)[1:]}, "59 values in place of 60"),
        ({"fit_predict": lambda X: by_marker(X) / 2}, "gave 0.5"),
        ({"fit_predict": lambda X: by_marker(X) - 2}, "gave -2"),
        ({"fit_predict": lambda X: by_marker(X) * 10**12}, "gave 1e+12"),
        ({"fit_predict": by_marker, "predict_proba": rows_of(1.0)}, "in place of 60 × 2"),
        ({"fit_predict": by_marker, "predict_proba": rows_of(1.0, 1.0)}, "add up to 1"),
        ({"fit_predict": leave}, "tried to end the program"),
    ],
)
def test_a_wrong_clusterer_fails_alone(methods, said):
    registry = Registry.discover()
    registry.add(plugin(Clusterer, **methods))
    models = (ModelSpec.parse("odd"), ModelSpec.parse("hierarchical"))
    failed, other = Cluster(Source.of(DATA), models).run(registry, DATA).models
    assert said in failed.error
    assert other.error is None


NOISY = """
import sys
from sklearn.naive_bayes import GaussianNB
from workbench.registry import Classifier

print("loading")


class Noisy(GaussianNB):
    def fit(self, X, y):
        print("fitting")
        sys.exit("no licence")


PLUGINS = [Classifier(id="noisy", title="Noisy", help="", make=lambda settings, context: Noisy())]
"""


def test_printing_and_exiting_leave_the_json_whole(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path))
    plugin_folder().mkdir(parents=True, exist_ok=True)
    (plugin_folder() / "noisy.py").write_text(NOISY)
    path = saved(patients(), tmp_path / "table.csv")
    assert main(["classify", str(path), "-m", "noisy", "-m", "lda", "--json"]) == 0
    noisy, other = json.loads(capsys.readouterr().out)["results"]
    assert "no licence" in noisy["error"]
    assert other["metrics"]["accuracy"]["value"] > 0.8
