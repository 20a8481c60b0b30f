"""Every classifier and clusterer on real and awkward tables. `WORKBENCH_THOROUGH=1` takes all the public ones."""

import os

import numpy as np
import pytest

from workbench.api import Method, Refusal, Registry, Validation, classify, cluster, open_table, summary
from workbench.data.edits import apply_edits, edit_spec
from workbench.data.reading import SUFFIXES

ROWS, INPUTS = 1_000, 200
THIN = {"trees": 3, "epochs": 2, "learners": 4, "generations": 2, "folds": 2}
MEMBERS = "members=[naive-bayes,logistic,random-forest(trees=3)]"
AWKWARD = ["arff_all_missing_column.arff", "arff_instance_weights.arff", "csv_rare_class.csv"]

thorough = pytest.mark.skipif(not os.environ.get("WORKBENCH_THOROUGH"), reason="takes minutes")


def specs(registry, kind, optional):
    def thinned(plugin):
        has = {parameter.name for parameter in plugin.parameters}
        values = [f"{key}={value}" for key, value in THIN.items() if key in has]
        return f"{plugin.id}({','.join(values + [MEMBERS] * ('members' in has))})"

    plugins = [plugin for plugin in registry.of_kind(kind) if not plugin.unavailable]
    return [thinned(plugin) for plugin in plugins if optional or plugin.id not in ("cnn", "lstm", "cnn-lstm")]


def capped(data):
    edits = [edit_spec("drop", columns=[column.name for column in data.schema.inputs[INPUTS:]])]
    data = apply_edits(data, *edits * (len(data.schema.inputs) > INPUTS))
    if data.schema.target is None:
        return data
    return apply_edits(data, f"first:n={max(ROWS // len(data.class_counts), 4)}")


def failures(path, optional=False):
    data, registry = capped(open_table(path)), Registry.discover()
    results = [cluster(data, specs(registry, "clusterer", optional), workers=1, registry=registry)]
    if data.schema.target:
        models, halves = specs(registry, "classifier", optional), Validation(Method.K_FOLD, 2)
        results.append(classify(data, models, validation=halves, workers=1, registry=registry))
        for model in results[-1].models:
            assert model.error or np.isfinite(results[-1].metrics(model)["accuracy"])
    for result in results:
        assert len(summary(result)) >= len(result.models)
    return [f"{model.name}: {model.error}" for result in results for model in result.models if model.error]


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables(inputs, name):
    assert failures(inputs / name) == []


@thorough
def test_all_public_tables(shared):
    """Prints the tables that are refused as a whole, which the broken ones among them should be."""
    paths = [path for folder in ("inputs", "data") for path in sorted((shared / folder).rglob("*"))]
    paths, failed = [path for path in paths if path.suffix in SUFFIXES and path.stem != "MANIFEST"], {}
    for path in paths:
        try:
            if found := failures(path, optional=True):
                failed[path.name] = found
            print(path.name, *found, sep="\n    ")
        except Refusal as refusal:
            print(f"{path.name} is refused: {refusal}")
    assert failed == {}
