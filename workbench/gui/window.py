"""The main window. It loads no heavy library, so it can be on the screen while they load behind it."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QMessageBox, QStackedWidget, QWidget

from workbench import __version__
from workbench.gui.jobs import Job
from workbench.gui.preferences import preferences, recent_files, remember_file, working_folder
from workbench.gui.studies import add_studies_menu
from workbench.gui.style import APPEARANCES, apply_appearance, unstyled
from workbench.gui.welcome import Welcome
from workbench.gui.widgets.basics import TABLE_FILES, action, ask_open_path, button, column, with_properties
from workbench.gui.widgets.notices import ErrorBar
from workbench.store.container import MODEL, PROJECT, Container
from workbench.system.bundled import resource, samples
from workbench.system.folders import plugin_folder
from workbench.system.log import log_file

if TYPE_CHECKING:
    from workbench.gui.projects import Projects
    from workbench.gui.workspace import Workspace
    from workbench.registry import Registry

TITLE = "Clinical ML Workbench"
TABLES_AND_PROJECTS = TABLE_FILES.replace("Tables (", f"Tables and projects (*.{PROJECT.ending} ")
ROOMY = QSize(1440, 880)
"""The window's first size. On a smaller screen it is maximised."""
HEAVY_MODULES = (
    "workbench.api",
    "workbench.store.project_file",
    "matplotlib.figure",
    "matplotlib.backends.backend_agg",
)


