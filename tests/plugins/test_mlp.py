from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import check_estimator

from networks import NetworkContract, rows
from tables import patients, table
from workbench.api import classify
from workbench.engine import StopFlag
from workbench.engine.kernels import stop_byte
from workbench.errors import Refusal
from workbench_plugins.estimators.mlp import MultilayerPerceptron
from workbench_plugins.estimators.mlp_rows import train_by_rows


def mlp(**settings):
    return MultilayerPerceptron(**settings, random_state=0)


class TestContract(NetworkContract):
    @pytest.fixture(params=[{}, {"early_stopping": True}, {"preset": "weka"}], ids=str)
    def network(self, request):
        return mlp(**request.param)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("settings", [{"optimizer": "sgd"}, {"optimizer": "rmsprop", "hidden": ()}], ids=str)
def test_other_settings_keep_the_conventions(settings):
    check_estimator(mlp(**settings))


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "rmsprop"])
@pytest.mark.parametrize(
    ("activation", "classes"), [("relu", 2), ("sigmoid", 2), ("relu", 3), ("sigmoid", 3)]
)
def test_steps_follow_the_finite_difference_gradient(optimizer, activation, classes):
    X, y = rows(20, classes)
    settings = {"hidden": (3, 2), "activation": activation, "optimizer": optimizer, "batch": 20, "l2": 2}
    probe = mlp(**settings, rate=0, epochs=1).fit(X, y)
    weights = probe.weights_.astype(float)

    def objective(weights):
        probe.weights_ = weights
        penalty = sum(np.square(layer[:, :-1]).sum() for layer in probe.layers())
        return (penalty - np.log(probe.predict_proba(X)[np.arange(20), y]).sum()) / 20

    assert probe.losses_[0, 0] == pytest.approx(log_loss(y, probe.predict_proba(X)), rel=1e-5)
    mean = square = 0
    for step in (1, 2, 3):
        nudges = np.eye(len(weights)) * 1e-6
        slope = np.array([objective(weights + nudge) - objective(weights - nudge) for nudge in nudges]) / 2e-6
        if optimizer == "sgd":
            move = mean = 0.9 * mean + slope
        elif optimizer == "rmsprop":
            square = 0.9 * square + 0.1 * slope**2
            move = slope / (np.sqrt(square) + 1e-8)
        else:
            mean, square = 0.9 * mean + 0.1 * slope, 0.999 * square + 0.001 * slope**2
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        weights = weights - 0.02 * move
    np.testing.assert_allclose(mlp(**settings, rate=0.02, epochs=3).fit(X, y).weights_, weights, atol=2e-4)


@pytest.mark.parametrize(("units", "classes"), [(1, 3), (8, 8), (19, 10)])
def test_wekas_update_is_the_textbook_delta_rule_with_momentum(units, classes):
    X, y = rows(15, 3)
    X, rng = np.column_stack([X, np.ones(15)]), np.random.default_rng(0)
    lower, upper = rng.uniform(-1, 1, (units, 4)), rng.uniform(-1, 1, (classes, units + 1))
    ours = lower.copy(), upper.copy()
    train_by_rows(X, y, *ours, 4, stop_byte(StopFlag()))

    lower_change = upper_change = 0
    for inputs, label in [*zip(X, y, strict=True)] * 4:
        hidden = np.append(expit(lower @ inputs), 1)
        outputs = expit(upper @ hidden)
        delta = (np.eye(classes)[label] - outputs) * outputs * (1 - outputs)
        hidden_delta = (delta @ upper * hidden * (1 - hidden))[:-1]
        upper_change = 0.3 * np.outer(delta, hidden) + 0.2 * upper_change
        lower_change = 0.3 * np.outer(hidden_delta, inputs) + 0.2 * lower_change
        lower, upper = lower + lower_change, upper + upper_change
    np.testing.assert_allclose(ours[0], lower, atol=1e-5)
    np.testing.assert_allclose(ours[1], upper, atol=1e-5)


def test_wekas_network_has_its_shape_and_ignores_units():
    X, y = rows(40, 3)
    fitted, rescaled = mlp(preset="weka").fit(X, y), mlp(preset="weka").fit(X * 50 + 7, y)
    assert (fitted.sizes_.tolist(), len(fitted.losses_)) == ([3, 3, 3], 500)
    np.testing.assert_allclose(np.ptp((X - fitted.centre_) / fitted.scale_, axis=0), 2)
    np.testing.assert_allclose(fitted.predict_proba(X), rescaled.predict_proba(X * 50 + 7), atol=1e-3)


@pytest.mark.parametrize(("hidden", "weights"), [((6, 6), 73), ((20, 20), 521)])
def test_the_kyphosis_networks_have_their_published_sizes(hidden, weights):
    fitted = mlp(hidden=hidden, batch=25, epochs=500).fit(*rows(70))
    assert (len(fitted.weights_), len(fitted.losses_)) == (weights, 500)
    assert [layer.shape for layer in fitted.layers()] == [(m, n + 1) for n, m in pairwise([3, *hidden, 1])]


def test_early_stopping_keeps_the_best_epoch():
    X, y = rows(100)
    y = np.random.default_rng(0).permutation(y)
    fitted = mlp(early_stopping=True, epochs=200).fit(X, y)
    best = fitted.losses_[:, 1].argmin() + 1
    assert best < len(fitted.losses_) <= best + 10
    np.testing.assert_array_equal(fitted.weights_, mlp(early_stopping=True, epochs=best).fit(X, y).weights_)


def test_held_out_rows_keep_groups_together():
    rng = np.random.default_rng(0)
    groups = np.arange(60).repeat(6)
    X, y = rng.normal(size=(60, 30))[groups], groups % 2
    apart, together = (mlp(early_stopping=True).fit(X, y, own).losses_[:, 1].min() for own in (None, groups))
    assert apart < 0.1 < 0.4 < together
    assert mlp(early_stopping=True).fit(X, y, np.zeros(360)).losses_.shape[1] == 1


def test_divergence_is_refused():
    with pytest.raises(Refusal, match="Lower the learning rate"):
        mlp(optimizer="sgd", rate=10, l2=1e6).fit(*rows(100))


@pytest.mark.parametrize("setting", [{"hidden": (0,)}, {"batch": -1}, {"epochs": 0}, {"activation": "tanh"}])
def test_impossible_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        mlp(**setting).fit(*rows(20))


def test_a_run_reports_its_epochs():
    result = classify(table(patients(60)), ["mlp:hidden=[6,6],epochs=7,early_stopping=true"])
    assert result.models[0].details["epochs"] == 7
