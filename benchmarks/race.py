"""One of our classifiers against its peers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks.bench import Bench
from benchmarks.markdown import cell, verdict
from benchmarks.peers import scikit
from benchmarks.timing import Timing, fastest, total
from workbench.api import Dataset

OURS = "Ours"
WEKA = "Weka"
SCIKIT = "scikit-learn"

SCORE_MARGIN = 0.01
"""How far our balanced accuracy may lie below the peer's."""
INSTANT_SECONDS = 10 * 0.002
"""Nobody waits for ten folds of 2 ms, so that meets any ratio."""


@dataclass(frozen=True)
class Race:
    spec: str
    weka: str
    """Weka's class and options; empty if it is no peer."""
    estimator: Any
    """What goes at the end of the scikit-learn pipeline; `None` if that is no peer."""
    targets: dict[str, float]
    """How many times the faster peer's speed is wanted, for each size that has a target."""
    slow: tuple[tuple[str, str], ...] = ()
    """The cells left to `--slow`, as a size and a contender."""

    def row(self, bench: Bench, size: str) -> dict[str, str]:
        """Time the contenders on the tables of one size, and return the line of the results."""
        row = {"Model": f"`{self.spec}`", "Tables": size}
        contenders = self._contenders(bench, size)
        if OURS not in contenders or len(contenders) == 1:
            return row
        tables = bench.tables(size)
        by_table = [fastest(*(partial(run, data) for run in contenders.values())) for data in tables]
        timings = [total(of_contender) for of_contender in zip(*by_table, strict=True)]
        row |= dict.fromkeys((OURS, WEKA, SCIKIT), "–")
        row |= {name: cell(timing) for name, timing in zip(contenders, timings, strict=True)}

        ours, *peers = timings
        faster_peer = min(peers)
        ratio = faster_peer.seconds / ours.seconds
        score_gap = ours.score - faster_peer.score
        row["Against the faster peer"] = f"{ratio:.1f}×, {score_gap:+.3f}"
        if target := self.targets.get(size):
            wanted = f"{target:g}×"
            is_fast = ratio >= target
            if not is_fast and ours.seconds < INSTANT_SECONDS * len(tables):
                wanted += ", or under 2 ms a fold"
                is_fast = True
            row["Target"] = f"{wanted}: {verdict(is_fast and score_gap >= -SCORE_MARGIN)}"
        return row

    def _contenders(self, bench: Bench, size: str) -> dict[str, Callable[[Dataset], Timing]]:
        """Return those that take part at this size, ours first."""
        contenders: dict[str, Callable[[Dataset], Timing]] = {OURS: partial(bench.ours, self.spec)}
        if self.weka and bench.weka.enabled:
            contenders[WEKA] = partial(bench.weka.cross_validate, self.weka)
        if self.estimator is not None:
            contenders[SCIKIT] = partial(scikit.pipeline, self.estimator)
        if bench.slow:
            return contenders
        return {name: run for name, run in contenders.items() if (size, name) not in self.slow}
