"""Backpropagation of cross-entropy in mini-batches.

A layer is a matrix with a row for each unit, whose last column is the bias. A batch's signals have a column for
each row of the table and end in a row of ones, so that a layer is one matrix product each way.
"""

from typing import NamedTuple

import numpy as np
from numba import typeof

from workbench.engine.kernels import INT, STOP, array, compiled, kernel

OPTIMIZERS = ("adam", "rmsprop", "sgd")
ADAM, RMSPROP, SGD = range(3)
PROGRESS = 1e-4
"""The least fall in the loss that counts."""

real = np.float32
ZERO, ONE, EPSILON = real(0), real(1), real(1e-8)
Arrays = list[np.ndarray]


class Training(NamedTuple):
    relu: bool = True
    optimizer: int = ADAM
    rate: float = 0.0
    momentum: float = 0.0
    decay: float = 0.0
    """The L2 penalty's factor, beside the mean loss of a row."""
    batch: int = 1
    epochs: int = 1
    patience: int = 1


@compiled
def _layers(flat: np.ndarray, sizes: np.ndarray) -> Arrays:
    layers, start = [], 0
    for layer in range(len(sizes) - 1):
        units, inputs = sizes[layer + 1], sizes[layer] + 1
        layers.append(flat[start : start + units * inputs].reshape(units, inputs))
        start += units * inputs
    return layers


@compiled
def _signals(sizes: np.ndarray, rows: int) -> Arrays:
    return [np.ones((size + 1, rows), real) for size in sizes]


@compiled
def _forward(layers: Arrays, signals: Arrays, relu: bool) -> None:
    for layer in range(len(layers)):
        sums = signals[layer + 1][:-1]
        np.dot(layers[layer], signals[layer], sums)
        if layer < len(layers) - 1:
            _activate(sums.ravel(), relu)


@compiled
def _activate(sums: np.ndarray, relu: bool) -> None:
    for i in range(len(sums)):
        sums[i] = max(sums[i], ZERO) if relu else ONE / (ONE + np.exp(-sums[i]))


@compiled
def _cross_entropy(logits: np.ndarray, y: np.ndarray, rows: np.ndarray, errors: np.ndarray) -> float:
    """The batch's summed loss. `errors` gets the slope of its mean by each logit."""
    outputs, share, loss = len(logits) - 1, real(1 / len(rows)), 0.0
    # A lone sigmoid unit is a softmax in which the first class has a logit of 0.
    lone = int(outputs == 1)
    for row in range(len(rows)):
        truth = y[rows[row]] - lone
        top = ZERO if lone else logits[0, row]
        for unit in range(outputs):
            top = max(top, logits[unit, row])
        total = np.exp(-top) if lone else ZERO
        for unit in range(outputs):
            errors[unit, row] = np.exp(max(logits[unit, row] - top, real(-30)))
            total += errors[unit, row]
        for unit in range(outputs):
            errors[unit, row] = (errors[unit, row] / total - real(unit == truth)) * share
        loss += np.log(total) + top - (logits[truth, row] if truth >= 0 else ZERO)
    return loss


@compiled
def _backward(layers: Arrays, signals: Arrays, errors: Arrays, slopes: Arrays, relu: bool) -> None:
    for layer in range(len(layers) - 1, -1, -1):
        above = errors[layer + 1][:-1]
        np.dot(above, signals[layer].T, slopes[layer])
        if layer:
            np.dot(layers[layer].T, above, errors[layer])
            _through_activation(errors[layer].ravel(), signals[layer].ravel(), relu)


@compiled
def _through_activation(errors: np.ndarray, outputs: np.ndarray, relu: bool) -> None:
    for i in range(len(errors)):
        errors[i] *= real(outputs[i] > ZERO) if relu else outputs[i] * (ONE - outputs[i])


@compiled
def _penalise(layers: Arrays, slopes: Arrays, decay: np.float32) -> None:
    for layer in range(len(layers)):
        weights, slope = layers[layer], slopes[layer]
        for unit in range(len(weights)):
            for source in range(weights.shape[1] - 1):
                slope[unit, source] += decay * weights[unit, source]


@compiled
def _flushed(value: np.float32, least: float) -> np.float32:
    """What belongs to an idle unit decays into subnormal numbers, on which a processor is many times slower."""
    return ZERO if abs(value) < real(least) else value


