import os
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.special import expit, softmax

from networks import NetworkContract, rows
from workbench.registry import Context
from workbench_plugins.classifiers.deep import PLUGINS

CONTEXT = Context((), (), rows=0, seed=0)


@pytest.fixture
def make():
    if find_spec("torch") is None:
        (pytest.fail if os.environ.get("WORKBENCH_REQUIRE_DEEP") else pytest.skip)("PyTorch is not installed")
    return lambda id, **settings: next(own for own in PLUGINS if own.id == id).make(settings, CONTEXT)


class TestContract(NetworkContract):
    @pytest.fixture(params=["cnn", "lstm", "cnn-lstm"])
    def network(self, request, make):
        return make(request.param, epochs=4, rate=0.03)


def test_without_pytorch_each_names_the_line_that_installs_it(monkeypatch):
    monkeypatch.setattr("workbench.registry.plugin.find_spec", lambda name: None)
    assert all(plugin.unavailable.endswith('pip install ".[deep]"') for plugin in PLUGINS)


def test_the_layers_are_those_of_the_manual(make):
    X, y = rows(30, 3)
    fitted = make("cnn-lstm", units=2, epochs=2).fit(X, y)
    shapes = [(2, 3), 2, (8, 2), (8, 2), 8, 8, (4, 4), 4, (3, 4), 3]
    parts = np.split(fitted.weights_, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
    filters, bias, from_input, from_state, first, second, dense, dense_bias, top, top_bias = map(
        np.reshape, parts, shapes
    )
    for row, ours in zip(X, fitted.predict_proba(X), strict=True):
        maps = np.maximum([filters @ np.pad(row, 1)[start : start + 3] + bias for start in range(3)], 0)
        state, cell, states = np.zeros(2), 0, []
        for pooled in (maps[:2].max(axis=0), maps[2]):
            write, keep, new, read = np.split(from_input @ pooled + from_state @ state + first + second, 4)
            cell = expit(keep) * cell + expit(write) * np.tanh(new)
            state = expit(read) * np.tanh(cell)
            states += [*state]
        expected = softmax(top @ np.maximum(dense @ states + dense_bias, 0) + top_bias)
        np.testing.assert_allclose(ours, expected, atol=1e-6)


def test_curves_show_both_parts_and_validation_keeps_groups_together(make):
    groups = np.arange(60).repeat(6)
    X, y = np.random.default_rng(0).normal(size=(60, 30))[groups], groups % 2
    apart, together = (make("cnn", validation=0.3).fit(X, y, own) for own in (None, groups))
    loss, accuracy = PLUGINS[0].views(together, CONTEXT)
    assert [len(line) for line in loss.lines.values()] == [20, 20]
    assert accuracy.lines["Training rows"][-1] == 1
    assert accuracy.lines["Validation rows"][-1] < 0.8 < apart.accuracies_[-1, 1]


def test_pytorchs_shared_generator_is_left_alone(make):
    import torch

    before = torch.get_rng_state()
    make("cnn-lstm", epochs=1).fit(*rows(20)).predict(rows(5)[0])
    assert torch.equal(before, torch.get_rng_state())
