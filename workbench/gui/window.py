"""The main window. It loads no heavy library, so it can be on the screen while they load behind it."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from workbench.gui.jobs import Job
from workbench.gui.menus import add_help_menu, add_view_menu, chosen_appearance
from workbench.gui.preferences import recent_files, remember_file
from workbench.gui.studies import add_studies_menu
from workbench.gui.style import apply_appearance, unstyled
from workbench.gui.welcome import Welcome
from workbench.gui.widgets.basics import TABLE_FILES, action, ask_open_path, button, column, with_properties
from workbench.gui.widgets.notices import ErrorBar
from workbench.store.container import MODEL, PROJECT, Container
from workbench.system.bundled import resource, samples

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
        self._when_ready: Callable[[], None] | None = None
        """What the user asked for while the libraries were still loading."""
        self._retry = button("Reading options…", self._choose_reading, "quiet")
        self.errors = ErrorBar(self._retry)
        self.welcome = Welcome(TITLE, self.browse, self.open_file, self.show_compare)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        body = QWidget()
        self.setCentralWidget(body)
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
            self._when_ready = partial(self.open_model, path)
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
            self._when_ready = partial(self.open_file, path)

    def show_compare(self) -> None:
        if self.workspace:
            self.workspace.go_to(self.workspace.compare)
            self._pages.setCurrentWidget(self.workspace)
        else:
            self._when_ready = self.show_compare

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
        """Copy the unsaved work now, as the program may end without a chance to ask the user."""
        for job in self.findChildren(Job):
            job.deliver()
        if self.projects:
            self.projects.keep_for_recovery()

    def _ask_path(self, container: Container) -> str:
        kinds = f"{container.kind.capitalize()}s (*.{container.ending});;All files (*)"
        return ask_open_path(self, f"Open a {container.kind}", kinds)

    def _load(self) -> None:
        self._loading.call(_load_libraries)

    def _loaded(self, registry: "Registry") -> None:
        # Importing the tabs and building them each take a turn of the event loop, so that the window stays alive.
        import_module("workbench.gui.projects")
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
        if self._when_ready:
            self._when_ready()

    def _show_workspace(self) -> None:
        if self.workspace and self.workspace.session.has_table:
            self._leave_welcome()

    def _leave_welcome(self) -> None:
        if self.workspace:
            self.errors.hide()
            self._pages.setCurrentWidget(self.workspace)

    def _show_title(self) -> None:
        if self.workspace is None or self.projects is None:
            return
        session = self.workspace.session
        mark = "*" if self.projects.unsaved else ""
        if self.projects.path:
            self.setWindowTitle(f"{self.projects.path.name}{mark} – {TITLE}")
        elif session.has_table:
            self.setWindowTitle(f"{session.state.data.name}{mark} – {TITLE}")
        else:
            self.setWindowTitle(f"{TITLE}{mark}")

    def _remember(self, path: str) -> None:
        if Path(path).parent != resource("samples"):
            remember_file(path)

    def _choose_reading(self) -> None:
        if self.workspace:
            self.workspace.retry_reading()

    def _add_menus(self) -> None:
        self._add_file_menu()
        self._edit_menu = self.menuBar().addMenu("&Edit")
        add_view_menu(self)
        add_studies_menu(self)
        add_help_menu(self, TITLE)

    def _add_file_menu(self) -> None:
        """Add what needs no library. The workspace and the projects put their entries before Quit."""
        menu = self.menuBar().addMenu("&File")
        self._file_menu = menu
        action(menu, "Open…", self.browse).setShortcut(QKeySequence.StandardKey.Open)
        action(menu, "Open a project…", self.browse_projects)
        action(menu, "Open a model…", self.browse_models)
        self._recent_menu = menu.addMenu("Open recent")
        self._recent_menu.aboutToShow.connect(self._list_recent)
        sample_menu = menu.addMenu("Open a sample")
        for sample in samples():
            open_sample = partial(self.open_file, str(sample.path))
            action(sample_menu, sample.title, open_sample, f"{sample.about}. {sample.credit}")
        self._quit = action(menu, "Quit", self.close)
        self._quit.setShortcut("Ctrl+Q")

    def _list_recent(self) -> None:
        self._recent_menu.clear()
        for path in recent_files():
            action(self._recent_menu, Path(path).name, partial(self.open_file, path), path)
        if self._recent_menu.isEmpty():
            self._recent_menu.addAction("Nothing yet").setEnabled(False)

    def _restyle(self) -> None:
        apply_appearance(chosen_appearance())


def _load_libraries() -> "Registry":
    for module in HEAVY_MODULES:
        import_module(module)
    from workbench.registry import Registry

    return Registry.discover()


def _dropped_file(dropped: QMimeData) -> str:
    return next((url.toLocalFile() for url in dropped.urls() if url.isLocalFile()), "")
