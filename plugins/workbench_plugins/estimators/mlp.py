"""The multilayer perceptron."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import expit, log_expit, softmax

from workbench.engine import StopFlag
from workbench.engine.kernels import stop_byte
from workbench_plugins.estimators.mlp_batches import OPTIMIZERS, Training, train_in_batches
from workbench_plugins.estimators.mlp_rows import train_by_rows
from workbench_plugins.estimators.network import Network

MOST_EPOCHS, WEKA_EPOCHS = 200, 500


class MultilayerPerceptron(Network):
    """Fully connected layers, trained by backpropagation (Rumelhart, Hinton and Williams, 1986).

    It minimises the rows' summed cross-entropy plus `l2`/2 × Σ weight², biases aside. Two classes share one
    sigmoid output; more get a softmax. With `epochs=None`, training ends once the loss has not fallen for
    `patience` epochs. With `early_stopping`, the loss on a `validation` share of the rows decides that.

    `preset="weka"` is Weka's default network, and heeds only `epochs` and `random_state`.

    `weights_` holds the layers one after another, and `losses_` a row for each epoch: the training loss, then
    any validation loss.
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
        self.hidden, self.activation, self.optimizer = hidden, activation, optimizer
        self.rate, self.momentum, self.batch, self.epochs, self.l2 = rate, momentum, batch, epochs, l2
        self.early_stopping, self.validation, self.patience = early_stopping, validation, patience
        self.preset, self.random_state = preset, random_state

    def _validation_share(self) -> float:
        return self.validation if self.early_stopping and self.preset != "weka" else 0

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
        self._check_choice("activation", ("relu", "sigmoid"))
        self._check_choice("optimizer", OPTIMIZERS)
        if any(count is not None and count < 1 for count in (*self.hidden, self.batch, self.epochs)):
            raise ValueError("hidden, batch and epochs must be at least 1.")
        if self.preset == "weka":
            self._fit_as_weka(X, y, rng, stop)
            return
        classes, epochs = len(self.classes_), int(self.epochs or MOST_EPOCHS)
        self.sizes_ = np.array([X.shape[1], *self.hidden, 1 if classes == 2 else classes], np.intp)
        # Glorot and Bengio's (2010) range keeps the signals' variance alike from layer to layer.
        draws = [rng.uniform(-1, 1, m * (n + 1)) * np.sqrt(6 / (n + m)) for n, m in pairwise(self.sizes_)]
        how = Training(
            relu=self.activation == "relu",
            optimizer=OPTIMIZERS.index(self.optimizer),
            rate=float(self.rate),
            momentum=float(self.momentum),
            decay=float(self.l2 / len(train)),
            batch=self._batch(len(train)),
            epochs=epochs,
            patience=int(self.patience) if self.epochs is None or len(held_out) else epochs,
        )
        initial, seed = np.concatenate(draws, dtype=np.float32), int(rng.integers(2**31))
        self.weights_, losses = train_in_batches(
            X.astype(np.float32), y, train, held_out, self.sizes_, initial, how, seed, stop_byte(stop)
        )
        self.losses_ = losses[:, : 2 if len(held_out) else 1].copy()

    def _fit_as_weka(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator, stop: StopFlag) -> None:
        inputs, classes = X.shape[1], len(self.classes_)
        self.sizes_ = np.array([inputs, (inputs + classes) // 2, classes], np.intp)
        self.weights_ = rng.uniform(-0.05, 0.05, self.sizes_[1:] @ (self.sizes_[:-1] + 1))
        low, high = X.min(axis=0), X.max(axis=0)
        self.centre_, self.scale_ = (low + high) / 2, np.where(high > low, (high - low) / 2, 1)
        order = rng.permutation(len(y))  # Weka shuffles once, not for each epoch
        rows = np.column_stack([(X[order] - self.centre_) / self.scale_, np.ones(len(y))])
        lower, upper = self.layers()
        losses = train_by_rows(rows, y[order], lower, upper, self.epochs or WEKA_EPOCHS, stop_byte(stop))
        self.losses_ = losses[:, None]

    def _check_choice(self, name: str, choices: tuple[str, ...]) -> None:
        if getattr(self, name) not in choices:
            raise ValueError(f"{name} must be one of {', '.join(choices)}.")

    def layers(self) -> list[np.ndarray]:
        """Views of `weights_`: a row for each unit, with its bias last."""
        units, inputs = self.sizes_[1:], self.sizes_[:-1] + 1
        parts = np.split(self.weights_, np.cumsum(units * inputs)[:-1])
        return [part.reshape(shape) for part, *shape in zip(parts, units, inputs, strict=True)]

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        weka = self.preset == "weka"
        signals = (X - self.centre_) / self.scale_ if weka else X
        for layer in self.layers():
            sums = signals @ layer[:, :-1].T + layer[:, -1]
            signals = expit(sums) if weka or self.activation == "sigmoid" else np.maximum(sums, 0)
        if sums.shape[1] == 1:
            return expit(sums * [-1, 1])
        return softmax(log_expit(sums) if weka else sums, axis=1)
