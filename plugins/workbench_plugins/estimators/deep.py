"""Convolutional and recurrent networks that read a row's attributes as a sequence."""

from typing import Any

import numpy as np
import torch
from torch import nn

from workbench.engine import StopFlag
from workbench_plugins.estimators.network import Network

ARCHITECTURES = ("cnn", "lstm", "cnn-lstm")
SCORED_AT_ONCE = 512

# The first optimizer imports much of PyTorch, which threads must not do at the same time.
torch.optim.Adam([torch.zeros(1)])


class _Layers(nn.Module):
    def __init__(self, architecture: str, steps: int, units: int, width: int, classes: int) -> None:
        super().__init__()
        self.convolution, self.lstm, channels = nn.Sequential(), None, 1
        if "cnn" in architecture:
            self.convolution = nn.Sequential(
                nn.ZeroPad1d(((width - 1) // 2, width // 2)),
                nn.Conv1d(1, units, width),
                nn.ReLU(),
                nn.MaxPool1d(2, ceil_mode=True),
            )
            steps, channels = (steps + 1) // 2, units
        if "lstm" in architecture:
            self.lstm = nn.LSTM(channels, units, batch_first=True)
        # Every step's output is used: an attribute is no less important for being early in the row.
        self.dense = nn.Sequential(
            nn.Flatten(), nn.Linear(steps * units, 2 * units), nn.ReLU(), nn.Linear(2 * units, classes)
        )

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        sequence = self.convolution(rows[:, None]).transpose(1, 2)
        return self.dense(sequence if self.lstm is None else self.lstm(sequence)[0])


class SequenceNetwork(Network):
    """A convolution with max pooling, an LSTM, or one after the other, under a dense layer and a softmax.

    Adam minimises cross-entropy. `losses_` and `accuracies_` have a row for each epoch: the training rows' value
    as they were met, then that of the `validation` share of the rows, which is only watched.
    """

    def __init__(
        self,
        architecture: str = "cnn",
        units: int = 16,
        width: int = 3,
        rate: float = 0.01,
        batch: int | None = None,
        epochs: int = 20,
        validation: float = 0.1,
        random_state: Any = None,
    ) -> None:
        self.architecture, self.units, self.width = architecture, units, width
        self.rate, self.batch, self.epochs = rate, batch, epochs
        self.validation, self.random_state = validation, random_state

    def _validation_share(self) -> float:
        return self.validation

    def _fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        train: np.ndarray,
        held_out: np.ndarray,
        rng: np.random.Generator,
        stop: StopFlag,
    ) -> None:
        layers, inputs, labels = self._layers(), torch.tensor(X, dtype=torch.float32), torch.tensor(y)
        _load(layers, _initial_weights(layers, rng))
        optimizer = torch.optim.Adam(layers.parameters(), self.rate, fused=True)
        batch = self._batch(len(train))

        def run(order: np.ndarray, size: int) -> np.ndarray:
            """The mean loss and accuracy of these rows, which are learned from if gradients are on."""
            sums = np.zeros(2)
            for rows in torch.tensor(order).split(size):
                stop.check()
                logits, truth = layers(inputs[rows]), labels[rows]
                loss = nn.functional.cross_entropy(logits, truth)
                if loss.requires_grad:
                    optimizer.zero_grad()
                    loss.backward()
                    optimizer.step()
                sums += loss.item() * len(rows), (logits.argmax(dim=1) == truth).sum().item()
            return sums / len(order)

        history = np.zeros((self.epochs, 2 if len(held_out) else 1, 2))
        for epoch in history:
            with torch.enable_grad():
                epoch[0] = run(rng.permutation(train), batch)
            if len(held_out):
                with torch.no_grad():
                    epoch[1] = run(held_out, SCORED_AT_ONCE)
        self.losses_, self.accuracies_ = history[..., 0].copy(), history[..., 1].copy()
        self.weights_ = nn.utils.parameters_to_vector(layers.parameters()).detach().numpy().copy()

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        # In double precision, a row's result does not depend on the rows beside it.
        layers = self._layers().double()
        _load(layers, self.weights_.astype(np.float64))
        with torch.no_grad():
            logits = [layers(rows) for rows in torch.tensor(np.ascontiguousarray(X)).split(SCORED_AT_ONCE)]
        return torch.cat(logits).softmax(dim=1).numpy()

    def _layers(self) -> _Layers:
        """Layers without values, whose making draws nothing from PyTorch's shared random generator."""
        if self.architecture not in ARCHITECTURES:
            raise ValueError(f"architecture must be one of {', '.join(ARCHITECTURES)}.")
        torch.set_num_threads(1)  # so that sums are taken in one order; each thread has its own setting
        with torch.device("meta"):
            layers = _Layers(
                self.architecture, self.n_features_in_, self.units, self.width, len(self.classes_)
            )
        return layers.to_empty(device="cpu")


def _initial_weights(layers: nn.Module, rng: np.random.Generator) -> np.ndarray:
    """Uniform, with a variance of 1 / a unit's inputs. A bias comes after a matrix, and shares its range."""
    draws, bound = [], 1.0
    for weights in layers.parameters():
        if weights.ndim > 1:
            bound = np.sqrt(3 / weights[0].numel())
        draws.append(rng.uniform(-bound, bound, weights.numel()))
    return np.concatenate(draws, dtype=np.float32)


def _load(layers: nn.Module, weights: np.ndarray) -> None:
    if weights.shape != (sum(own.numel() for own in layers.parameters()),):
        raise ValueError("The stored weights do not fit the network's layers.")
    nn.utils.vector_to_parameters(torch.tensor(weights), layers.parameters())
