"""The colour of each row in the figures that describe a table: that of its class, or of its band of a number."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.data.matrix import Matrix
from workbench.display.theme import CLASS_COLOURS, NEUTRAL_COLOUR
from workbench.evaluation.outcome import Outcome


@dataclass(frozen=True, eq=False)
class Shading:
    labels: tuple[str, ...]
    """The name of each shade. One more shade follows them, for the rows without an outcome."""
    colours: tuple[str, ...]
    """The colour of each shade, and of that last one."""
    of_rows: np.ndarray
    """Each row's shade."""

    @classmethod
    def of(cls, outcome: Outcome | None, table: Matrix) -> Self:
        """Return the shading of a table whose `y` holds classes. Without an outcome, all rows are alike."""
        if outcome is None or not table.classes:
            return cls((), (CLASS_COLOURS[0],), np.zeros(len(table), np.int32))
        colours = (*outcome.class_colours(table.classes), NEUTRAL_COLOUR)
        of_rows = np.where(table.y < 0, len(table.classes), table.y).astype(np.int32)
        return cls(tuple(table.classes), colours, of_rows)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, of_rows=self.of_rows[rows])

    def commonest(self, most: int) -> list[int]:
        """Return, in their order, the `most` named shades that have the most rows, and none that has no row."""
        sizes = np.bincount(self.of_rows, minlength=len(self.labels))[: len(self.labels)]
        largest = np.argsort(-sizes, kind="stable")[:most]
        return sorted(int(shade) for shade in largest if sizes[shade])
