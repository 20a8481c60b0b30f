"""The views of a recommendation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.analyses.recommend import tables
from workbench.analyses.recommend.charts import ranking_chart
from workbench.analyses.recommend.forecast import POOR
from workbench.analyses.recommend.result import Recommendation
from workbench.analyses.recommend.settings import settings_in_words
from workbench.analyses.recommend.study_trees import StudyTree, models_with_trees, study_tree, tree_grade
from workbench.complexity import MEASURES
from workbench.display.table import Table
from workbench.display.trees import TreeDrawing
from workbench.display.view import Medium, Option, Purpose, Reported, Subject, View, if_asked

RecommendSubject = Subject[Recommendation]


def _ranking(subject: RecommendSubject) -> Table:
    result = subject.result
    table = tables.ranking_table(result)
    if subject.medium is Medium.WINDOW:  # it has buttons in place of SPECs and a command
        return replace(table, frame=table.frame.drop(columns="SPEC"))
    if subject.medium is Medium.REPORT:
        return replace(table, title="Expected balanced accuracy of each classifier")
    if not result.signal:
        return table
    next_step = f"To cross-validate the first three with these settings:\n{result.trial.command()}"
    return replace(table, note=f"{table.note}\n\n{next_step}")


def _ranking_record(subject: RecommendSubject) -> dict[str, Any]:
    result = subject.result
    ranking = result.ranking.assign(settings=result.ranking.index.map(settings_in_words))
    return {
        "ranking": ranking.reset_index(names="model").to_dict("records"),
        "shortlist": result.shortlist,
        "command": result.trial.command(),
        "best_on_average": result.best_on_average,
        "seconds": result.seconds,
    }


def _measures(subject: RecommendSubject) -> Table:
    return tables.measures_table(subject.result.character, subject.result.knowledge.descriptions)


def _graded_models(subject: RecommendSubject) -> dict[str, str]:
    return {subject.result.ranking["title"][spec]: spec for spec in models_with_trees(subject.result)}


def _none_until_asked(subject: RecommendSubject) -> Sequence[str]:
    return ()


GRADED_MODEL: Option[Recommendation] = Option(
    id="graded", title="Classifier", offered=_graded_models, usual=_none_until_asked, is_cumulative=True
)


def _tree(subject: RecommendSubject) -> StudyTree:
    result = subject.result
    spec = subject.picks[GRADED_MODEL.id]
    return result.remembered(
        ("tree", spec), lambda: study_tree(result, spec, subject.plugins, subject.control)
    )


def _tree_title(subject: RecommendSubject) -> str:
    spec = subject.picks[GRADED_MODEL.id]
    return f"The study's tree for {subject.result.ranking['title'][spec] if subject.titles else spec}"


def _tree_note(subject: RecommendSubject) -> str:
    tree = _tree(subject)
    opening = (
        "For this table it says" if subject.result.signal else "Nothing beats chance here, so the grade is"
    )
    return f"{opening} {tree_grade(tree, subject.result)}. {tables.tree_verdict(tree)}"


def _tree_table(subject: RecommendSubject) -> Table:
    table = tables.tree_confusion_table(_tree(subject))
    return replace(table, title=_tree_title(subject), note=_tree_note(subject))


def _tree_drawing(subject: RecommendSubject) -> TreeDrawing:
    return TreeDrawing(
        replace(_tree(subject).view, title=_tree_title(subject), note=_tree_note(subject)), POOR
    )


def _tree_record(subject: RecommendSubject) -> dict[str, Any]:
    tree = _tree(subject)
    record = {
        "grade": tree_grade(tree, subject.result),
        "left_out": tree.score(tree.left_out),
        "training": tree.score(tree.training),
    }
    return {"trees": {subject.picks[GRADED_MODEL.id]: record}}


VIEWS: tuple[View[Recommendation], ...] = (
    View(
        id="ranking",
        title="Recommendation",
        purpose=Purpose.SUMMARY,
        content=_ranking,
        record=_ranking_record,
        printed=True,
        reported=Reported.ALWAYS,
    ),
    View(
        id="advice",
        title="Advice",
        purpose=Purpose.HEADLINE,
        content=lambda subject: tables.advice(subject.result),
        record=lambda subject: {"signal": subject.result.signal, "advice": tables.advice(subject.result)},
        printed=True,
        reported=Reported.ALWAYS,
    ),
    View(
        id="chart",
        title="Chart",
        content=lambda subject: tables.interval_table(subject.result),
        figure=lambda subject: ranking_chart(subject.result),
    ),
    View(
        id="complexity",
        title="Complexity",
        content=_measures,
        record=lambda subject: {"measures": subject.result.character[list(MEASURES)].to_dict()},
    ),
    View(
        id="similar",
        title="Similar tables",
        content=lambda subject: tables.similar_table(subject.result),
        record=lambda subject: {"similar": tables.similar_table(subject.result).records()},
        printed=True,
    ),
    View(
        id="trees",
        title="The study's trees",
        content=_tree_table,
        figure=_tree_drawing,
        record=if_asked(_tree_record),
        options=(GRADED_MODEL,),
        reported=Reported.IF_OPENED,
        leads_with_note=True,
    ),
    View(
        id="record",
        title="Track record",
        content=lambda subject: tables.record_table(subject.result.knowledge.record),
        record=lambda subject: {"record": dict(subject.result.knowledge.record)},
        printed=True,
        leads_with_note=True,
    ),
)
