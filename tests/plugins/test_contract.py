"""What every classifier and step must do, on tables that are ordinary in a clinic and awkward for a library."""

import json

import numpy as np
import pandas as pd
import pytest

from tables import noise, patients, table
from workbench.api import Registry, Validation, classify
from workbench.data.matrix import to_matrix
from workbench.notation.parameters import Choice, Flag, write_spec
from workbench.registry import Classifier, Step

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")

REGISTRY = Registry.discover()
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


@pytest.mark.parametrize(
    "data", [table(patients(150)), TABLES["one separating column"]], ids=["plain", "one separating column"]
)
def test_every_classifier_learns(data):
    # STAC's weak baselines score only the ones of a row's code, so they mostly favour one class whatever the row.
    weak = ("lernmatrix", "correlograph")
    ids = [plugin.id for plugin in CLASSIFIERS if not plugin.baseline and plugin.id not in weak]
    result = classify(data, ids, validation=Validation(folds=3), registry=REGISTRY)
    scores = {model.name: result.metrics(model) for model in result.models}
    # The TLBO classifiers start from clusters, which follow the uninformative ward as much as the marker.
    least = dict.fromkeys(scores, 0.8) | {"tlbo-km": 0.7, "tlbo-fcm": 0.7}
    assert [
        name for name, own in scores.items() if not min(own["auc"], own["balanced_accuracy"]) > least[name]
    ] == []


def test_declared_defaults_and_grids_are_valid_settings():
    assert REGISTRY.broken == []
    for plugin in [*CLASSIFIERS, *REGISTRY.all(Step)]:
        for parameter in plugin.parameters:
            for value in (parameter.default, *parameter.grid):
                assert parameter.parse(parameter.write(value)) == value
