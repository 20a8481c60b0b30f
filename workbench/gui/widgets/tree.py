"""A drawn tree that can be zoomed and dragged."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent, QWheelEvent

from workbench.display.trees import TreeDrawing, Viewport
from workbench.gui.widgets.basics import button
from workbench.gui.widgets.canvas import Canvas
from workbench.gui.widgets.panels import ChartPanel, Panel

ARROWS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}
ARROW_PIXELS = 80
ZOOM_STEP = 1.4
WHEEL_ZOOM_STEP = 1.2
WHEEL_NOTCH = 120
"""Qt gives the turn of a wheel in eighths of a degree."""
CLOSEST_ZOOM = 3


class TreePanel(Panel):
    kinds = ChartPanel.kinds

    def __init__(self) -> None:
        canvas = TreeCanvas()
        self.canvas = canvas
        super().__init__(
            canvas,
            button("Zoom in", partial(canvas.zoom, ZOOM_STEP), "quiet", "Or turn the wheel. Drag to move."),
            button("Zoom out", partial(canvas.zoom, 1 / ZOOM_STEP), "quiet"),
            button("Fit", canvas.fit, "quiet"),
        )
        canvas.drawing.failed.connect(self.say)

    def copy(self) -> None:
        if self.content:
            self._exporting.call(self.content.chart().encoded, "png", self.content.full_inches)

    def _display(self, content: TreeDrawing) -> None:
        self.canvas.set_tree(content)

    def _writer(self, content: TreeDrawing) -> Callable[[Path], None]:
        return partial(content.chart().save, inches=content.full_inches)


class TreeCanvas(Canvas):
    """Until the new view is drawn, the old picture is moved and stretched to where it belongs."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self._tree: TreeDrawing | None = None
        self.viewport = Viewport(0, 0, 1)
        self._pictured = self.viewport
        """The viewport of the picture on the screen."""
        self._being_drawn = self.viewport
        self._grip = QPointF()

    def set_tree(self, tree: TreeDrawing) -> None:
        self._tree = tree
        self.viewport = tree.opening(self.inches)
        self.set_chart(tree.chart(self.viewport))

    def fit(self) -> None:
        if self._tree:
            self._look(self._tree.fitted(self.inches))

    def zoom(self, factor: float, fixed: QPointF | None = None) -> None:
        """Zoom about a point that stays where it is, which is the centre unless one is given."""
        if self._tree is None:
            return
        old = self.viewport
        point = (fixed or QRectF(self.rect()).center()) / self.DPI
        farthest = self._tree.fitted(self.inches).zoom / 1.5
        zoom = min(max(old.zoom * factor, farthest), CLOSEST_ZOOM)
        shift = point * (1 / old.zoom - 1 / zoom)
        self._look(Viewport(old.x + shift.x(), old.y + shift.y(), zoom))

    def showEvent(self, event: QShowEvent) -> None:
        if self._tree and self.image is None:  # only now is the size known
            self.set_tree(self._tree)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(WHEEL_ZOOM_STEP ** (event.angleDelta().y() / WHEEL_NOTCH), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag(event.position() - self._grip)
        self._grip = event.position()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := ARROWS.get(Qt.Key(event.key())):
            self._drag(QPointF(*direction) * ARROW_PIXELS)
        elif event.text() in ("+", "=", "-"):
            self.zoom(1 / ZOOM_STEP if event.text() == "-" else ZOOM_STEP)
        else:
            super().keyPressEvent(event)

    def _drag(self, pixels: QPointF) -> None:
        old = self.viewport
        shift = pixels / self.DPI / old.zoom
        self._look(Viewport(old.x - shift.x(), old.y - shift.y(), old.zoom))

    def _look(self, viewport: Viewport) -> None:
        if self._tree:
            self.viewport = viewport
            self._chart = self._tree.chart(viewport)
            self.update()
            self._settled.start()

    def _draw(self) -> None:
        if not self.drawing.running:
            self._being_drawn = self.viewport
        super()._draw()

    def _drawn(self, pixels: np.ndarray) -> None:
        self._pictured = self._being_drawn
        super()._drawn(pixels)

    def _place(self, size: QSizeF) -> QRectF:
        now = self.viewport
        then = self._pictured
        corner = QPointF(then.x - now.x, then.y - now.y) * now.zoom * self.DPI
        return QRectF(corner, size * (now.zoom / then.zoom))
