"""The multilayer perceptron, for classes and for a number."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy.special import expit, log_expit, softmax

from workbench.engine import StopFlag
from workbench.engine.kernels import stop_byte
from workbench_plugins.estimators.mlp_batches import OPTIMIZERS, Training, train_in_batches
from workbench_plugins.estimators.mlp_rows import train_by_rows
from workbench_plugins.estimators.network import AnyNetwork, Network
from workbench_plugins.estimators.regression import StandardRegressor

MOST_EPOCHS = 200
WEKA_EPOCHS = 500
WEKA_INITIAL_WEIGHT = 0.05


class _Perceptron(AnyNetwork):
    """Fully connected layers that are trained in mini-batches.

    `weights_` holds the layers one after another, and `losses_` a row for each epoch: the training loss, then
    any validation loss.
    """

    hidden: Sequence[int]
    activation: str
    optimizer: str
    rate: float
    momentum: float
    epochs: int | None
    l2: float
    early_stopping: bool
    validation: float
    patience: int
    sizes_: np.ndarray

    def layers(self) -> list[np.ndarray]:
        """Return each layer as a view of `weights_`: a row for each unit, with its bias last."""
        units = self.sizes_[1:]
        inputs = self.sizes_[:-1] + 1
        parts = np.split(self.weights_, np.cumsum(units * inputs)[:-1])
        return [part.reshape(shape) for part, *shape in zip(parts, units, inputs, strict=True)]

    def _validation_share(self) -> float:
        return self.validation if self.early_stopping else 0

    def _check_settings(self) -> None:
        self._check_choice("activation", ("relu", "sigmoid"))
        self._check_choice("optimizer", OPTIMIZERS)
        if any(count is not None and count < 1 for count in (*self.hidden, self.batch, self.epochs)):
            raise ValueError("hidden, batch and epochs must be at least 1.")

    def _check_choice(self, name: str, choices: tuple[str, ...]) -> None:
        if getattr(self, name) not in choices:
            raise ValueError(f"{name} must be one of {', '.join(choices)}.")

    def _fit_in_batches(
        self,
        X: np.ndarray,
        y: np.ndarray,
        train: np.ndarray,
        held_out: np.ndarray,
        rng: np.random.Generator,
        stop: StopFlag,
        *,
        outputs: int,
        squared_error: bool,
    ) -> None:
        self.sizes_ = np.array([X.shape[1], *self.hidden, outputs], np.intp)
        epochs = int(self.epochs or MOST_EPOCHS)
        may_end_early = self.epochs is None or len(held_out) > 0
        how = Training(
            squared_error=squared_error,
            relu=self.activation == "relu",
            optimizer=OPTIMIZERS.index(self.optimizer),
            rate=float(self.rate),
            momentum=float(self.momentum),
            decay=float(self.l2 / len(train)),
            batch=self._batch(len(train)),
            epochs=epochs,
            patience=int(self.patience) if may_end_early else epochs,
        )
        self.weights_, losses = train_in_batches(
            X.astype(np.float32),
            y.astype(np.float32),
            train=train,
            held_out=held_out,
            sizes=self.sizes_,
            initial=_initial_weights(self.sizes_, rng),
            how=how,
            seed=int(rng.integers(2**31)),
            stop=stop_byte(stop),
        )
        self.losses_ = losses[:, : 2 if len(held_out) else 1].copy()

    def _output_sums(self, signals: np.ndarray, activation: str) -> np.ndarray:
        """Return the weighted sum that each output unit gets for these rows."""
        for layer in self.layers():
            sums = signals @ layer[:, :-1].T + layer[:, -1]
            signals = expit(sums) if activation == "sigmoid" else np.maximum(sums, 0)
        return sums


def _initial_weights(sizes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return weights in Glorot and Bengio's (2010) range, which keeps the signals' variance alike in all layers."""
    layers = [
        rng.uniform(-1, 1, units * (inputs + 1)) * np.sqrt(6 / (inputs + units))
        for inputs, units in pairwise(sizes)
    ]
    return np.concatenate(layers, dtype=np.float32)


