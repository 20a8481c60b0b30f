import json
import shlex
import threading

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tables import answer, noise, patients, saved, table
from workbench.analyses.classify.tables import headline
from workbench.api import Classify, Method, ReadOptions, Refusal, Registry, Validation, classify, summary
from workbench.data.source import Source
from workbench.engine import Control, Task, ThreadEngine
from workbench.errors import Stopped
from workbench.registry import Classifier, ModelSpec


def probabilities(result, position=0):
    return result.models[position].scores.prediction.probabilities


def registry_with(fit):
    """The built-in plugins, and a classifier `odd` that is fitted by `fit`."""
    registry, estimator = Registry.discover(), type("Odd", (DummyClassifier,), {"fit": fit})
    registry.add(Classifier(id="odd", title="Odd", help="", make=lambda settings, context: estimator()))
    return registry


def test_cross_validation_equals_a_scikit_learn_pipeline_on_the_same_folds():
    frame = patients(90)[["marker", "age", "outcome"]]
    result = classify(table(frame), "logistic")
    rows = frame.iloc[result.tested.rows]
    pipeline = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9))
    folds = PredefinedSplit(result.tested.fold)
    expected = cross_val_predict(
        pipeline, rows[["marker", "age"]], rows.outcome, cv=folds, method="predict_proba"
    )
    np.testing.assert_allclose(probabilities(result), expected, atol=2e-3)


def test_results_depend_neither_on_workers_nor_on_the_other_models():
    data, models = table(patients()), ["extra-trees:trees=5", "svm", "logistic", "adaboost:trees=5"]
    one, many = (classify(data, models, steps=["smote"], workers=workers) for workers in (1, 8))
    for position in range(len(models)):
        np.testing.assert_array_equal(probabilities(one, position), probabilities(many, position))
    np.testing.assert_array_equal(
        probabilities(classify(data, "svm", steps=["smote"])), probabilities(one, 1)
    )


@pytest.mark.parametrize("method", Method)
def test_json_and_command_repeat_the_analysis(method, tmp_path, capsys):
    path = str(saved(patients(30).rename(columns={"age": "it's, (age"}), tmp_path / "my table.csv"))
    source = Source(path, ReadOptions(separator=",", header=True), ("""drop:column="it's, (age" """,))
    validation = Validation(method, folds=3, repeats=2, percent=62.5, test=path)
    analysis = Classify(
        source, (ModelSpec.parse("knn:k=3,steps=[pca(k=2)]"),), ("oversample",), 7, validation
    )
    assert Classify.from_json(json.loads(json.dumps(analysis.to_json()))) == analysis
    result = analysis.run(Registry.discover())
    (printed,) = answer(capsys, *shlex.split(analysis.command())[1:])["results"]
    assert printed["confusion"] == result.models[0].scores.confusion.tolist()
    values = [metric["value"] for metric in printed["metrics"].values()]
    np.testing.assert_array_equal(np.array(values, float), list(result.metrics(result.models[0]).values()))


def test_resampling_shifts_decisions_but_not_risks():
    result = classify(table(noise(400, 1, ill_share=0.1)), "logistic", steps=["oversample"])
    assert probabilities(result)[:, result.positive].mean() == pytest.approx(0.1, abs=0.01)
    assert result.metrics(result.models[0])["sensitivity"] > 0.25


def test_leave_one_out_withholds_auc():
    result = classify(table(patients(20)), "naive-bayes", validation=Validation(Method.LEAVE_ONE_OUT))
    assert summary(result)["AUC"].isna().all() and summary(result)["Accuracy"].notna().all()


def test_weights_that_leave_one_class_are_refused():
    frame = patients()
    data = table(frame.assign(w=(frame.outcome == "ill") * 1.0), edits=["role:column=w,role=weight"])
    with pytest.raises(Refusal, match="two classes"):
        classify(data, "logistic")


def test_failing_model_leaves_the_rest():
    registry = registry_with(lambda self, X, y: 1 / 0)
    result = classify(table(patients()), ["odd", "logistic"], registry=registry)
    assert "division by zero" in result.models[0].error
    assert any(notice.startswith("odd failed") for notice in result.notices)
    assert summary(result)["AUC"].isna().tolist() == [True, False, False]


def test_stop_returns_while_a_fit_is_stuck():
    control, release, ended = Control(), threading.Event(), threading.Event()

    def stuck(self, X, y):
        control.stop.set()
        release.wait(30)
        ended.set()

    analysis = Classify(Source(""), (ModelSpec.parse("odd"),))
    with pytest.raises(Stopped):
        analysis.run(registry_with(stuck), table(patients()), ThreadEngine(1), control)
    assert not ended.is_set()
    release.set()


def test_progress_counts_every_task():
    seen = []
    control = Control(progress=lambda *state: seen.append(state[:2]))
    assert dict(ThreadEngine(2).run([Task(lambda table, stop: table, name) for name in "ab"], control)) == {
        0: "a",
        1: "b",
    }
    assert seen == [(0, 2), (1, 2), (2, 2)]


def test_weights_that_add_up_to_one_still_teach():
    data = table(patients(90).assign(w=1 / 90), edits=["role:column=w,role=weight"])
    result = classify(data, "logistic")
    assert result.metrics(result.models[0])["balanced_accuracy"] > 0.8


def test_leaving_one_out_of_even_classes_does_not_make_the_baseline_easy_to_beat():
    result = classify(table(noise(40, 3)), "lda", validation=Validation(Method.LEAVE_ONE_OUT))
    assert result.metrics(result.baseline)["accuracy"] == 0.5


@pytest.mark.parametrize(("rows", "folds"), [(6, 6), (60, 10)])
def test_headline_gives_the_folds_that_were_used(rows, folds):
    result = classify(table(patients(rows)), "majority", validation=Validation(repeats=2))
    assert f" {folds}-fold cross-validation, repeated 2 times" in headline(result)
