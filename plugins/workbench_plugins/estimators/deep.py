"""Convolutional and recurrent networks that read a row's inputs as a sequence."""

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
        self.convolution = nn.Sequential()  # an empty one passes its input on
        self.lstm = None
        channels = 1
        if "cnn" in architecture:
            self.convolution = nn.Sequential(
                nn.ZeroPad1d(((width - 1) // 2, width // 2)),
                nn.Conv1d(1, units, width),
                nn.ReLU(),
                nn.MaxPool1d(2, ceil_mode=True),
            )
            steps = (steps + 1) // 2
            channels = units
        if "lstm" in architecture:
            self.lstm = nn.LSTM(channels, units, batch_first=True)
        # Every step's output is used: an input is no less important for being early in the row.
        self.dense = nn.Sequential(
            nn.Flatten(), nn.Linear(steps * units, 2 * units), nn.ReLU(), nn.Linear(2 * units, classes)
        )

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        sequence = self.convolution(rows[:, None]).transpose(1, 2)
        if self.lstm is not None:
            sequence, _ = self.lstm(sequence)
        return self.dense(sequence)


class SequenceNetwork(Network):
    """A convolution with max pooling, an LSTM, or one after the other, under a dense layer and a softmax.

    Adam minimises the cross-entropy, which is the mean of −log p(true class).

    Args:
        architecture: "cnn", "lstm" or "cnn-lstm".
        units: The filters of the convolution, and the cells of the LSTM.
        width: The number of neighbouring columns that a filter sees at once.
        rate: Adam's learning rate.
        batch: The rows in each step. With `None`, it is an eighth of them, from 32 to 256.
        epochs: The number of passes through the rows.
        validation: The share of the rows that is held out. They are only watched, and never end the training.
        random_state: The seed of the first weights, the held-out rows and the order of the rows.

    Attributes:
        losses_, accuracies_: A row for each epoch, with the value of the training rows as they were met, and
            then that of any held-out rows.

    References:
        LeCun, Bottou, Bengio and Haffner (1998), Gradient-based learning applied to document recognition.
        Hochreiter and Schmidhuber (1997), Long short-term memory, Neural Computation 9(8).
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
        self.architecture = architecture
        self.units = units
        self.width = width
        self.rate = rate
        self.batch = batch
        self.epochs = epochs
        self.validation = validation
        self.random_state = random_state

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
        inputs = torch.tensor(X, dtype=torch.float32)
        labels = torch.tensor(y)
        layers = self._layers()
        _load(layers, _initial_weights(layers, rng))
        optimizer = torch.optim.Adam(layers.parameters(), self.rate, fused=True)
        batch = self._batch(len(train))

        def pass_through(order: np.ndarray, batch_size: int) -> tuple[float, float]:
            """Return the mean loss and accuracy of these rows, and learn from them if gradients are on."""
            total_loss = 0.0
            correct = 0
            for rows in torch.tensor(order).split(batch_size):
                stop.check()
                logits = layers(inputs[rows])
                truth = labels[rows]
                loss = nn.functional.cross_entropy(logits, truth)
                if loss.requires_grad:
                    optimizer.zero_grad()
                    loss.backward()
                    optimizer.step()
                total_loss += loss.item() * len(rows)
                correct += (logits.argmax(dim=1) == truth).sum().item()
            return total_loss / len(order), correct / len(order)

        curves = 2 if len(held_out) else 1
        self.losses_ = np.zeros((self.epochs, curves))
        self.accuracies_ = np.zeros((self.epochs, curves))
        for epoch in range(self.epochs):
            with torch.enable_grad():
                self.losses_[epoch, 0], self.accuracies_[epoch, 0] = pass_through(
                    rng.permutation(train), batch
                )
            if len(held_out):
                with torch.no_grad():
                    self.losses_[epoch, 1], self.accuracies_[epoch, 1] = pass_through(
                        held_out, SCORED_AT_ONCE
                    )
        self.weights_ = nn.utils.parameters_to_vector(layers.parameters()).detach().numpy().copy()

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        # In double precision, a row's result does not depend on the rows beside it.
        layers = self._layers().double()
        _load(layers, self.weights_.astype(np.float64))
        inputs = torch.tensor(np.ascontiguousarray(X))
        with torch.no_grad():
            logits = [layers(rows) for rows in inputs.split(SCORED_AT_ONCE)]
        return torch.cat(logits).softmax(dim=1).numpy()

    def _layers(self) -> _Layers:
        """Return layers without values, whose making draws nothing from PyTorch's shared generator."""
        if self.architecture not in ARCHITECTURES:
            raise ValueError(f"architecture must be one of {', '.join(ARCHITECTURES)}.")
        torch.set_num_threads(1)  # so that sums are taken in one order; each thread has its own setting
        with torch.device("meta"):
            layers = _Layers(
                self.architecture, self.n_features_in_, self.units, self.width, len(self.classes_)
            )
        return layers.to_empty(device="cpu")


def _initial_weights(layers: nn.Module, rng: np.random.Generator) -> np.ndarray:
    """Draw uniform weights with a variance of 1 / (a unit's inputs). A bias has the range of its matrix."""
    draws = []
    bound = 1.0
    for weights in layers.parameters():
        if weights.ndim > 1:  # a matrix, which comes before its bias
            bound = np.sqrt(3 / weights[0].numel())
        draws.append(rng.uniform(-bound, bound, weights.numel()))
    return np.concatenate(draws, dtype=np.float32)


def _load(layers: nn.Module, weights: np.ndarray) -> None:
    expected = sum(parameter.numel() for parameter in layers.parameters())
    if weights.shape != (expected,):
        raise ValueError("The stored weights do not fit the network's layers.")
    nn.utils.vector_to_parameters(torch.tensor(weights), layers.parameters())
