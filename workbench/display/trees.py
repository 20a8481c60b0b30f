"""A decision tree as a drawing. It grows from left to right, so that wide tests and long names fit."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.display.chart import Chart, short
from workbench.display.theme import NEUTRAL_COLOUR, class_colours
from workbench.registry import TreeView

if TYPE_CHECKING:
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure

LETTER, HEIGHT, GAP, DOWN = 0.056, 0.44, 0.2, 0.52
"""In inches at full size: a letter's width, a box's height, the gap to its children, and a line's height."""
READABLE = 0.45
MOST_LABELS = 600
LARGEST_INCHES = 60


@dataclass(frozen=True)
class Viewport:
    x: float
    y: float
    """The point of the drawing that lies at the top left."""
    zoom: float


class TreeDrawing:
    def __init__(self, tree: TreeView, positive: str | None = None) -> None:
        self.tree, self.colours = tree, class_colours(list(tree.classes), positive)
        self.title, self.note = tree.title, tree.note
        self.parents = np.array([node.parent for node in tree.nodes])
        self.is_leaf = np.bincount(self.parents[1:], minlength=len(self.parents)) == 0
        self.shares = np.array([node.shares for node in tree.nodes])
        self.width = 0.15 + LETTER * max(
            len(text) for at in range(len(tree.nodes)) for text in self._texts(at)
        )
        depths, lines = _places(self.parents.tolist(), self.is_leaf)
        self.x, self.y = depths * (self.width + GAP) + GAP / 2, lines * DOWN + (DOWN - HEIGHT) / 2
        self.size = self.x.max() + self.width + GAP, self.y.max() + DOWN

    def fitted(self, inches: tuple[float, float]) -> Viewport:
        """The whole tree in the middle of an area."""
        zoom = min(inches[0] / self.size[0], inches[1] / self.size[1], 1.1)
        return Viewport((self.size[0] - inches[0] / zoom) / 2, (self.size[1] - inches[1] / zoom) / 2, zoom)

    def opening(self, inches: tuple[float, float]) -> Viewport:
        """The whole tree if it can then be read; or else its root."""
        whole = self.fitted(inches)
        return whole if whole.zoom >= 0.7 else Viewport(0, 0, 0.9)

    def chart(self, viewport: Viewport | None = None) -> Chart:
        return Chart(self.title, partial(self._draw, viewport), self.note)

    @property
    def full_inches(self) -> tuple[float, float]:
        shrink = min(1, LARGEST_INCHES / max(self.size))
        return max(self.size[0] * shrink, 1), max(self.size[1] * shrink, 0.5)

    def _draw(self, viewport: Viewport | None, figure: Figure) -> None:
        from matplotlib.collections import LineCollection

        width, height = figure.get_size_inches()
        view = viewport or self.fitted((width, height))
        right, bottom = view.x + width / view.zoom, view.y + height / view.zoom
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(view.x, right), ylim=(bottom, view.y))
        axes.set_axis_off()

        x, y, up = self.x, self.y + HEIGHT / 2, self.parents[1:]
        bend = x[1:] - GAP / 2
        elbows = np.array(
            [(x[up] + self.width, y[up]), (bend, y[up]), (bend, y[1:]), (x[1:], y[1:])]
        ).transpose(2, 0, 1)
        axes.add_collection(LineCollection(list(elbows), colors=NEUTRAL_COLOUR, linewidths=min(view.zoom, 1)))

        seen = np.flatnonzero(
            (x + self.width > view.x) & (x < right) & (y + HEIGHT > view.y) & (y - HEIGHT < bottom)
        )
        left, top, verdicts = self.x[seen], self.y[seen], self.shares[seen].argmax(axis=1)
        tints = [
            (self.colours[v], 0.22) if leaf else (NEUTRAL_COLOUR, 0.16)
            for v, leaf in zip(verdicts, self.is_leaf[seen], strict=True)
        ]
        axes.add_collection(_boxes(left, top, left + self.width, top + HEIGHT, tints))
        for label, colour in enumerate(self.colours):
            start = left + self.width * self.shares[seen, :label].sum(axis=1)
            end = start + self.width * self.shares[seen, label]
            axes.add_collection(_boxes(start, top + HEIGHT - 0.045, end, top + HEIGHT, colour))

        if view.zoom >= READABLE and len(seen) <= MOST_LABELS:
            style: Any = {"size": 7.5 * view.zoom, "va": "center", "clip_on": True}
            for at in seen.tolist():
                (condition, rows), left = self._texts(at), self.x[at] + 0.06
                axes.text(left, self.y[at] + 0.12, condition, **style)
                axes.text(left, self.y[at] + 0.29, rows, alpha=1 if self.is_leaf[at] else 0.65, **style)

    def _texts(self, at: int) -> tuple[str, str]:
        node = self.tree.nodes[at]
        rows = f"{round(node.weight, 1):,g} {'row' if node.weight == 1 else 'rows'}"
        if self.is_leaf[at]:
            verdict = int(self.shares[at].argmax())
            right = f"{node.shares[verdict]:.0%} of " if node.weight else ""
            rows = f"→ {short(self.tree.classes[verdict], 18)}, {right}{rows}"
        return short(node.condition, 40), rows


def _places(parents: list[int], is_leaf: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each leaf has a line of its own, and a parent is level with its smallest branch, which keeps it in sight."""
    leaves = is_leaf.astype(int).tolist()
    for at in range(len(parents) - 1, 0, -1):
        leaves[parents[at]] += leaves[at]
    depth, line, next_line = [0] * len(parents), [0] * len(parents), [0] * len(parents)
    for at, parent in enumerate(parents[1:], 1):
        depth[at] = depth[parent] + 1
    for at in sorted(range(1, len(parents)), key=lambda at: (depth[at], leaves[at])):
        line[at], parent = next_line[parents[at]], parents[at]
        next_line[at], next_line[parent] = line[at], line[at] + leaves[at]
    return np.array(depth), np.array(line)


def _boxes(
    left: np.ndarray, top: np.ndarray, right: np.ndarray, bottom: np.ndarray, colours: Any
) -> PolyCollection:
    from matplotlib.collections import PolyCollection

    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)]).transpose(2, 0, 1)
    return PolyCollection(corners, facecolors=colours, linewidths=0)  # type: ignore[arg-type]
