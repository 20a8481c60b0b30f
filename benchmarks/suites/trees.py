"""C4.5, the forest and SSC beside their peers. But for the thyroid cohort, both stacks have smaller forests."""

from functools import partial

from sklearn.ensemble import RandomForestClassifier, StackingClassifier

from benchmarks.bench import LARGE, MEDIUM, SIZES, SMALL, THYROID, Bench
from benchmarks.markdown import table
from benchmarks.race import Race


def ssc(trees: int, size: str) -> Race:
    """Return the race of SSC against the same stack of scikit-learn's forests."""
    forest = partial(RandomForestClassifier, trees, random_state=1)
    forests = [
        (f"{criterion} {share}", forest(criterion=criterion, max_features=share))
        for criterion in ("gini", "entropy")
        for share in ("sqrt", 0.5)
    ]
    return Race(f"ssc:trees={trees}", "", StackingClassifier(forests, forest(), cv=5), {size: 8})


RACES = (
    Race("c45", "trees.J48", None, dict.fromkeys(SIZES, 2)),
    Race(
        "random-forest",
        "trees.RandomForest",
        RandomForestClassifier(random_state=1),
        {SMALL: 4, MEDIUM: 4, LARGE: 2},
    ),
    *(ssc(trees, size) for trees, size in ((100, THYROID), (20, SMALL), (20, MEDIUM), (4, LARGE))),
)


def run(bench: Bench) -> str:
    return table([race.row(bench, size) for race in RACES for size in race.targets])
