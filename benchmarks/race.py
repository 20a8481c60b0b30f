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

SCORE_MARGIN = 0.01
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
        contenders: dict[str, Callable[[Dataset], Timing]] = {
            "Ours": partial(bench.ours, self.spec),
            "Weka": partial(bench.weka.cross_validate, self.weka),
            "scikit-learn": partial(scikit.pipeline, self.estimator),
        }
        left_out = {name for own, name in self.slow if own == size and not bench.slow}
        left_out |= {"Weka"} if not (self.weka and bench.weka.enabled) else set()
        left_out |= {"scikit-learn"} if self.estimator is None else set()
        if "Ours" in left_out or len(left_out) == 2:
            return {"Model": f"`{self.spec}`", "Tables": size}
        names = [name for name in contenders if name not in left_out]
        tables = bench.tables(size)
        by_table = [fastest(*(partial(contenders[name], data) for name in names)) for data in tables]
        ours, *peers = timings = [total(own) for own in zip(*by_table, strict=True)]

        peer = min(peers)
        ratio, gap = peer.seconds / ours.seconds, ours.score - peer.score
        row = {"Model": f"`{self.spec}`", "Tables": size, **dict.fromkeys(contenders, "–")}
        row |= dict(zip(names, map(cell, timings), strict=True))
        row["Against the faster peer"] = f"{ratio:.1f}×, {gap:+.3f}"
        if target := self.targets.get(size):
            instant = ratio < target and ours.seconds < INSTANT_SECONDS * len(tables)
            met = (ratio >= target or instant) and gap >= -SCORE_MARGIN
            row["Target"] = f"{target:g}×{', or under 2 ms a fold' * instant}: {verdict(met)}"
        return row
