"""Backpropagation of cross-entropy or squared error in mini-batches.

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
ZERO = real(0)
ONE = real(1)
EPSILON = real(1e-8)

# What belongs to an idle unit decays towards the subnormal numbers, on which a processor is many times slower.
LEAST_WEIGHT = real(1e-12)
LEAST_SLOPE = real(1e-15)
LEAST_MOVE = real(1e-25)
LEAST_LOG_ODDS = real(-30)

Arrays = list[np.ndarray]


class Training(NamedTuple):
    squared_error: bool = False
    """Whether the outcome is a number. Otherwise it is a class, and the loss is cross-entropy."""
    relu: bool = True
    optimizer: int = ADAM
    rate: float = 0.0
    momentum: float = 0.0
    decay: float = 0.0
    """The L2 penalty's factor, beside the mean loss of a row."""
    batch: int = 1
    epochs: int = 1
    patience: int = 1


class _Learner(NamedTuple):
    """A network in training."""

    sizes: np.ndarray
    weights: np.ndarray
    mean_slopes: np.ndarray
    """The optimizer's running sum of each weight's slope."""
    mean_squares: np.ndarray
    """The running mean of that slope's square."""


@compiled
def _layers(flat: np.ndarray, sizes: np.ndarray) -> Arrays:
    """Return a view of `flat` for each layer."""
    layers = []
    start = 0
    for layer in range(len(sizes) - 1):
        units = sizes[layer + 1]
        inputs = sizes[layer] + 1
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
    """Return the batch's summed loss, and put the slope of its mean by each logit in `errors`."""
    outputs = len(logits) - 1
    share = real(1 / len(rows))
    # A lone sigmoid unit is a softmax in which the first class has no unit, and a logit of 0.
    is_lone = outputs == 1
    first_class_with_unit = 1 if is_lone else 0
    loss = 0.0
    for row in range(len(rows)):
        true_unit = int(y[rows[row]]) - first_class_with_unit
        top = ZERO if is_lone else logits[0, row]
        for unit in range(outputs):
            top = max(top, logits[unit, row])
        total = np.exp(-top) if is_lone else ZERO
        for unit in range(outputs):
            errors[unit, row] = np.exp(max(logits[unit, row] - top, LEAST_LOG_ODDS))
            total += errors[unit, row]
        for unit in range(outputs):
            target = ONE if unit == true_unit else ZERO
            errors[unit, row] = (errors[unit, row] / total - target) * share
        true_logit = logits[true_unit, row] if true_unit >= 0 else ZERO
        loss += np.log(total) + top - true_logit
    return loss


@compiled
def _squared_error(outputs: np.ndarray, y: np.ndarray, rows: np.ndarray, errors: np.ndarray) -> float:
    """Return the batch's summed loss, and put the slope of its mean by each output in `errors`."""
    loss = 0.0
    for row in range(len(rows)):
        miss = outputs[0, row] - y[rows[row]]
        errors[0, row] = miss * real(2 / len(rows))
        loss += miss * miss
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
    """Multiply each error by the slope of its unit's activation."""
    for i in range(len(errors)):
        errors[i] *= real(outputs[i] > ZERO) if relu else outputs[i] * (ONE - outputs[i])


@compiled
def _penalise(layers: Arrays, slopes: Arrays, decay: np.float32) -> None:
    """Add the slope of the L2 penalty, which spares the biases."""
    for layer in range(len(layers)):
        weights = layers[layer]
        slope = slopes[layer]
        for unit in range(len(weights)):
            for source in range(weights.shape[1] - 1):
                slope[unit, source] += decay * weights[unit, source]


@compiled
def _flushed(value: np.float32, least: np.float32) -> np.float32:
    return ZERO if abs(value) < least else value


