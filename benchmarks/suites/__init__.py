"""A suite is a module whose `run(bench)` returns a Markdown table."""

from benchmarks.suites import (
    classifiers,
    clustering,
    compare,
    corpus,
    coverage,
    measures,
    mlp,
    overhead,
    readers,
    shapes,
    stac,
    trees,
    tuning,
)

SUITES = {
    suite.__name__.rpartition(".")[2]: suite.run
    for suite in (
        classifiers,
        clustering,
        compare,
        corpus,
        coverage,
        measures,
        mlp,
        overhead,
        readers,
        shapes,
        stac,
        trees,
        tuning,
    )
}
