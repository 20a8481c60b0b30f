"""A figure that can be drawn at any size, in either theme, to any format.

matplotlib is slow to load and most commands draw nothing. So no module that declares a figure imports it at the top.
"""

from __future__ import annotations

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.display.theme import LIGHT, Theme
from workbench.errors import Refusal
from workbench.system.files import atomic_write

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FONT_SIZE = 9
FORMATS = ("png", "svg", "pdf")

_DRAWING = threading.Lock()  # matplotlib's settings and font cache are process-wide


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    draw: Callable[[Figure], None]
    note: str = ""
    height: float = 3.2
    """The inches that it takes on a page of a report."""

    def pixels(self, inches: tuple[float, float], dpi: float, theme: Theme) -> np.ndarray:
        """Return the figure as rows of RGBA pixels."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        with self._figure(inches, theme, dpi) as figure:
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
            return np.array(canvas.buffer_rgba())

    def encoded(self, format: str, inches: tuple[float, float] = (7.0, 4.5)) -> bytes:
        """Return the figure for print: always light, and 300 dpi where it has pixels."""
        stream = BytesIO()
        with self._figure(inches, LIGHT, min(300, 9000 / max(inches))) as figure:
            figure.savefig(stream, format=format)
        return stream.getvalue()

    def save(self, path: str | Path, inches: tuple[float, float] = (7.0, 4.5)) -> None:
        format = Path(path).suffix.lower().removeprefix(".")
        if format not in FORMATS:
            raise Refusal("A figure's file name must end in .png, .svg or .pdf.")
        with atomic_write(path) as stream:
            stream.write(self.encoded(format, inches))

    @contextmanager
    def _figure(self, inches: tuple[float, float], theme: Theme, dpi: float) -> Iterator[Figure]:
        import matplotlib
        from matplotlib.figure import Figure

        warnings.filterwarnings("ignore", "constrained_layout not applied|Glyph .* missing from font")
        with _DRAWING, matplotlib.rc_context(_style(theme)):
            figure = Figure(inches, dpi, layout="constrained")
            self.draw(figure)
            yield figure
            # A figure is thousands of reference cycles, and the window would stall to collect them.
            for part in [*figure.findobj(), figure.canvas]:
                vars(part).clear()


def short(text: str, most: int = 24) -> str:
    """Return a user's name for something, on one line and short enough for a label."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most // 2 - 1) :]}"


def colour_legend(figure: Figure, labels: Sequence[str], colours: Sequence[str], title: str = "") -> None:
    from matplotlib.patches import Patch

    if labels:
        patches = [Patch(color=colour) for colour in colours]
        figure.legend(
            patches,
            list(map(short, labels)),
            loc="outside right upper",
            ncols=ceil(len(labels) / 18),
            title=short(title),
        )


def legend_beside(axes: Axes) -> None:
    """Put the labelled lines in a legend to the right of the plot."""
    lines = [line for line in axes.get_lines() if not str(line.get_label()).startswith("_child")]
    labels = [str(line.get_label()) for line in lines]
    # A legend taller than the plot would shrink it, so a long one takes smaller type and then columns.
    points = 72 * (axes.figure.bbox.height / axes.figure.dpi - 0.6)
    text_lines = "\n".join(labels).count("\n") + 1
    size = max(0.7 * FONT_SIZE, min(FONT_SIZE, points / (1.6 * text_lines)))
    columns = min(3, ceil(1.6 * text_lines * size / max(points, 1) - 1e-9))
    axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1.02, 1), fontsize=size, ncols=columns)


def unit_square(figure: Figure, x_label: str, y_label: str) -> Axes:
    figure.set_layout_engine("compressed")
    axes = figure.add_subplot(
        xlabel=x_label, ylabel=y_label, xlim=(-0.01, 1.01), ylim=(-0.01, 1.02), aspect=1
    )
    axes.grid()
    return axes


def heat_map(
    figure: Figure,
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    meaning: str,
    number_format: str = ".3f",
    **scale: Any,
) -> Axes:
    """Draw a grid of colours, with the numbers too if they fit. `scale` goes to `imshow`."""
    axes = figure.add_subplot()
    scale.setdefault("cmap", "Blues")
    image = axes.imshow(values, aspect="auto", **scale)
    size = min(9, max(5, 42 * figure.get_figheight() / len(rows)))
    slant: dict[str, Any] = {}
    if sum(map(len, columns)) > 50:
        slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(len(columns)), columns, size=size, **slant)
    axes.set_yticks(range(len(rows)), rows, size=size)
    if max(values.shape) <= 14:
        brightness = image.to_rgba(values)[..., :3] @ [0.3, 0.6, 0.1]
        for row, column in zip(*np.nonzero(~np.isnan(values)), strict=True):
            ink = "black" if brightness[row, column] > 0.5 else "white"
            axes.text(
                column,
                row,
                f"{values[row, column]:z{number_format}}",
                ha="center",
                va="center",
                color=ink,
                size=8,
            )
    figure.colorbar(image, label=meaning).ax.spines["outline"].set_visible(False)
    return axes


def _style(theme: Theme) -> Any:
    return {
        "text.parse_math": False,  # a column called $x_1$ is text
        "font.size": FONT_SIZE,
        "pdf.fonttype": 42,
        "figure.facecolor": theme.surface,
        "axes.facecolor": theme.surface,
        "axes.edgecolor": theme.border,
        "axes.labelcolor": theme.text,
        "axes.titlesize": 9,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "text.color": theme.text,
        "xtick.color": theme.faint,
        "ytick.color": theme.faint,
        "grid.color": theme.border,
        "grid.linewidth": 0.5,
        "legend.frameon": False,
    }