@compiled
def _descend(learner: _Learner, slope: np.ndarray, step: int, how: Training) -> None:
    """Move the weights against a running sum of the slope. Adam and RMSprop divide by its root mean square."""
    rate = how.rate
    slope_memory = how.momentum
    slope_gain = 1.0
    square_memory = 0.9
    if how.optimizer == ADAM:
        slope_memory = 0.9
        slope_gain = 0.1
        square_memory = 0.999
        # Both running means start at 0, and this makes up for it.
        rate *= np.sqrt(1 - square_memory ** float(step)) / (1 - slope_memory ** float(step))
    elif how.optimizer == RMSPROP:
        slope_memory = 0.0

    _, weights, means, squares = learner
    for i in range(len(weights)):
        move = _flushed(real(slope_memory) * means[i] + real(slope_gain) * slope[i], LEAST_MOVE)
        means[i] = move
        if how.optimizer != SGD:
            square = max(abs(slope[i]), LEAST_SLOPE) ** 2
            squares[i] = real(square_memory) * squares[i] + real(1 - square_memory) * square
            move /= np.sqrt(squares[i]) + EPSILON
        weights[i] = _flushed(weights[i] - real(rate) * move, LEAST_WEIGHT)


@compiled
def _epoch(
    learner: _Learner,
    X: np.ndarray,
    y: np.ndarray,
    order: np.ndarray,
    step: int,
    learns: bool,
    how: Training,
    stop: np.ndarray,
) -> tuple[float, int]:
    """Go once through the rows in `order`. Return their mean loss, and the steps taken so far."""
    slope = np.empty_like(learner.weights)
    layers = _layers(learner.weights, learner.sizes)
    slopes = _layers(slope, learner.sizes)
    loss = 0.0
    for start in range(0, len(order), how.batch):
        if stop[0]:
            break
        rows = order[start : start + how.batch]
        if start == 0 or len(rows) < how.batch:
            signals = _signals(learner.sizes, len(rows))
            errors = _signals(learner.sizes, len(rows))
        _gather(X, rows, signals[0])
        _forward(layers, signals, how.relu)
        if how.squared_error:
            loss += _squared_error(signals[-1], y, rows, errors[-1])
        else:
            loss += _cross_entropy(signals[-1], y, rows, errors[-1])
        if learns:
            step += 1
            _backward(layers, signals, errors, slopes, how.relu)
            _penalise(layers, slopes, real(how.decay))
            _descend(learner, slope, step, how)
    return loss / len(order), step


@compiled
def _gather(X: np.ndarray, rows: np.ndarray, inputs: np.ndarray) -> None:
    """Copy these rows of the table into the columns of `inputs`."""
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
_REALS = array(real)


@kernel(
    *(array(real, 2), _REALS, _INTEGERS, _INTEGERS, _INTEGERS, _REALS, typeof(Training()), INT, STOP),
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
    """Return the weights, and each epoch's loss on the training and the held-out rows.

    Training ends after `patience` epochs without progress. Held-out rows, if there are any, judge that, and
    choose the epoch whose weights are kept.
    """
    np.random.seed(seed)  # numba has one generator for each thread
    weights = initial.copy()
    learner = _Learner(sizes, weights, np.zeros_like(weights), np.zeros_like(weights))
    # Both are copies, and so of one type, for which `_epoch` is compiled once.
    order = train.copy()
    judges = held_out.copy()
    losses = np.zeros((how.epochs, 2))
    kept_weights = weights
    lowest_loss = np.inf
    idle_epochs = 0
    step = 0
    for epoch in range(how.epochs):
        _shuffle(order)
        for part in range(2 if len(judges) else 1):
            learns = part == 0
            rows = order if learns else judges
            loss, step = _epoch(learner, X, y, rows, step=step, learns=learns, how=how, stop=stop)
            losses[epoch, part] = loss
        idle_epochs = 0 if loss < lowest_loss - PROGRESS else idle_epochs + 1
        if loss < lowest_loss:
            lowest_loss = loss
            kept_weights = weights.copy() if len(judges) else weights
        if idle_epochs >= how.patience or stop[0]:
            break
    return kept_weights, losses[: epoch + 1]
