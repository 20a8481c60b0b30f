"""The tables of a classification run."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.analyses.predict.predictor import Predictions
from workbench.analyses.profile.tables import by_groups, data_table
from workbench.data.schema import Role
from workbench.display.table import Table, interval_text, labelled
from workbench.errors import Refusal
from workbench.outcomes.classes.confusion import macro, mean_known, ratio
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import Scores
from workbench.wording import count

HELP = {metric.title: metric.help for metric in METRICS.values()}


def shown_models(result: ClassifyResult, titles: bool = False) -> list[ModelResult]:
    """The models and then the baseline, named by their SPECs or by their titles."""
    models = [replace(model, name=model.configured.title) if titles else model for model in result.models]
    return [*models, replace(result.baseline, name="Majority baseline")]


def headline(result: ClassifyResult) -> str:
    """What was tested, and how."""
    target, analysis = result.data.schema.target, result.analysis
    tested = result.tested
    rows = count(tested.row_count(tested.scored), "row") + " tested"
    if not len(tested.scored):
        rows = count(tested.row_count(), "row") + " predicted"
    weight = result.tested_data.schema.weight
    parts = [
        f"Predicting {target.name if target else ''} in {result.data.name}",
        f"{analysis.validation}{by_groups(result.data)}",
        rows,
        f"weighted by {weight.name}" if weight and tested.weights is not None else "",
        f"steps: {', '.join(analysis.steps)}" if analysis.steps else "",
    ]
    return ", ".join(filter(None, parts))


def summary_table(result: ClassifyResult, titles: bool = False, intervals: bool = False) -> Table:
    def with_intervals(model: ModelResult) -> dict[str, str]:
        limits = result.intervals(model)
        return {name: interval_text(value, *limits[name]) for name, value in result.metrics(model).items()}

    models = shown_models(result, titles)
    scores = _titled(
        pd.DataFrame([with_intervals(model) if intervals else result.metrics(model) for model in models])
    )
    note = "Scores that concern one class are means over the classes."
    if result.positive is not None:
        note = f"The positive class is '{result.data.positive}'."
    return Table("Scores", labelled("Model", [model.name for model in models], scores), note, HELP)


def confusion_table(result: ClassifyResult | Predictions, scores: Scores, shares: bool = False) -> Table:
    cells = scores.confusion
    notes = []
    if scores.tested.weights is not None:
        notes.append("Each row counts by its weight.")
    if shares:
        cells = ratio(cells, cells.sum(axis=1, keepdims=True))
        number_format = ".1%"
    else:
        number_format = _count_format(cells)
        if (repeats := int(result.tested.repeat.max()) + 1) > 1:
            notes.append(f"The counts add up {repeats} repeats.")
    frame = labelled("Actual ↓ Predicted →", result.classes, pd.DataFrame(cells, columns=result.classes))
    return Table("Confusion matrix", frame, " ".join(notes), number_format=number_format)


def _count_format(weights: np.ndarray) -> str:
    """Return a format for summed weights, which may be whole numbers or may add up to 1."""
    if (weights == weights.round()).all():
        return ",.0f"
    return ",.1f" if weights.sum() > 10 else ".3f"


def class_table(result: ClassifyResult, scores: Scores) -> Table:
    tested = scores.tested
    truth = tested.truth[tested.scored]
    rows = np.array([tested.row_count(tested.scored[truth == label]) for label in range(scores.classes)])
    by_class = scores.by_class()
    means = {name: macro(values, rows) for name, values in by_class.items()}
    means["auc"] = mean_known(by_class["auc"])
    frame = _titled(pd.DataFrame({name: np.append(by_class[name], means[name]) for name in by_class}))
    frame.insert(0, "Rows", np.append(rows, rows.sum()))
    frame = labelled("Class", [*result.classes, "Macro average"], frame)
    return Table("By class", frame, "Each class against all the others.", HELP)


def fold_table(result: ClassifyResult, scores: Scores) -> Table:
    folds, tested = _titled(pd.DataFrame(scores.by_fold(result.positive))), result.tested
    frame = pd.concat([folds, folds.agg(["mean", "std"])])
    repeats = pd.Series([tested.repeat[rows[0]] + 1 for rows in tested.folds])
    numbers = (repeats.groupby(repeats).cumcount() + 1).astype(str)
    names = repeats.astype(str) + "." + numbers if repeats.max() > 1 else numbers
    frame = labelled("Fold", [*names, "Mean", "SD"], frame)
    frame.insert(1, "Rows", pd.array([*map(len, tested.folds), None, None], "Int64"))
    note = (
        "The folds share training rows, so their SD is not a standard error. "
        "In this mean a small fold counts as much as a large one, unlike in the run's scores."
    )
    return Table("By fold", frame, note, HELP)


def importance_table(model: ModelResult) -> Table:
    if model.scores and not model.scores.ranks:
        raise Refusal("Importance is a drop in AUC, and a model that gives only labels has none.")
    if model.scores is None or model.drops is None or model.drops.isna().all(axis=None):
        raise Refusal(model.error or "Importance needs folds that hold rows of two classes or more.")
    # A fold counts by its pairs, as in the AUC itself.
    tested = model.scores.tested
    pairs = tested.pairs(tested.folds, model.scores.classes).sum(axis=1)
    known = model.drops.notna().all(axis=1).to_numpy()
    drops = model.drops[known]
    shares = pairs[known] / pairs[known].sum()
    mean = shares @ drops
    spread = np.sqrt(ratio(shares @ np.square(drops - mean), np.array(1 - shares @ shares)))
    frame = pd.DataFrame({"Drop in AUC": mean, "SD over folds": spread})
    frame = frame.sort_values("Drop in AUC", ascending=False, kind="stable")
    return Table(
        "Importance",
        labelled("Attribute", frame.index, frame),
        "Each attribute shuffled among the tested rows.",
        number_format=".4f",
    )


def prediction_table(
    result: ClassifyResult | Predictions, scores: Scores, cell: tuple[int, int] | None = None
) -> Table:
    """Each prediction with its row; or just those in one cell, (actual, predicted), of the confusion matrix."""
    tested, (predicted, probabilities) = result.tested, scores.prediction
    entries = np.argsort(tested.rows, kind="stable")
    if cell:
        entries = entries[(tested.truth[entries] == cell[0]) & (predicted[entries] == cell[1])]
    data = result.tested_data
    rows = data_table(replace(data, frame=data.frame.iloc[tested.rows[entries]]))
    heading = "P" if scores.are_risks else "Score"
    verdicts = pd.DataFrame(
        probabilities[entries], columns=[f"{heading}({label})" for label in result.classes]
    )
    verdicts.insert(0, "Predicted", pd.Categorical.from_codes(predicted[entries], result.classes))
    verdicts.insert(0, "Actual", pd.Categorical.from_codes(tested.truth[entries], result.classes))

    roles = pd.Series([Role.ID, *(column.role for column in data.schema.columns)])
    naming, rest = roles.isin([Role.ID, Role.GROUP]), roles.isin([Role.INPUT, Role.IGNORED, Role.WEIGHT])
    parts = [rows.frame.loc[:, naming.to_numpy()], verdicts, rows.frame.loc[:, rest.to_numpy()]]
    note = count(len(entries), "prediction")
    if cell:
        note += f": actually '{result.classes[cell[0]]}', predicted '{result.classes[cell[1]]}'"
    formats = {naming.sum() + 2 + label: ".3f" for label in range(len(result.classes))}
    return replace(rows, title="Predictions", frame=pd.concat(parts, axis=1), note=note, formats=formats)


def _titled(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.rename(columns={name: metric.title for name, metric in METRICS.items()})