class MainWindow(QMainWindow):
    ready = Signal()

    def __init__(self) -> None:
        super().__init__()
        with_properties(self, acceptDrops=True)
        self.setWindowTitle(TITLE)
        self.resize(self.screen().availableSize().boundedTo(ROOMY))
        self._restyle()
        QApplication.styleHints().colorSchemeChanged.connect(self._restyle)

        self.workspace: Workspace | None = None
        self.projects: Projects | None = None
        self._registry: Registry | None = None
        self._wanted: Callable[[], None] | None = None
        self._retry = button("Reading options…", self._choose_reading, "quiet")
        self.errors = ErrorBar(self._retry)
        self.welcome = Welcome(TITLE, self.browse, self.open_file, self.show_compare)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(body := QWidget())
        self._body = column(self.errors, (self._pages, 1), on=body, gap=4)
        self._body.setContentsMargins(10, 0, 10, 10)
        self._add_menus()

        self._loading = Job(self)
        self._loading.finished.connect(self._loaded)
        self._loading.failed.connect(self.show_error)
        QTimer.singleShot(30, self, self._load)  # after the first paint

    def browse(self) -> None:
        if path := ask_open_path(self, "Open a table or a project", TABLES_AND_PROJECTS):
            self.open_file(path)

    def browse_projects(self) -> None:
        if path := self._ask_path(PROJECT):
            self.open_file(path)

    def browse_models(self) -> None:
        if path := self._ask_path(MODEL):
            self.open_model(path)

    def open_model(self, path: str) -> None:
        if self._registry is None:
            self._wanted = partial(self.open_model, path)
            return
        from workbench.gui.predict.window import ModelWindow

        ModelWindow(self, self._registry, path).show()
        self._remember(path)

    def open_file(self, path: str) -> None:
        self.errors.hide()
        if MODEL.claims(path):
            self.open_model(path)
            return
        self.welcome.status.setText(f"Opening {Path(path).name}…")
        if self.projects and PROJECT.claims(path):
            self.projects.open(path)
        elif self.workspace:
            self.workspace.session.open(path)
        else:
            self._wanted = partial(self.open_file, path)

    def show_compare(self) -> None:
        if self.workspace:
            self.workspace.go_to(self.workspace.compare)
            self._pages.setCurrentWidget(self.workspace)
        else:
            self._wanted = self.show_compare

    def show_error(self, message: str) -> None:
        self.welcome.status.setText("or drop a file here.")
        self._retry.hide()
        self.errors.set(message)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_dropped_file(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.projects:
            if not self.projects.may_discard(self.close):
                event.ignore()
                return
            self.projects.end()
        for job in self.findChildren(Job):
            job.close()

    def keep_for_recovery(self) -> None:
        """The program may be about to end without a chance to ask the user."""
        for job in self.findChildren(Job):
            job.deliver()
        if self.projects:
            self.projects.keep_for_recovery()

    def _ask_path(self, of: Container) -> str:
        kinds = f"{of.kind.capitalize()}s (*.{of.ending});;All files (*)"
        return QFileDialog.getOpenFileName(self, f"Open a {of.kind}", str(working_folder()), kinds)[0]

    def _load(self) -> None:
        self._loading.call(_load_libraries)

    def _loaded(self, registry: "Registry") -> None:
        import_module(
            "workbench.gui.projects"
        )  # and with it the tabs, in a turn of the event loop of its own
        QTimer.singleShot(10, self, partial(self._build, registry))

    def _build(self, registry: "Registry") -> None:
        from workbench.gui.projects import Projects
        from workbench.gui.workspace import Workspace

        self._registry = registry
        with unstyled():
            self.workspace = Workspace(registry, self.browse)
            self._pages.addWidget(self.workspace)
        self.projects = Projects(self.workspace)
        self._body.insertWidget(1, self.projects)
        self.projects.changed.connect(self._show_title)
        self.projects.used.connect(self._remember)
        self.projects.refused.connect(self.show_error)
        for arrived in (self.projects.opened, self.workspace.adopted):
            arrived.connect(self._leave_welcome)
        self.projects.add_actions(self._file_menu, self._quit)
        self.workspace.add_actions(self._file_menu, self._quit, self._edit_menu)
        self.workspace.refused.connect(self.show_error)
        session = self.workspace.session
        session.changed.connect(self._show_workspace)
        session.opened.connect(self._remember)
        session.unreadable.connect(self._retry.show)
        self.ready.emit()
        if self._wanted:
            self._wanted()

    def _show_workspace(self) -> None:
        if self.workspace and self.workspace.session.has_table:
            self._leave_welcome()

    def _leave_welcome(self) -> None:
        if self.workspace:
            self.errors.hide()
            self._pages.setCurrentWidget(self.workspace)

    def _show_title(self) -> None:
        if self.workspace and self.projects:
            session, path = self.workspace.session, self.projects.path
            name = path.name if path else session.state.data.name if session.has_table else ""
            mark = "*" if self.projects.unsaved else ""
            self.setWindowTitle(f"{name}{mark} – {TITLE}" if name else f"{TITLE}{mark}")

    def _remember(self, path: str) -> None:
        if Path(path).parent != resource("samples"):
            remember_file(path)

    def _choose_reading(self) -> None:
        if self.workspace:
            self.workspace.retry_reading()

    def _add_menus(self) -> None:
        bar = self.menuBar()
        self._file_menu = bar.addMenu("&File")
        opener = action(self._file_menu, "Open…", self.browse)
        opener.setShortcut(QKeySequence.StandardKey.Open)
        action(self._file_menu, "Open a project…", self.browse_projects)
        action(self._file_menu, "Open a model…", self.browse_models)
        self._recent_menu = self._file_menu.addMenu("Open recent")
        self._recent_menu.aboutToShow.connect(self._list_recent)
        sample_menu = self._file_menu.addMenu("Open a sample")
        for sample in samples():
            action(
                sample_menu,
                sample.title,
                partial(self.open_file, str(sample.path)),
                f"{sample.about}. {sample.credit}",
            )
        self._quit = action(self._file_menu, "Quit", self.close)
        self._quit.setShortcut("Ctrl+Q")

        self._edit_menu = bar.addMenu("&Edit")
        view, appearances = bar.addMenu("&View"), QActionGroup(self)
        for appearance in APPEARANCES:
            entry = appearances.addAction(action(view, appearance, partial(self._set_appearance, appearance)))
            entry.setCheckable(True)
            entry.setChecked(appearance == preferences().value("appearance", APPEARANCES[0]))
        add_studies_menu(self)
        help_menu = bar.addMenu("&Help")
        action(help_menu, "Plugin folder", _show_plugin_folder)
        action(help_menu, "Log", partial(_show, log_file()))
        action(help_menu, "About and credits", self._about)

    def _list_recent(self) -> None:
        self._recent_menu.clear()
        for path in recent_files():
            action(self._recent_menu, Path(path).name, partial(self.open_file, path), path)
        if self._recent_menu.isEmpty():
            self._recent_menu.addAction("Nothing yet").setEnabled(False)

    def _set_appearance(self, appearance: str) -> None:
        preferences().setValue("appearance", appearance)
        self._restyle()

    def _restyle(self) -> None:
        apply_appearance(str(preferences().value("appearance", APPEARANCES[0])))

    def _about(self) -> None:
        credits = "\n".join(f"{sample.title}: {sample.credit}" for sample in samples())
        QMessageBox.about(self, TITLE, f"{TITLE} {__version__}\n\nThe samples\n\n{credits}")


def _load_libraries() -> "Registry":
    for module in HEAVY_MODULES:
        import_module(module)
    from workbench.registry import Registry

    return Registry.discover()


def _dropped_file(dropped: QMimeData) -> str:
    return next((url.toLocalFile() for url in dropped.urls() if url.isLocalFile()), "")


def _show_plugin_folder() -> None:
    plugin_folder().mkdir(parents=True, exist_ok=True)
    _show(plugin_folder())


def _show(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
