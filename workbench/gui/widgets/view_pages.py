"""A result's views as sub-tabs. Only those that apply are offered."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QTabWidget, QWidget

from workbench.display.view import Purpose, Subject, View
from workbench.gui.widgets.basics import STRETCH, caption, column, row
from workbench.gui.widgets.view_panel import ViewPanel, ViewWidget


class Page(QWidget):
    """The views of one sub-tab. If there are several, a row of small buttons chooses among them."""

    def __init__(self) -> None:
        super().__init__()
        self.bar = QTabBar(expanding=False)
        self.bar.setObjectName("pills")
        self._stack = QStackedWidget()
        self.widgets: dict[str, QWidget] = {}
        self.bar.currentChanged.connect(self._show)
        layout = column(row(self.bar, STRETCH), (self._stack, 1), on=self, gap=4)
        layout.setContentsMargins(0, 6, 0, 0)

    def set_widgets(self, widgets: Mapping[str, QWidget]) -> None:
        """Offer these widgets under their titles. The title that was chosen stays so."""
        if list(widgets.items()) == list(self.widgets.items()):
            return
        chosen = self.bar.tabText(self.bar.currentIndex())
        self.widgets = dict(widgets)
        titles = [caption(title) for title in widgets]
        with QSignalBlocker(self.bar):
            while self.bar.count():
                self.bar.removeTab(0)
            for title, widget in zip(titles, widgets.values(), strict=True):
                self.bar.addTab(title)
                if self._stack.indexOf(widget) < 0:
                    self._stack.addWidget(widget)
            self.bar.setCurrentIndex(titles.index(chosen) if chosen in titles else 0)
        self.bar.setVisible(len(titles) > 1)
        self._show(self.bar.currentIndex())

    def _show(self, position: int) -> None:
        self._stack.setCurrentWidget(list(self.widgets.values())[position])


class ViewPages(QTabWidget):
    """`special` has a tab's own widgets for some views, by their ids.

    `tools` are further pages that work with the subject, and `leading` pages need none. Both go by their titles.
    """

    seen = Signal(object, object)
    """The user has seen this view, with these picks."""

    def __init__(
        self,
        special: Mapping[str, ViewWidget] | None = None,
        tools: Mapping[str, ViewWidget] | None = None,
        leading: Mapping[str, QWidget] | None = None,
    ) -> None:
        super().__init__(documentMode=True)
        self._special = special or {}
        self._tools = tools or {}
        self._leading = leading or {}
        self._panels: dict[View[Any], ViewPanel] = {}
        self._pages: dict[str, Page] = {}
        self._placed: dict[str, tuple[ViewWidget, Subject[Any]]] = {}
        for widget in [*self._special.values(), *self._tools.values()]:
            widget.setParent(self)
            widget.hide()
        for widget in self._special.values():
            widget.seen.connect(self.seen)

    def place(self, views: Sequence[View[Any]], subject: Subject[Any]) -> None:
        """Offer the views that apply to the subject. Those of the whole run stay as they are for another model."""
        by_page = {title: {title: widget} for title, widget in self._leading.items()}
        before = self._placed
        self._placed = {}
        for view in views:
            if view.purpose is Purpose.HEADLINE or not view.applies(subject):
                continue
            widget = self._widget_for(view)
            by_page.setdefault(view.page or view.title, {})[view.title] = widget
            self._placed[view.id] = (widget, subject)
            earlier, was_given = before.get(view.id, (None, subject))
            is_same_run = was_given.result is subject.result and was_given.picks == subject.picks
            if earlier is not widget or view.of_model or not is_same_run:
                widget.set_subject(subject)
        on_offer = [widget for widget, _ in self._placed.values()]
        for panel in self._panels.values():
            if panel not in on_offer:
                panel.say("")  # or it would keep an earlier run in memory
        for tool in self._tools.values():
            tool.set_subject(subject)
        self._set_pages(by_page | {title: {title: tool} for title, tool in self._tools.items()})

    @property
    def ids(self) -> list[str]:
        """The ids of the views on offer."""
        return list(self._placed)

    def widget_of(self, id: str) -> Any:
        """Return the widget of a view that is on offer."""
        return self._placed[id][0]

    def show_view(self, id: str) -> Any:
        """Bring a view into sight, and return its widget."""
        widget = self.widget_of(id)
        page = next(page for page in self._pages.values() if page.isAncestorOf(widget))
        page.bar.setCurrentIndex(list(page.widgets.values()).index(widget))
        self.setCurrentWidget(page)
        return widget

    def _widget_for(self, view: View[Any]) -> ViewWidget:
        if view.id in self._special:
            return self._special[view.id]
        if view not in self._panels:
            self._panels[view] = ViewPanel(view)
            self._panels[view].setParent(self)
            self._panels[view].seen.connect(self.seen)
        return self._panels[view]

    def _set_pages(self, by_page: Mapping[str, Mapping[str, QWidget]]) -> None:
        for title, widgets in by_page.items():
            if title not in self._pages:
                self._pages[title] = Page()
            self._pages[title].set_widgets(widgets)
        pages = [self._pages[title] for title in by_page]
        if pages == [self.widget(position) for position in range(self.count())]:
            return
        current = self.currentWidget()
        # Pages go and come one by one, since a page that came into sight in between would start its work.
        for position in reversed(range(self.count())):
            if self.widget(position) is not current:
                self.removeTab(position)
        for position, (title, page) in enumerate(zip(by_page, pages, strict=True)):
            if page is not current:
                self.insertTab(position, page, caption(title))
        if current and current not in pages:
            self.setCurrentIndex(0)
            self.removeTab(self.indexOf(current))
