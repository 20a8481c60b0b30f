"""How sure a run's scores are: intervals, tests between models, subgroups and calibration."""

import numpy as np
import pandas as pd

from workbench.analyses.classify.result import ClassifyResult
from workbench.data import yes_no
from workbench.data.dataset import Dataset
from workbench.data.matrix import numbers
from workbench.data.schema import Kind
from workbench.display.table import Table, labelled
from workbench.errors import Refusal
from workbench.evaluation.paired import USUAL_FOLDS, Pair, PairedTests, folds_in_repeat, paired_tests
from workbench.evaluation.validation import Method
from workbench.outcomes.classes.calibration import calibration
from workbench.outcomes.classes.intervals import intervals, proportions
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import Scores
from workbench.outcomes.classes.tables import HELP, shown_models
from workbench.wording import count, distinct_names, quoted, suggestion

LEVEL = 0.05
MOST_VERDICTS = 3
MOST_SUBGROUPS = 50
SUBGROUP_METRICS = ("sensitivity", "specificity", "auc", "accuracy", "balanced_accuracy", "ppv", "npv")
SUBGROUP_INTERVALS = SUBGROUP_METRICS[:3]


def interval_table(result: ClassifyResult, scores: Scores) -> Table:
    _check_outcomes(result)
    values, ends = scores.overall(result.positive), intervals(scores, result.positive)
    plain = proportions(scores, result.positive)
    rows = [
        (metric.title, values[name], *ends[name], "Wilson" if name in plain else "Bootstrap")
        for name, metric in METRICS.items()
    ]
    frame = pd.DataFrame(rows, columns=["Metric", "Value", "Low", "High", "Method"])
    frame["Method"] = frame["Method"].where(frame["Value"].notna())
    note = "95% intervals for patients like those tested. They do not allow for choosing the best of several models."
    if result.analysis.validation.method is Method.TRAINING:
        note = "These 95% intervals surround optimistic scores, and do not hold for new patients."
    help = {
        "Value": "The score on the tested rows.",
        "Low": "The lower end of the 95% interval.",
        "High": "The upper end of the 95% interval.",
        "Method": "Wilson's interval where each patient counts once in a proportion, with a continuity "
        "correction when folds are pooled. Otherwise a bootstrap over patients, with all their rows and repeats. "
        "A weight never makes a row more than one patient.",
    }
    return Table("Intervals", frame, note, help)


def paired_table(result: ClassifyResult, metric: str, titles: bool = False) -> Table:
    """All pairs of the models that ran; a single one against the baseline."""
    working = [model for model in shown_models(result, titles) if model.scores]
    compared = working[:-1] if len(working) > 2 and result.baseline.scores else working
    names = distinct_names([model.name for model in compared])
    models = {name: model.scores for name, model in zip(names, compared, strict=True) if model.scores}
    tests = paired_tests(models, result.analysis.validation, metric, result.positive)
    title = METRICS[tests.metric].title
    help = {
        "First": "One model of the pair.",
        "Second": "The other, tested on the same rows.",
        "Difference": f"{title} of the first less that of the second.",
        "Statistic": f"{tests.test}: the further from 0, the stronger the evidence.",
        "p": "How often two equally good models would differ this much by chance.",
        "Adjusted p": "p after Holm's correction for the number of pairs. Judge by this one.",
    }
    rows = [
        (pair.first, pair.second, pair.difference, pair.statistic, pair.p, pair.adjusted_p)
        for pair in tests.pairs
    ]
    swapped = (
        f", which compares {_in_sentence(title)} and not {_in_sentence(METRICS[metric].title)}"
        if tests.metric != metric
        else ""
    )
    note = f"{tests.test}{swapped or f' on {_in_sentence(title)}'}. {_verdict(tests)}"
    if (
        result.analysis.validation.method is not Method.SPLIT
        and folds_in_repeat(result.tested) > 2 * USUAL_FOLDS
    ):
        note += (
            f" With so many folds only a very large difference shows: {USUAL_FOLDS} folds would tell more."
        )
    formats = {2: ".3f", 3: ".2f", 4: ".3g", 5: ".3g"}
    return Table("Differences", pd.DataFrame(rows, columns=list(help)), note, help, formats=formats)


def subgroup_columns(data: Dataset) -> dict[str, tuple[str, ...]]:
    """Return the labels of each column that can divide the rows: a nominal one, or one of 0 and 1."""
    labels = {}
    for column in data.schema.columns:
        if column.kind is Kind.NOMINAL:
            labels[column.name] = column.labels
        elif yes_no.is_yes_no(column, data.frame[column.name]):
            labels[column.name] = yes_no.LABELS
    return labels


