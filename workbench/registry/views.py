"""What a fitted model can show of itself, as plain values that any front end can place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class TableView:
    """A table, given as each column's heading and values."""

    title: str
    columns: Mapping[str, Sequence[str | float]]
    note: str = ""


@dataclass(frozen=True)
class CurveView:
    """Lines over a count, such as a loss by epoch."""

    title: str
    x_label: str
    y_label: str
    lines: Mapping[str, Sequence[float]]
    """Each line's values at x = 1, 2, 3…"""
    note: str = ""


@dataclass(frozen=True)
class TreeNode:
    parent: int
    """Position of the parent, which comes earlier in the tree's nodes; -1 for the root."""
    condition: str
    """What leads here from the parent."""
    weight: float
    shares: tuple[float, ...]
    """The share of each class here. A leaf predicts the class with the largest."""


@dataclass(frozen=True)
class TreeView:
    """A decision tree, as a list of nodes that starts with the root."""

    title: str
    nodes: Sequence[TreeNode]
    classes: Sequence[str]
    note: str = ""


@dataclass(frozen=True)
class DendrogramView:
    """The merges of a hierarchical clustering, and the distance at which it is cut into clusters."""

    title: str
    merges: Sequence[tuple[int, int, float, int]]
    """As in scipy's linkage matrix: the two clusters, their distance, and their rows together."""
    cut: float
    note: str = ""


@dataclass(frozen=True)
class TextView:
    """A passage of plain text."""

    title: str
    text: str
    note: str = ""


PluginView: TypeAlias = TableView | CurveView | TreeView | DendrogramView | TextView
