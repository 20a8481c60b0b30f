"""C4.5, the forest and SSC beside their peers."""

from functools import partial

from sklearn.ensemble import RandomForestClassifier, StackingClassifier

from benchmarks.bench import LARGE, MEDIUM, SIZES, SMALL, THYROID, Bench
from benchmarks.markdown import table
from benchmarks.race import Race

forest = partial(RandomForestClassifier, random_state=1)
FORESTS = [
    (f"{criterion} {share}", forest(criterion=criterion, max_features=share))
    for criterion in ("gini", "entropy")
    for share in ("sqrt", 0.5)
]
SSC_SIZES = (THYROID, *SIZES)

C45 = Race("c45", "trees.J48", None, dict.fromkeys(SIZES, 2.0))
FOREST = Race("random-forest", "trees.RandomForest", forest(), {SMALL: 4.0, MEDIUM: 4.0, LARGE: 2.0})
SSC = Race(
    "ssc",
    "",
    StackingClassifier(FORESTS, forest(), cv=5),
    dict.fromkeys(SSC_SIZES, 8.0),
    slow=tuple((size, "Ours") for size in SIZES),
)


def run(bench: Bench) -> str:
    rows = [race.row(bench, size) for race in (C45, FOREST) for size in SIZES]
    return table([*rows, *(SSC.row(bench, size) for size in SSC_SIZES)])