def subgroup_table(result: ClassifyResult, scores: Scores, column: str) -> Table:
    """One model's scores among the tested rows with each label of a nominal or yes/no column."""
    _check_outcomes(result)
    data = result.tested_data
    tested = result.tested
    dividing = subgroup_columns(data)
    if column not in dividing:
        raise Refusal(
            f"'{data.name}' has no nominal column '{column}', nor one of 0 and 1. {suggestion(column, dividing)}"
        )
    labels = [*dividing[column], "(missing)"]
    values = numbers(data, data.schema[column])[tested.rows]
    codes = np.nan_to_num(values, nan=len(labels) - 1).astype(np.intp)
    present = np.unique(codes[tested.scored])
    if len(present) > MOST_SUBGROUPS:
        raise Refusal(
            f"'{column}' would make {count(len(present), 'subgroup')}; the limit is {MOST_SUBGROUPS}. "
            "Merge some of its labels first."
        )
    frame = pd.DataFrame([_subgroup(scores.among(codes == code), result.positive) for code in present])
    note = (
        "One model, trained on all subgroups together. Small subgroups differ by chance alone, so mind the intervals. "
        "AUC needs a fold, or like folds, in which the subgroup has more than one class."
    )
    help = {
        **HELP,
        "Rows": "Tested rows in the subgroup. Repeats count once.",
        "Events": f"Those of them with the class '{result.data.positive}'.",
        **{_interval_title(name): "The 95% interval." for name in SUBGROUP_INTERVALS},
    }
    return Table(f"By {column}", labelled(column, [labels[code] for code in present], frame), note, help)


def calibration_table(result: ClassifyResult, label: int, titles: bool = False) -> Table:
    note = risk_note(result, label, titles)
    *models, baseline = shown_models(result, titles)
    rows = []
    for model in (*models, baseline):
        if model.scores and model.scores.has_risks:
            found = calibration(model.scores, label)
            # The baseline's risk varies only with the fold, so its slope would mean nothing.
            rows.append(
                (model.name, np.nan if model is baseline else found.slope, found.intercept, found.brier)
            )
    help = {
        "Slope": "1 is ideal. Below 1 the risks are too extreme; above 1, too cautious.",
        "Intercept": "0 is ideal. Below 0 the risks are too high on the whole; above 0, too low.",
        "Brier score": "The mean squared gap between risk and outcome. Lower is better, and 0 is perfect.",
    }
    note = f"Risks of '{result.classes[label]}'. An ideal slope is 1, and an ideal intercept 0.{note}"
    return Table("Calibration", pd.DataFrame(rows, columns=["Model", *help]), note, help)


def risk_note(result: ClassifyResult, label: int, titles: bool = True) -> str:
    """A sentence to append on the models that give no risks. Refuses if there are no risks to judge."""
    _check_outcomes(result)
    if not 0 < result.tested.share_of(label) < 1:
        raise Refusal(f"Judging risks needs tested rows both with and without '{result.classes[label]}'.")
    working = [(model.name, model.scores) for model in shown_models(result, titles)[:-1] if model.scores]
    if not working:
        raise Refusal("No model ran, so there are no risks to judge.")
    if not (ranking := [name for name, scores in working if not scores.has_risks]):
        return ""
    reason = (
        f"The scores of {quoted(ranking)} are no risks. "
        "Tick Recalibrate, or add calibrate=true to the model, and run again."
    )
    if len(ranking) == len(working):
        raise Refusal(reason)
    return f" Left out: {reason[0].lower()}{reason[1:]}"


def _check_outcomes(result: ClassifyResult) -> None:
    if not len(result.tested.scored):
        raise Refusal(f"'{result.tested_data.name}' has no outcomes to score the predictions against.")


def _verdict(tests: PairedTests) -> str:
    clear = [pair for pair in tests.pairs if pair.adjusted_p < LEVEL and pair.difference]
    if not clear:
        return "No difference is clear at the 5% level. That does not show that the models are equally good."
    if len(clear) > MOST_VERDICTS:
        return (
            f"On these data, {len(clear)} of {len(tests.pairs)} pairs differ at the 5% level: see Adjusted p."
        )
    leads = [_lead(pair, METRICS[tests.metric].higher_is_better) for pair in clear]
    rest = " No other difference is clear." if len(clear) < len(tests.pairs) else ""
    return f"On these data, and beyond chance at the 5% level: {'; '.join(leads)}.{rest}"


def _lead(pair: Pair, higher_is_better: bool) -> str:
    """Words that name the better model of the pair first."""
    better, worse = pair.first, pair.second
    if (pair.difference > 0) != higher_is_better:
        better, worse = worse, better
    return f"{better} scored {'higher' if higher_is_better else 'better (lower)'} than {worse}"


def _in_sentence(title: str) -> str:
    return title if title.isupper() else title.lower()


def _subgroup(scores: Scores, positive: int | None) -> dict[str, object]:
    tested, values, ends = scores.tested, scores.overall(positive), intervals(scores, positive)
    row: dict[str, object] = {"Rows": tested.row_count(tested.scored)}
    if positive is not None:
        row["Events"] = tested.row_count(tested.scored[tested.truth[tested.scored] == positive])
    for name in SUBGROUP_METRICS:
        row[METRICS[name].title] = values[name]
        if name in SUBGROUP_INTERVALS:
            low, high = ends[name]
            row[_interval_title(name)] = None if np.isnan(low) else f"{low:.3f} to {high:.3f}"
    return row


def _interval_title(name: str) -> str:
    return f"{METRICS[name].title} 95% CI"
