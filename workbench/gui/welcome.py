"""The first screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLayout, QPushButton, QWidget

from workbench.gui.preferences import recent_files
from workbench.gui.widgets.basics import (
    STRETCH,
    OneLine,
    button,
    caption,
    column,
    label,
    row,
    scrolling,
    with_properties,
)
from workbench.system.bundled import SampleTable, resource, samples

MOST_RECENT_SHOWN = 4
TILES_ACROSS = 2


class Welcome(QWidget):
    def __init__(
        self,
        title: str,
        browse: Callable[[], None],
        open_file: Callable[[str], None],
        compare: Callable[[], None],
    ) -> None:
        super().__init__()
        icon = label()
        icon.setPixmap(QIcon(str(resource("icons", "app.svg"))).pixmap(56, 56))
        purpose = label(
            "Open a table with a row for each patient, and see how well its outcome can be predicted.",
            "faint",
        )
        banner = row(icon, column(label(title, "title"), purpose, gap=0), STRETCH, gap=14)
        self.open_button = button("Open a table…", browse, "primary")
        self.compare_button = button("Compare many tables", compare)
        self.status = OneLine(
            "or drop a file here: CSV, Excel, ARFF, KEEL or a project. It stays on this computer.", "faint"
        )

        self.tiles = [_tile(sample, open_file) for sample in samples()]
        grid = QGridLayout()
        grid.setSpacing(8)
        for position, tile in enumerate(self.tiles):
            grid.addWidget(tile, *divmod(position, TILES_ACROSS))
        credit = "Public data, mostly from the UCI Machine Learning Repository. Point at one for its credit."

        page = with_properties(QWidget(), maximumWidth=900)
        column(
            banner,
            row(self.open_button, (self.status, 1), self.compare_button, gap=12),
            *_recent_row(open_file),
            column(label("Or try a sample", "heading"), grid, OneLine(credit, "faint")),
            on=page,
            margin=12,
            gap=20,
        )
        column(scrolling(STRETCH, row(STRETCH, (page, 100), STRETCH), STRETCH), on=self)


def _recent_row(open_file: Callable[[str], None]) -> list[QLayout]:
    """Return a row of buttons for the recent files, or nothing if there are none."""
    buttons = [
        button(caption(Path(path).name[:32]), partial(open_file, path), "quiet", path)
        for path in recent_files()[:MOST_RECENT_SHOWN]
    ]
    return [row(label("Recent", "heading"), *buttons, STRETCH)] if buttons else []


def _tile(sample: SampleTable, open_file: Callable[[str], None]) -> QPushButton:
    tile = with_properties(
        QPushButton(), objectName="tile", toolTip=sample.credit, accessibleName=sample.title
    )
    tile.clicked.connect(lambda: open_file(str(sample.path)))
    lines = [OneLine(sample.title, "heading"), OneLine(f"{sample.about} · {sample.rows:,} rows", "faint")]
    for line in lines:
        line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    layout = column(*lines, on=tile, gap=1)
    layout.setContentsMargins(12, 9, 12, 9)
    tile.setMinimumHeight(layout.sizeHint().height())
    return tile
