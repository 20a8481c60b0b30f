"""A study's report: the published figures beside ours, and then its runs as in any report."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from workbench.analyses.recommend.forecast import GRADES
from workbench.analyses.recommend.tables import tree_verdict
from workbench.analyses.study.running import StudyResult
from workbench.analyses.study.tables import published_tables, replication_tables, sources_table
from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.document import write_report
from workbench.registry import TreeView


def write_study_report(result: StudyResult, path: str | Path, rows: bool = False) -> None:
    study = result.study
    words = filter(None, [study.citation, study.about, *result.notices])
    tables = [*published_tables(result), *replication_tables(result), sources_table(study, result.places)]
    preface: list[Table | Chart | str] = [*words, *tables, *tree_charts(result)]
    write_report(result.results, path, study.title, rows, preface=preface, metric=study.metric)


def tree_charts(result: StudyResult) -> Iterator[Chart]:
    for name, tree in result.trees.items():
        for view in tree.training.models[0].views:
            if isinstance(view, TreeView):
                titled = replace(view, title=f"The tree that grades {name}", note=tree_verdict(tree))
                yield TreeDrawing(titled, GRADES[-1]).chart()