class MultilayerPerceptron(Network, _Perceptron):
    """Fully connected layers, trained by backpropagation (Rumelhart, Hinton and Williams, 1986).

    It minimises the rows' summed cross-entropy plus `l2`/2 × Σ weight², biases aside. Two classes share one
    sigmoid output; more get a softmax. With `epochs=None`, training ends once the loss has not fallen for
    `patience` epochs. With `early_stopping`, the loss on a `validation` share of the rows decides that.

    `preset="weka"` is Weka's default network, and heeds only `epochs` and `random_state`.
    """

    def __init__(
        self,
        hidden: Sequence[int] = (64,),
        activation: str = "relu",
        optimizer: str = "adam",
        rate: float = 0.003,
        momentum: float = 0.9,
        batch: int | None = None,
        epochs: int | None = None,
        l2: float = 1.0,
        early_stopping: bool = False,
        validation: float = 0.15,
        patience: int = 10,
        preset: str = "none",
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.optimizer = optimizer
        self.rate = rate
        self.momentum = momentum
        self.batch = batch
        self.epochs = epochs
        self.l2 = l2
        self.early_stopping = early_stopping
        self.validation = validation
        self.patience = patience
        self.preset = preset
        self.random_state = random_state

    def _validation_share(self) -> float:
        return 0 if self.preset == "weka" else super()._validation_share()

    def _fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        train: np.ndarray,
        held_out: np.ndarray,
        rng: np.random.Generator,
        stop: StopFlag,
    ) -> None:
        self._check_choice("preset", ("none", "weka"))
        self._check_settings()
        if self.preset == "weka":
            self._fit_as_weka(X, y, rng, stop)
        else:
            outputs = 1 if len(self.classes_) == 2 else len(self.classes_)
            self._fit_in_batches(X, y, train, held_out, rng, stop, outputs=outputs, squared_error=False)

    def _fit_as_weka(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator, stop: StopFlag) -> None:
        inputs = X.shape[1]
        classes = len(self.classes_)
        self.sizes_ = np.array([inputs, (inputs + classes) // 2, classes], np.intp)
        weight_count = self.sizes_[1:] @ (self.sizes_[:-1] + 1)
        self.weights_ = rng.uniform(-WEKA_INITIAL_WEIGHT, WEKA_INITIAL_WEIGHT, weight_count)

        # Each input is made to run from -1 to 1.
        low = X.min(axis=0)
        high = X.max(axis=0)
        self.centre_ = (low + high) / 2
        self.scale_ = np.where(high > low, (high - low) / 2, 1)

        order = rng.permutation(len(y))  # Weka shuffles once, not for each epoch
        rows = np.column_stack([(X[order] - self.centre_) / self.scale_, np.ones(len(y))])
        lower, upper = self.layers()
        losses = train_by_rows(rows, y[order], lower, upper, self.epochs or WEKA_EPOCHS, stop_byte(stop))
        self.losses_ = losses[:, None]

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        if self.preset == "weka":  # its sigmoid outputs are scaled to add up to 1
            sums = self._output_sums((X - self.centre_) / self.scale_, "sigmoid")
            return softmax(log_expit(sums), axis=1)
        sums = self._output_sums(X, self.activation)
        if sums.shape[1] == 1:
            return expit(sums * [-1, 1])
        return softmax(sums, axis=1)


class NumberPerceptron(StandardRegressor, _Perceptron):
    """The network of `MultilayerPerceptron` with one linear output.

    It minimises the rows' summed squared error in the standardised outcome plus `l2`/2 × Σ weight², biases aside.
    """

    def __init__(
        self,
        hidden: Sequence[int] = (64,),
        activation: str = "relu",
        optimizer: str = "adam",
        rate: float = 0.003,
        momentum: float = 0.9,
        batch: int | None = None,
        epochs: int | None = None,
        l2: float = 10.0,
        early_stopping: bool = False,
        validation: float = 0.15,
        patience: int = 10,
        random_state: Any = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.optimizer = optimizer
        self.rate = rate
        self.momentum = momentum
        self.batch = batch
        self.epochs = epochs
        self.l2 = l2
        self.early_stopping = early_stopping
        self.validation = validation
        self.patience = patience
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None, stop: StopFlag | None = None) -> Self:
        """Fit the network. Rows with the same value in `groups` are held out together or not at all."""
        X, y, _ = self._training_rows(X, y, None)
        self._train(X, y, strata=y > np.median(y), groups=groups, stop=stop or StopFlag())
        return self

    def _fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        train: np.ndarray,
        held_out: np.ndarray,
        rng: np.random.Generator,
        stop: StopFlag,
    ) -> None:
        self._check_settings()
        self._fit_in_batches(X, y, train, held_out, rng, stop, outputs=1, squared_error=True)

    def _predict_standard(self, X: np.ndarray) -> np.ndarray:
        return self._output_sums(X, self.activation)[:, 0]
