"""The tables of a recommendation."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.recommend.knowledge import ADDED
from workbench.analyses.recommend.result import Recommendation
from workbench.analyses.recommend.settings import EXPLANATION, settings_in_words
from workbench.analyses.recommend.study_trees import StudyTree
from workbench.complexity import MEASURES
from workbench.display.table import UNDEFINED, Table, labelled
from workbench.outcomes.classes.tables import confusion_table
from workbench.wording import listed

MOST_SIMILAR = 8


def advice(result: Recommendation) -> str:
    """Return which classifiers to try, and with which settings."""
    if not result.signal:
        return (
            "Nothing beats chance on this table, so no classifier is recommended. Either the inputs tell nothing "
            "of the outcome, or there are too few patients to show it."
        )
    titles = result.ranking["title"]
    by_settings: dict[str, list[str]] = {}
    for spec in result.shortlist:
        by_settings.setdefault(settings_in_words(spec), []).append(titles[spec])
    choices = [f"{listed(names)} with {settings}" for settings, names in by_settings.items()]
    usual = result.best_on_average
    place = result.ranking.index.get_loc(usual) + 1
    return (
        f"Try {'; '.join(choices)}. Over all known tables {titles[usual]} does best; here it ranks {place}."
    )


def ranking_table(result: Recommendation) -> Table:
    ranking = result.ranking
    record = result.knowledge.record
    help = {
        "Classifier": "Those marked as yours come from what you added to the knowledge.",
        "With": f"The settings that the forecast is for. {EXPLANATION}",
        "Expected": "The balanced accuracy that cross-validation is expected to give, with these settings.",
        "Low": f"The lower end of a {record['claimed coverage']:.0%} interval.",
        "High": f"The upper end of a {record['claimed coverage']:.0%} interval.",
        "Grade": "Good, Regular or Poor beside the other classifiers on this table. No better than chance is Poor.",
        "SPEC": "What to give to workbench classify.",
    }
    frame = ranking.assign(settings=ranking.index.map(settings_in_words), spec=ranking.index)
    frame = frame[["title", "settings", "expected", "low", "high", "grade", "spec"]]
    note = f"A forecast, not a result, and only for the settings shown. {EXPLANATION}"
    return Table("Recommendation", frame.set_axis(list(help), axis=1), note, help)


def interval_table(result: Recommendation) -> Table:
    """Return the numbers that the chart of the ranking draws."""
    ranking = ranking_table(result)
    frame = ranking.frame[["Classifier", "Expected", "Low", "High"]]
    return Table("Expected scores", frame, help=ranking.help)


def measures_table(values: Mapping[str, float], known: pd.DataFrame) -> Table:
    """Return each measure with its place among the descriptions of the `known` tables."""
    rows = []
    for name, measure in MEASURES.items():
        share_below = _share_below(values[name], known[name].dropna())
        harder_than = share_below if measure.higher_is_harder else 1 - share_below
        rows.append(
            (f"{name}: {measure.title}", values[name], harder_than, _reading(harder_than), measure.help)
        )
    frame = pd.DataFrame(rows, columns=["Measure", "Value", "Harder than", "Reading", "What it says"])
    help = {"Harder than": f"The share of the {len(known)} known tables that are easier by this measure."}
    note = "The measures tell how hard a table is. They say little about which classifier wins."
    return Table("Complexity", frame, note, help, formats={1: ".4g", 2: ".0%"})


def _share_below(value: float, others: pd.Series) -> float:
    """Return the share of the others that lie below the value, where an equal one counts as half."""
    if np.isnan(value):
        return np.nan
    return ((others < value).mean() + (others <= value).mean()) / 2


def _reading(harder_than: float) -> str:
    """Return the word for the third of the known tables that a measure falls in."""
    if np.isnan(harder_than):
        return UNDEFINED
    if harder_than < 1 / 3:
        return "easy"
    return "hard" if harder_than > 2 / 3 else "typical"


def several_measures_table(tables: Mapping[str, Mapping[str, float]]) -> Table:
    """Return a row for each table, from its measures under its name."""
    help = {name: f"{measure.title}. {measure.help}" for name, measure in MEASURES.items()}
    return Table("Complexity", labelled("Table", list(tables), pd.DataFrame(tables.values())), help=help)


def similar_table(result: Recommendation) -> Table:
    nearest = result.distances[:MOST_SIMILAR]
    tables = result.knowledge.tables.loc[nearest.index]
    scores = result.knowledge.scores.loc[nearest.index, result.ranking.index]
    # A table of the user's may have no score of any ranked classifier.
    best = scores.dropna(how="all").idxmax(axis=1).reindex(scores.index)
    columns = {
        "Known table": tables["table"],
        "Distance": nearest,
        "Rows": tables["rows"].astype(int),
        "Classes": tables["classes"].astype(int),
        "Best there": best.map(result.ranking["title"]),
        "With": best.map(settings_in_words, na_action="ignore"),
        "Its score": scores.max(axis=1),
    }
    help = {
        "Distance": "The root mean square difference in measures, descriptors and quick scores, in standard deviations."
    }
    note = "They are alike in shape and difficulty, not in subject."
    return Table("Similar tables", pd.DataFrame(columns), note, help)


def record_table(record: Mapping[str, Any]) -> Table:
    rows = {
        "This recommender": record["recommender"],
        "Always the best on average": record["best on average"],
        "Cross-validating all, on other folds (the noise floor)": record["noise floor"],
    }
    help = {
        "Regret": "The best classifier's balanced accuracy less that of the first pick.",
        "Top-3 regret": "The same for the best of the first three.",
        "Mean absolute error": "How far the expected scores are from the measured ones.",
    }
    note = (
        f"Measured on {record['tables']} tables and {record['classifiers']} classifiers, each table forecast without "
        f"its own family. The {record['claimed coverage']:.0%} intervals held {record['coverage']:.0%} of the scores."
    )
    errors = pd.DataFrame(rows.values()).set_axis(list(help), axis=1)
    return Table("Track record", labelled("Choosing by", list(rows), errors), note, help)


def tree_verdict(tree: StudyTree) -> str:
    return (
        f"Balanced accuracy: {tree.score(tree.left_out):.2f} on tables left out, where chance is 0.33; "
        f"{tree.score(tree.training):.2f} on the tables that it learned from, which is optimistic."
    )


def tree_confusion_table(tree: StudyTree) -> Table:
    """Return the tree's confusion matrix on tables left out, above that on the tables that it learned from."""
    frames = []
    for tested_on, result in {"Left out": tree.left_out, "Training": tree.training}.items():
        matrix = confusion_table(result.classes, result.models[0].scores)
        frames.append(labelled("Tables", tested_on, matrix.frame))
    return Table("Confusion matrices", pd.concat(frames, ignore_index=True), number_format=",.0f")


def additions_table(scores: pd.DataFrame) -> Table:
    """Return the table of `added_scores`."""
    to_the_minute = scores[ADDED].str[: len("2000-01-01T00:00")]
    columns = {
        "Added": to_the_minute.str.replace("T", " "),
        "Table": scores["table"],
        "Model": scores["model"],
        "Balanced accuracy": scores["score"],
    }
    note = "Nothing has been added." if scores.empty else "The latest addition comes first."
    return Table("What you added to the knowledge", pd.DataFrame(columns), note)
