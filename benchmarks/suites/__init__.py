"""A suite is a module whose `run(bench)` returns a Markdown table."""

from benchmarks.suites import classifiers, overhead, readers, shapes, stac

SUITES = {
    suite.__name__.rpartition(".")[2]: suite.run for suite in (classifiers, overhead, readers, shapes, stac)
}
