"""What a fitted model can show of itself, as plain values that any front end can place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class TableView:
    title: str
    columns: Mapping[str, Sequence[str | float]]
    note: str = ""


@dataclass(frozen=True)
class CurveView:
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
    """Of each class. A leaf predicts the largest."""


@dataclass(frozen=True)
class TreeView:
    title: str
    nodes: Sequence[TreeNode]
    classes: Sequence[str]
    note: str = ""


@dataclass(frozen=True)
class DendrogramView:
    title: str
    merges: Sequence[tuple[int, int, float, int]]
    """As in scipy's linkage matrix: the two clusters, their distance, and their rows together."""
    cut: float
    note: str = ""


@dataclass(frozen=True)
class TextView:
    title: str
    text: str
    note: str = ""


View: TypeAlias = TableView | CurveView | TreeView | DendrogramView | TextView
