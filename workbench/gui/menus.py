"""The View and Help menus, which have nothing to do with the open work."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QActionGroup, QDesktopServices
from PySide6.QtWidgets import QMainWindow, QMessageBox

from workbench import __version__
from workbench.gui.preferences import preferences
from workbench.gui.style import APPEARANCES, apply_appearance
from workbench.gui.widgets.basics import action
from workbench.system.bundled import samples
from workbench.system.folders import plugin_folder
from workbench.system.log import log_file


def chosen_appearance() -> str:
    return str(preferences().value("appearance", APPEARANCES[0]))


def add_view_menu(window: QMainWindow) -> None:
    menu = window.menuBar().addMenu("&View")
    one_of_them = QActionGroup(window)
    for appearance in APPEARANCES:
        entry = action(menu, appearance, partial(_choose_appearance, appearance))
        one_of_them.addAction(entry)
        entry.setCheckable(True)
        entry.setChecked(appearance == chosen_appearance())


def add_help_menu(window: QMainWindow, title: str) -> None:
    menu = window.menuBar().addMenu("&Help")
    action(menu, "Plugin folder", _show_plugin_folder)
    action(menu, "Log", partial(_show, log_file()))
    action(menu, "About and credits", partial(_show_about, window, title))


def _choose_appearance(appearance: str) -> None:
    preferences().setValue("appearance", appearance)
    apply_appearance(appearance)


def _show_about(window: QMainWindow, title: str) -> None:
    credits = "\n".join(f"{sample.title}: {sample.credit}" for sample in samples())
    QMessageBox.about(window, title, f"{title} {__version__}\n\nThe samples\n\n{credits}")


def _show_plugin_folder() -> None:
    plugin_folder().mkdir(parents=True, exist_ok=True)
    _show(plugin_folder())


def _show(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
