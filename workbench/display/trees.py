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
    from matplotlib.axes import Axes
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure

# These are in inches at full size.
LETTER_WIDTH = 0.056
BOX_HEIGHT = 0.44
GAP = 0.2
"""Between a box and its children."""
LINE_HEIGHT = 0.52
SHARES_HEIGHT = 0.045
"""Of the bar at the foot of a box, which shows the classes' shares."""
LARGEST_INCHES = 60

READABLE_ZOOM = 0.45
MOST_LABELS = 600


@dataclass(frozen=True)
class Viewport:
    x: float
    y: float
    """The point of the drawing that lies at the top left."""
    zoom: float


class TreeDrawing:
    """`x` and `y` hold the top left corner of each node's box."""

    def __init__(self, tree: TreeView, positive: str | None = None) -> None:
        self.tree = tree
        self.title = tree.title
        self.note = tree.note
        self.colours = class_colours(list(tree.classes), positive)
        self.parents = np.array([node.parent for node in tree.nodes])
        self.is_leaf = np.bincount(self.parents[1:], minlength=len(self.parents)) == 0
        self.shares = np.array([node.shares for node in tree.nodes])
        longest = max(len(text) for node in range(len(tree.nodes)) for text in self._texts(node))
        self.width = 0.15 + LETTER_WIDTH * longest
        depths, lines = _places(self.parents.tolist(), self.is_leaf)
        self.x = depths * (self.width + GAP) + GAP / 2
        self.y = lines * LINE_HEIGHT + (LINE_HEIGHT - BOX_HEIGHT) / 2
        self.size = (self.x.max() + self.width + GAP, self.y.max() + LINE_HEIGHT)

    def fitted(self, inches: tuple[float, float]) -> Viewport:
        """Return the viewport that has the whole tree in the middle of an area."""
        zoom = min(inches[0] / self.size[0], inches[1] / self.size[1], 1.1)
        return Viewport((self.size[0] - inches[0] / zoom) / 2, (self.size[1] - inches[1] / zoom) / 2, zoom)

    def opening(self, inches: tuple[float, float]) -> Viewport:
        """Return the viewport of the whole tree if it can then be read, and otherwise that of its root."""
        whole = self.fitted(inches)
        return whole if whole.zoom >= 0.7 else Viewport(0, 0, 0.9)

    def chart(self, viewport: Viewport | None = None) -> Chart:
        return Chart(self.title, partial(self._draw, viewport), self.note, height=3.6)

    @property
    def full_inches(self) -> tuple[float, float]:
        shrink = min(1, LARGEST_INCHES / max(self.size))
        return max(self.size[0] * shrink, 1), max(self.size[1] * shrink, 0.5)

    def _draw(self, viewport: Viewport | None, figure: Figure) -> None:
        width, height = figure.get_size_inches()
        view = viewport or self.fitted((width, height))
        right = view.x + width / view.zoom
        bottom = view.y + height / view.zoom
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(view.x, right), ylim=(bottom, view.y))
        axes.set_axis_off()

        middle = self.y + BOX_HEIGHT / 2
        is_across = (self.x + self.width > view.x) & (self.x < right)
        is_level = (middle + BOX_HEIGHT > view.y) & (middle - BOX_HEIGHT < bottom)
        in_sight = np.flatnonzero(is_across & is_level)
        self._draw_branches(axes, view.zoom)
        self._draw_boxes(axes, in_sight)
        if view.zoom >= READABLE_ZOOM and len(in_sight) <= MOST_LABELS:
            self._draw_texts(axes, in_sight, view.zoom)

    def _draw_branches(self, axes: Axes, zoom: float) -> None:
        from matplotlib.collections import LineCollection

        middle = self.y + BOX_HEIGHT / 2
        parent = self.parents[1:]
        bend = self.x[1:] - GAP / 2
        corners = [
            (self.x[parent] + self.width, middle[parent]),
            (bend, middle[parent]),
            (bend, middle[1:]),
            (self.x[1:], middle[1:]),
        ]
        elbows = np.array(corners).transpose(2, 0, 1)
        axes.add_collection(LineCollection(list(elbows), colors=NEUTRAL_COLOUR, linewidths=min(zoom, 1)))

    def _draw_boxes(self, axes: Axes, nodes: np.ndarray) -> None:
        left = self.x[nodes]
        top = self.y[nodes]
        bottom = top + BOX_HEIGHT
        shares = self.shares[nodes]
        tints = [
            (self.colours[verdict], 0.22) if is_leaf else (NEUTRAL_COLOUR, 0.16)
            for verdict, is_leaf in zip(shares.argmax(axis=1), self.is_leaf[nodes], strict=True)
        ]
        axes.add_collection(_boxes(left, top, left + self.width, bottom, tints))
        for label, colour in enumerate(self.colours):
            start = left + self.width * shares[:, :label].sum(axis=1)
            end = start + self.width * shares[:, label]
            axes.add_collection(_boxes(start, bottom - SHARES_HEIGHT, end, bottom, colour))

    def _draw_texts(self, axes: Axes, nodes: np.ndarray, zoom: float) -> None:
        style: Any = {"size": 7.5 * zoom, "va": "center", "clip_on": True}
        for node in nodes.tolist():
            condition, rows = self._texts(node)
            left = self.x[node] + 0.06
            axes.text(left, self.y[node] + 0.12, condition, **style)
            axes.text(left, self.y[node] + 0.29, rows, alpha=1 if self.is_leaf[node] else 0.65, **style)

    def _texts(self, position: int) -> tuple[str, str]:
        """Return the two lines of a node's box."""
        node = self.tree.nodes[position]
        rows = f"{round(node.weight, 1):,g} {'row' if node.weight == 1 else 'rows'}"
        if self.is_leaf[position]:
            verdict = int(self.shares[position].argmax())
            right = f"{node.shares[verdict]:.0%} of " if node.weight else ""
            rows = f"→ {short(self.tree.classes[verdict], 18)}, {right}{rows}"
        return short(node.condition, 40), rows


def _places(parents: list[int], is_leaf: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's depth and line.

    Each leaf has a line of its own, and a parent is level with its smallest branch, which keeps it in sight.
    """
    children = range(1, len(parents))
    leaves = is_leaf.astype(int).tolist()
    for node in reversed(children):
        leaves[parents[node]] += leaves[node]
    depth = [0] * len(parents)
    for node in children:
        depth[node] = depth[parents[node]] + 1
    line = [0] * len(parents)
    next_free_line = [0] * len(parents)
    for node in sorted(children, key=lambda node: (depth[node], leaves[node])):
        parent = parents[node]
        line[node] = next_free_line[parent]
        next_free_line[node] = line[node]
        next_free_line[parent] = line[node] + leaves[node]
    return np.array(depth), np.array(line)


def _boxes(
    left: np.ndarray, top: np.ndarray, right: np.ndarray, bottom: np.ndarray, colours: Any
) -> PolyCollection:
    from matplotlib.collections import PolyCollection

    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)]).transpose(2, 0, 1)
    return PolyCollection(corners, facecolors=colours, linewidths=0)  # type: ignore[arg-type]
