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


class TreePanel(Panel):
    kinds = ChartPanel.kinds

    def __init__(self) -> None:
        self.canvas = canvas = TreeCanvas()
        super().__init__(
            canvas,
            button("Zoom in", partial(canvas.zoom, 1.4), "quiet", "Or turn the wheel. Drag to move."),
            button("Zoom out", partial(canvas.zoom, 1 / 1.4), "quiet"),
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
        self.viewport = self._pictured = self._asked = Viewport(0, 0, 1)
        self._grip = QPointF()

    def set_tree(self, tree: TreeDrawing) -> None:
        self._tree, self.viewport = tree, tree.opening(self.inches)
        self.set_chart(tree.chart(self.viewport))

    def fit(self) -> None:
        if self._tree:
            self._look(self._tree.fitted(self.inches))

    def zoom(self, factor: float, fixed: QPointF | None = None) -> None:
        if self._tree:
            old, point = self.viewport, (fixed or QRectF(self.rect()).center()) / self.DPI
            zoom = min(max(old.zoom * factor, self._tree.fitted(self.inches).zoom / 1.5), 3)
            shift = point * (1 / old.zoom - 1 / zoom)
            self._look(Viewport(old.x + shift.x(), old.y + shift.y(), zoom))

    def showEvent(self, event: QShowEvent) -> None:
        if self._tree and self.image is None:  # only now is the size known
            self.set_tree(self._tree)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.2 ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag(event.position() - self._grip)
        self._grip = event.position()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := ARROWS.get(Qt.Key(event.key())):
            self._drag(QPointF(*direction) * 80)
        elif event.text() in ("+", "=", "-"):
            self.zoom(1 / 1.4 if event.text() == "-" else 1.4)
        else:
            super().keyPressEvent(event)

    def _drag(self, pixels: QPointF) -> None:
        old, shift = self.viewport, pixels / self.DPI / self.viewport.zoom
        self._look(Viewport(old.x - shift.x(), old.y - shift.y(), old.zoom))

    def _look(self, viewport: Viewport) -> None:
        if self._tree:
            self.viewport, self._chart = viewport, self._tree.chart(viewport)
            self.update()
            self._settled.start()

    def _draw(self) -> None:
        if not self.drawing.running:
            self._asked = self.viewport
        super()._draw()

    def _drawn(self, pixels: np.ndarray) -> None:
        self._pictured = self._asked
        super()._drawn(pixels)

    def _place(self, size: QSizeF) -> QRectF:
        now, then = self.viewport, self._pictured
        return QRectF(
            QPointF(then.x - now.x, then.y - now.y) * now.zoom * self.DPI, size * (now.zoom / then.zoom)
        )