@compiled
def _descend(weights: np.ndarray, slope: np.ndarray, moments: np.ndarray, step: int, how: Training) -> None:
    """All three optimizers follow a running sum of the slope. Two divide by its running root mean square."""
    rate, keep, gain, keep_square = how.rate, how.momentum, 1.0, 0.9
    if how.optimizer == ADAM:
        keep, gain, keep_square = 0.9, 0.1, 0.999
        rate *= np.sqrt(1 - keep_square ** float(step)) / (1 - keep ** float(step))
    elif how.optimizer == RMSPROP:
        keep = 0.0
    means, squares = moments[0], moments[1]
    for i in range(len(weights)):
        means[i] = move = _flushed(real(keep) * means[i] + real(gain) * slope[i], 1e-25)
        if how.optimizer != SGD:
            square = max(abs(slope[i]), real(1e-15)) ** 2
            squares[i] = real(keep_square) * squares[i] + real(1 - keep_square) * square
            move /= np.sqrt(squares[i]) + EPSILON
        weights[i] = _flushed(weights[i] - real(rate) * move, 1e-12)


@compiled
def _epoch(
    X: np.ndarray,
    y: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    weights: np.ndarray,
    moments: np.ndarray,
    step: int,
    learn: bool,
    how: Training,
    stop: np.ndarray,
) -> tuple[float, int]:
    """Go once through the rows in `order`. Returns their mean loss, and the steps taken so far."""
    slope = np.empty_like(weights)
    layers, slopes, loss = _layers(weights, sizes), _layers(slope, sizes), 0.0
    for start in range(0, len(order), how.batch):
        if stop[0]:
            break
        rows = order[start : start + how.batch]
        if start == 0 or len(rows) < how.batch:
            signals, errors = _signals(sizes, len(rows)), _signals(sizes, len(rows))
        _gather(X, rows, signals[0])
        _forward(layers, signals, how.relu)
        loss += _cross_entropy(signals[-1], y, rows, errors[-1])
        if learn:
            step += 1
            _backward(layers, signals, errors, slopes, how.relu)
            _penalise(layers, slopes, real(how.decay))
            _descend(weights, slope, moments, step, how)
    return loss / len(order), step


@compiled
def _gather(X: np.ndarray, rows: np.ndarray, inputs: np.ndarray) -> None:
    for row in range(len(rows)):
        values = X[rows[row]]
        for column in range(len(values)):
            inputs[column, row] = values[column]


@compiled
def _shuffle(order: np.ndarray) -> None:
    for last in range(len(order) - 1, 0, -1):
        other = int(np.random.random() * (last + 1))
        order[last], order[other] = order[other], order[last]


_INTEGERS = array(np.intp)


@kernel(
    *(array(real, 2), _INTEGERS, _INTEGERS, _INTEGERS, _INTEGERS, array(real), typeof(Training()), INT, STOP),
    fastmath={"contract"},
)
def train_in_batches(
    X: np.ndarray,
    y: np.ndarray,
    train: np.ndarray,
    held_out: np.ndarray,
    sizes: np.ndarray,
    initial: np.ndarray,
    how: Training,
    seed: int,
    stop: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and each epoch's loss on the training and the held-out rows.

    Training ends after `patience` epochs without progress. Held-out rows, if there are any, judge that, and
    choose the epoch whose weights are kept.
    """
    np.random.seed(seed)  # numba has one generator for each thread
    weights, order, judges = initial.copy(), train.copy(), held_out.copy()
    moments, losses = np.zeros((2, len(weights)), real), np.zeros((how.epochs, 2))
    kept, lowest, idle, step = weights, np.inf, 0, 0
    for epoch in range(how.epochs):
        _shuffle(order)
        for part in range(2 if len(judges) else 1):
            rows = judges if part else order
            loss, step = _epoch(X, y, rows, sizes, weights, moments, step, part == 0, how, stop)
            losses[epoch, part] = loss
        idle = 0 if loss < lowest - PROGRESS else idle + 1
        if loss < lowest:
            kept, lowest = weights.copy() if len(judges) else weights, loss
        if idle >= how.patience or stop[0]:
            break
    return kept, losses[: epoch + 1]
