"""Dressing the program in a theme."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from workbench.display.theme import DARK, LIGHT, Theme
from workbench.system.bundled import resource

APPEARANCES = ("System", "Light", "Dark")


def current_theme() -> Theme:
    return DARK if QApplication.palette().window().color() == QColor(DARK.window) else LIGHT


def apply_appearance(appearance: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    of_system = DARK if system_is_dark else LIGHT
    theme = {"Light": LIGHT, "Dark": DARK}.get(appearance, of_system)
    icons = resource("icons").as_posix()
    sheet = Template(resource("window.qss").read_text("utf-8")).safe_substitute(asdict(theme), icons=icons)
    if sheet != app.styleSheet():
        app.setPalette(_palette(theme))
        app.setStyleSheet(sheet)


@contextmanager
def unstyled() -> Iterator[None]:
    """Lift the style sheet while many widgets are built. Under it, each is styled anew whenever it is moved."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = app.styleSheet()
    app.setStyleSheet("")
    try:
        yield
    finally:
        app.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    colours = {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText),
        theme.surface: (role.Base, role.ToolTipBase),
        theme.raised: (role.AlternateBase,),
        theme.selection: (role.Highlight,),
        theme.faint: (role.PlaceholderText,),
        theme.accent: (role.Link, role.Accent),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in colours[theme.text]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return palette
