"""A restless user. `WORKBENCH_THOROUGH=1` makes 200 rounds of it."""

import ctypes
import gc
import os
import random
import sys
import threading
import weakref

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QTabWidget

from tables import noise, patients, saved
from workbench.data.source import Source
from workbench.registry import ModelSpec
from workbench.system.bundled import resource

ROUNDS = 200 if os.environ.get("WORKBENCH_THOROUGH") else 25
CLASSIFIERS = ["naive-bayes", "c45", "logistic", "knn", "random-forest:trees=20", "mlp:epochs=5"]
CLUSTERERS = ["k-means", "hierarchical", "fcm", "dbscan"]


class Restless:
    """Seldom waits for one thing to end before it does the next."""

    def __init__(self, start, files, rng):
        self._start = start
        self.files = files
        self.rng = rng
        self.results = weakref.WeakSet()
        self._earlier_threads = set(threading.enumerate())  # another test may have abandoned a fit
        self._enter()

    def _enter(self):
        self.user = self._start()
        self.user.open(self.files[0])
        space = self.space = self.user.workspace
        space.compare.tables.add([Source(str(path)) for path in self.files[:2]])
        self.tabs = [space.classify, space.cluster, space.compare, space.meta]
        self.awaited = {}
        for tab in self.tabs:
            tab.run_bar.job.finished.connect(lambda run, tab=tab: self._arrived(tab, run))
        self.user.wait()

    def _arrived(self, tab, run):
        """Check that this is the run that was started last, and not stopped."""
        state, models = self.awaited.pop(tab)
        assert not tab.follows_the_table or (run.state is state and run.result.data.as_read is state.as_read)
        assert not models or list(run.result.analysis.models) == models
        self.results.add(run.result)

    def start(self):
        self.space.go_to(tab := self.rng.choices(self.tabs, [5, 3, 2, 1])[0])
        specs = self.rng.sample(CLUSTERERS if tab is self.space.cluster else CLASSIFIERS, 2)
        if tab is not self.space.meta:
            tab.picker.set_models(list(map(ModelSpec.parse, specs)))
        if tab.run_bar.start.isEnabled():
            self.awaited[tab] = (
                self.user.session.state,
                tab is not self.space.meta and list(tab.picker.models()),
            )
            tab.run_bar.start.click()

    def stop(self):
        for tab in self.rng.sample(self.tabs, 2):
            tab.run_bar.stop.click()
            self.awaited.pop(tab, None)

    def switch_data(self):
        self.user.window.open_file(str(self.rng.choice(self.files)))

    def edit(self):
        box = self.rng.choice([self.space.target, self.space.positive])
        if box.count():
            box.setCurrentIndex(self.rng.randrange(box.count()))
            box.activated.emit(box.currentIndex())

    def undo(self):
        self.rng.choice([self.user.session.undo, self.user.session.undo, self.user.session.redo])()

    def look_around(self):
        self.space.go_to(page := self.rng.choice([self.space.preprocess, *self.tabs]))
        for _ in range(3):
            if views := [tabs for tabs in page.findChildren(QTabWidget) if tabs.isVisible() and tabs.count()]:
                view = self.rng.choice(views)
                view.setCurrentIndex(self.rng.randrange(view.count()))
                self.user.qtbot.wait(self.rng.choice([0, 20]))

    def go_back(self):
        history = self.rng.choice(self.tabs).history
        if history.runs:
            history.box.setCurrentIndex(self.rng.randrange(len(history.runs)))
            self.rng.choice([history.reapply.click, history._remove])()

    def close(self):
        """Close the window in the middle of whatever is running."""
        assert self.user.window.close()
        self.awaited.clear()
        self.user.qtbot.wait(20)
        self.user.window.deleteLater()
        self._enter()

    def round(self):
        others = [
            self.start,
            self.stop,
            self.switch_data,
            self.edit,
            self.undo,
            self.look_around,
            self.go_back,
        ]
        for act in [self.start, *self.rng.choices(others, [2, 2, 2, 1, 1, 3, 1], k=4)]:
            act()
            self.user.qtbot.wait(self.rng.choice([0, 1, 10, 40]))
        if self.rng.random() < 0.3:
            self.user.wait()
            self.check_what_is_shown()

    def check_what_is_shown(self):
        space = self.space
        data = self.user.data
        assert space.target.currentText() == (data.schema.target.name if data.schema.target else "(none)")
        assert not any(tab.run_bar.stop.isEnabled() for tab in self.tabs)
        if run := space.classify.history.current:
            assert space.classify.results.result is run.result

    def at_rest(self):
        """Return the widgets and megabytes, once the histories are emptied and every new thread has ended."""
        self.user.wait()
        for tab in self.tabs:
            tab.history.clear()  # also of the removed runs, which it keeps for Undo
        self.user.qtbot.waitUntil(
            lambda: set(threading.enumerate()) <= self._earlier_threads, timeout=120_000
        )
        self.user.wait()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return len(QApplication.allWidgets()), megabytes_held()


class Heap(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]


def megabytes_held():
    """Return what glibc has given out. The resident size also counts freed memory, which it keeps for reuse."""
    ask = getattr(ctypes.CDLL(None), "mallinfo2", None) if sys.platform == "linux" else None
    if ask is None:
        return 0
    ask.restype = Heap
    heap = ask()
    mapped = heap.counts[4]
    in_arenas = heap.counts[7]
    return (mapped + in_arenas) >> 20


def test_random_rounds(start, tmp_path, inputs, caplog):
    files = [
        saved(patients(), tmp_path / "patients.csv"),
        resource("samples", "new-thyroid.arff"),
        saved(noise(600, 12), tmp_path / "noise.csv"),
        inputs / "csv_rare_class.csv",
        inputs / "arff_truncated_row.arff",
    ]
    user = Restless(start, files, random.Random(int(os.environ.get("WORKBENCH_SEED", 1))))
    rests = []
    for number in range(1, ROUNDS + 1):
        user.round()
        gc.collect(1)
        if number % 40 == 12:
            user.start()
            user.close()
        if number % 20 == 5 or number == ROUNDS:
            rests.append(user.at_rest())
            print(number, rests[-1], len(user.results))
            assert len(user.results) <= len(user.tabs) + 2  # a hidden view may keep the last that it showed
    user.user.window.close()  # or a timer could start work that outlives the interpreter
    assert [record.getMessage() for record in caplog.records if record.exc_info] == []
    widgets, megabytes = zip(rests[len(rests) // 2 - 1], rests[-1], strict=True)
    assert widgets[1] < 1.2 * widgets[0]
    if ROUNDS > 100:  # until then libraries are still being loaded
        assert min(held for *_, held in rests[-3:]) < megabytes[0] + 40
