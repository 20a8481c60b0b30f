"""Works the real window on a table, and prints each action's time and the event loop's longest stall."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from workbench.display.view import Purpose
from workbench.gui import launch
from workbench.gui.jobs import Job
from workbench.gui.window import MainWindow
from workbench.registry import ModelSpec

QUIET_SECONDS = 0.1
"""Finished work may start more, so an action has ended once nothing has run for this long."""


class DrivenWindow(MainWindow):
    """A timer ticks as often as the event loop lets it, so the longest time between ticks is the stall."""

    def __init__(self) -> None:
        super().__init__()
        self._actions = self._script()
        self._begin("Until it is ready")
        timer = QTimer(self, interval=5)
        timer.timeout.connect(self._tick)
        timer.start()

    def _begin(self, name: str) -> None:
        now = perf_counter()
        self._action_name = name
        self._started = now
        self._last_tick = now
        self._last_busy = now
        self._longest_stall = 0.0

    def _script(self) -> Iterator[tuple[str, Callable[[], object]]]:
        tabs = self.workspace
        assert tabs
        yield "Open 1,000,000 rows", partial(self.open_file, sys.argv[1])
        views = tabs.preprocess.views
        for declared in tabs.session.state.profile.views:
            if declared.purpose is Purpose.SUMMARY:  # it is in sight from the start
                continue
            yield declared.title, partial(views.show_view, declared.id)
        rows = views.show_view("data")
        yield "Sort", lambda: rows.panel.grid.sort_by(2)
        yield "An edit", partial(tabs.session.edit, "keep:column=x1,test=above,values=-3")
        for tab, spec in ((tabs.cluster, "k-means"), (tabs.meta, ""), (tabs.classify, "naive-bayes")):
            tabs.go_to(tab)
            if spec:
                tab.picker.set_models([ModelSpec.parse(spec)])  # type: ignore[union-attr]
            yield f"Run {spec or 'Meta-learn'}", tab.run_bar.start.click
        for name, view_id in (("Intervals", "intervals"), ("ROC", "roc")):
            yield name, partial(tabs.classify.results.views.show_view, view_id)

    def _tick(self) -> None:
        now = perf_counter()
        self._longest_stall = max(self._longest_stall, now - self._last_tick)
        self._last_tick = now
        if self.workspace is None or any(job.running for job in self.findChildren(Job)):
            self._last_busy = now
        elif now - self._last_busy > QUIET_SECONDS:
            seconds = self._last_busy - self._started
            print(self._action_name, seconds, self._longest_stall, sep="\t", flush=True)
            name, act = next(self._actions, ("", partial(QApplication.exit, 0)))
            self._begin(name)
            act()


if __name__ == "__main__":
    launch.MainWindow = DrivenWindow  # type: ignore[misc]
    launch.launch(None)
