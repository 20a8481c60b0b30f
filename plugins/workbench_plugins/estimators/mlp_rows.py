"""Backpropagation of squared error through one sigmoid layer, a row at a time, as in Weka's default network.

It is apart from the batch kernel because a row's whole step costs less than one call of a matrix product. Here a
layer has a column for each unit, and idle columns up to a multiple of `LANES`.
"""

from typing import Any

import numpy as np

from workbench.engine.kernels import INT, STOP, array, compiled, kernel
from workbench_plugins.estimators.lanes import LANES, load, store

RATE = 0.3
MOMENTUM = 0.2
IDLE_OUTPUT = 0.5
"""What an idle unit puts out. With that as its target too, it never learns."""
LARGEST_SUM = 20.0
"""Beyond this, the sigmoid is 0 or 1 in single precision."""
TRACE = 1e-30
"""Keeps a fading change clear of the subnormal numbers, on which a processor is many times slower."""


def train_by_rows(
    X: np.ndarray, y: np.ndarray, lower: np.ndarray, upper: np.ndarray, epochs: int, stop: np.ndarray
) -> np.ndarray:
    """Train both layers in place, and return each epoch's mean squared error. `X` ends in a column of ones."""
    padded_lower = _padded(lower.T)
    padded_upper = _padded(upper.T)
    targets = _padded(np.eye(len(upper)), IDLE_OUTPUT)
    rows = X.astype(np.float32, order="C")
    losses = _train(rows, y, targets, lower=padded_lower, upper=padded_upper, epochs=epochs, stop=stop)
    lower[:] = padded_lower.T[: len(lower)]
    upper[:] = padded_upper.T[: len(upper)]
    return losses / (len(y) * len(upper))


def _padded(matrix: np.ndarray, value: float = 0) -> np.ndarray:
    """Return the matrix with columns of `value` added, up to a multiple of `LANES`."""
    widths = (0, 0), (0, -matrix.shape[1] % LANES)
    return np.pad(matrix, widths, constant_values=value).astype(np.float32, order="C")


@compiled
def _sigmoid(x: Any) -> Any:
    """Return 1 / (1 + exp(−x)). exp(−x) is the 16th power of exp(−x/16), for which a short series will do."""
    t = min(max(x, -LARGEST_SUM), LARGEST_SUM) * (-1 / 16)
    square = t * t
    # The Taylor series is summed in parts that the processor can work on at once.
    power = (
        (1 + t)
        + square * (1 / 2 + t * (1 / 6))
        + square * square * (1 / 24 + t * (1 / 120) + square * (1 / 720))
    )
    for _ in range(4):
        power = power * power
    return 1 / (1 + power)


@compiled
def _forward(weights: np.ndarray, inputs: np.ndarray, row: int, outputs: np.ndarray) -> None:
    """Set a layer's outputs for one row of its inputs."""
    bias = len(weights) - 1
    for units in range(0, weights.shape[1], LANES):
        total = load(weights, bias, units)
        for source in range(bias):
            total = total + load(weights, source, units) * inputs[row, source]
        store(outputs, 0, units, _sigmoid(total))


@compiled
def _update(
    weights: np.ndarray,
    changes: np.ndarray,
    inputs: np.ndarray,
    row: int,
    blame: np.ndarray,
    outputs: np.ndarray,
) -> None:
    """Apply the delta rule. `blame` is the way in which each of the layer's `outputs` should move."""
    for units in range(0, weights.shape[1], LANES):
        output = load(outputs, 0, units)
        step = load(blame, 0, units) * (RATE * output * (1 - output))
        for source in range(len(weights)):
            change = step * inputs[row, source] + (MOMENTUM * load(changes, source, units) + TRACE)
            store(changes, source, units, change)
            store(weights, source, units, load(weights, source, units) + change)


_ROWS = array(np.float32, 2)
_LAYER = array(np.float32, 2, writable=True)
_TRAINING_ROWS = (_ROWS, array(np.intp), _ROWS)


@kernel(*_TRAINING_ROWS, _LAYER, _LAYER, INT, STOP, fastmath={"contract"})
def _train(
    X: np.ndarray,
    y: np.ndarray,
    targets: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
    epochs: int,
    stop: np.ndarray,
) -> np.ndarray:
    """Train the layers in place, and return each epoch's summed squared error."""
    units = len(upper) - 1
    classes = len(targets)
    hidden, blame = np.zeros((2, 1, lower.shape[1] + 1), np.float32)
    outputs, misses, errors = np.zeros((3, 1, upper.shape[1]), np.float32)
    lower_changes = np.zeros_like(lower)
    upper_changes = np.zeros_like(upper)
    losses = np.zeros(epochs)
    for epoch in range(epochs):
        for row in range(len(X)):
            if stop[0]:
                return losses
            _forward(lower, X, row, hidden)
            hidden[0, units] = 1  # the input of the upper layer's biases
            _forward(upper, hidden, 0, outputs)

            for labels in range(0, classes, LANES):
                output = load(outputs, 0, labels)
                miss = load(targets, y[row], labels) - output
                store(misses, 0, labels, miss)
                store(errors, 0, labels, miss * (output * (1 - output)))
            for unit in range(units):
                total = np.float32(0)
                for label in range(classes):
                    total += upper[unit, label] * errors[0, label]
                blame[0, unit] = total

            _update(upper, upper_changes, hidden, 0, misses, outputs)
            _update(lower, lower_changes, X, row, blame, hidden)

            loss = np.float32(0)
            for label in range(classes):
                loss += misses[0, label] ** 2
            losses[epoch] += loss
    return losses
