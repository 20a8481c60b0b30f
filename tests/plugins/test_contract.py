"""What every classifier and step must do, on tables that are ordinary in a clinic and awkward for a library."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import minmax_scale

from tables import noise, patients, table
from workbench.api import Registry, Validation, classify
from workbench.data.matrix import to_matrix
from workbench.notation.parameters import Choice, Flag, write_spec
from workbench.registry import Classifier, Step
from workbench_plugins.estimators.centres.classifier import TlboClassifier

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")

REGISTRY = Registry.discover()
TLBO = ["tlbo-km", "tlbo-fcm"]
FRAME = patients(45)
ILL = FRAME.outcome == "ill"
GAPS = np.random.default_rng(0).random(FRAME.shape) < [0.2, 0.2, 0.2, 0.2, 0.05]
TABLES = {
    "gaps": table(FRAME.mask(GAPS)),
    "all nominal": table(FRAME[["ward", "smoker", "outcome"]]),
    "empty columns": table(FRAME.assign(empty=np.nan, once=FRAME.age[:1], seldom=FRAME.ward[:1])),
    "constant columns": table(FRAME[["outcome"]].assign(dose=0.1, site="east")),
    "one separating column": table(FRAME[["outcome"]].assign(ward=np.where(ILL, "east", "west"))),
    "class of one row": table(FRAME.assign(outcome=["rare", *FRAME.outcome[1:]])),
    "two classes, one of one row": table(FRAME.assign(outcome=["ill"] + ["well"] * 44)),
    "unused class": table(FRAME.assign(outcome=pd.Categorical(FRAME.outcome, ["dead", "ill", "well"]))),
    "weights": table(FRAME.assign(w=np.arange(45) % 4 / 2), edits=["role:column=w,role=weight"]),
    "more columns than rows": table(noise(12, 40)),
    "three rows": table(noise(3, 2)),
}


def variants(plugin):
    """The SPECs of the defaults, and of each other choice. Ensembles are kept small."""
    small = {"trees": 5} if any(parameter.name == "trees" for parameter in plugin.parameters) else {}
    changes = [{}]
    for parameter in plugin.parameters:
        others = parameter.choices if isinstance(parameter, Choice) else [True] * isinstance(parameter, Flag)
        changes += [{parameter.name: other} for other in others if other != parameter.default]
    return [write_spec(plugin.id, plugin.parameters, small | change) for change in changes]


CLASSIFIERS = [plugin for plugin in REGISTRY.all(Classifier) if not plugin.unavailable]
SPECS = [
    *(str(spec) for plugin in CLASSIFIERS for spec in variants(plugin)),
    *(
        f"{model}:steps=[{spec.nested}]"
        for plugin in REGISTRY.all(Step)
        for spec in variants(plugin)
        for model in ("naive-bayes", "logistic")
    ),
    "lda:shrinkage=0.5",
    "logistic:steps=[select(k=1,by=extra-trees(trees=5)),pca(k=3)]",
]


@pytest.mark.parametrize("data", TABLES.values(), ids=TABLES)
def test_every_plugin_takes_the_table(data):
    result = classify(data, SPECS, validation=Validation(folds=3), registry=REGISTRY)
    assert {model.name: model.error for model in result.models if model.error} == {}
    assert not [notice for notice in result.notices if "could not describe" in notice]
    inputs = [column for column in data.schema.inputs if data.frame[column.name].notna().any()]
    for model in result.models:
        json.dumps(model.details)
        for prediction in (model.scores.prediction, model.model.predict(to_matrix(data, inputs).X)):
            assert prediction.probabilities.min() >= 0, model.name
            np.testing.assert_allclose(prediction.probabilities.sum(axis=1), 1, err_msg=model.name)


def learning_scores(data, ids):
    """Return the lower of each model's AUC and balanced accuracy."""
    result = classify(data, ids, validation=Validation(folds=3), registry=REGISTRY)
    metrics = {model.name: result.metrics(model) for model in result.models}
    return {name: min(found["auc"], found["balanced_accuracy"]) for name, found in metrics.items()}


@pytest.mark.parametrize(
    ("data", "least_for_tlbo"),
    [(table(patients(150)), 0.75), (TABLES["one separating column"], 0.8)],
    ids=["plain", "one separating column"],
)
def test_every_classifier_learns(data, least_for_tlbo):
    # STAC's weak baselines score only the ones of a row's code, so they mostly favour one class whatever the row.
    weak = ("lernmatrix", "correlograph")
    ids = [plugin.id for plugin in CLASSIFIERS if not plugin.baseline and plugin.id not in weak]
    # A test below shows why TLBO cannot reach 0.8 on the plain table.
    least = dict.fromkeys(ids, 0.8) | dict.fromkeys(TLBO, least_for_tlbo)
    scores = learning_scores(data, ids)
    assert [name for name, score in scores.items() if not score > least[name]] == []


def test_tlbo_learns_from_measurements():
    scores = learning_scores(table(patients(150)[["marker", "age", "outcome"]]), TLBO)
    assert min(scores.values()) > 0.8


def test_tlbo_falls_short_because_its_cost_prefers_a_yes_no_column():
    """No better search would reach 0.8 on the plain table, as the cost itself is lowest for a worse rule.

    With columns from 0 to 1, a smoker lies a whole unit from a non-smoker, while the classes' mean markers lie
    about a third of one apart. Centres that part the smokers therefore cost 0.29 and have a balanced accuracy
    of 0.77, and centres that part the marker cost 0.47 although theirs is above 0.9.
    """
    frame = patients(150)
    inputs = pd.get_dummies(frame[["marker", "age", "ward"]]).assign(smoker=frame.smoker == "yes")
    X = minmax_scale(inputs.to_numpy(float))
    y = (frame.outcome == "ill").to_numpy(int)
    fitted = TlboClassifier(random_state=1).fit(X, y)
    owners = fitted.owners_

    def cost(centres):
        distances = cdist(X, centres.reshape(len(owners), -1), "sqeuclidean")
        is_of_class = owners == y[:, None]
        to_same = np.where(is_of_class, distances, np.inf).min(axis=1)
        to_other = np.where(is_of_class, np.inf, distances).min(axis=1)
        return np.average(to_same / (to_same + to_other), weights=1 / np.bincount(y)[y])

    def accuracy(centres):
        nearest = cdist(X, centres.reshape(len(owners), -1)).argmin(axis=1)
        return balanced_accuracy_score(y, owners[nearest])

    by_marker = np.tile(X.mean(axis=0), (len(owners), 1))
    by_marker[:, 0] = [X[y == owner, 0].mean() for owner in owners]
    assert accuracy(by_marker) > 0.9
    assert cost(by_marker) > cost(fitted.centres_) + 0.1

    # Another optimiser finds hardly a lower cost, and no better rule, even when it starts from the good one.
    starts = [by_marker, fitted.centres_, *np.random.default_rng(0).random((5, *by_marker.shape))]
    searches = [minimize(cost, start.ravel(), bounds=[(0, 1)] * start.size) for start in starts]
    best = min(searches, key=lambda search: search.fun)
    assert cost(fitted.centres_) < best.fun + 0.02
    assert accuracy(best.x) == pytest.approx(balanced_accuracy_score(y, inputs.smoker))
    assert accuracy(best.x) < 0.8


def test_declared_defaults_and_grids_are_valid_settings():
    assert REGISTRY.broken == []
    for plugin in [*CLASSIFIERS, *REGISTRY.all(Step)]:
        for parameter in plugin.parameters:
            for value in (parameter.default, *parameter.grid):
                assert parameter.parse(parameter.write(value)) == value
