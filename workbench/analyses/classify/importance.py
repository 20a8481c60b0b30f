"""Which inputs a model relies on."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.classify.running import ModelTester
from workbench.display.chart import Chart, short
from workbench.display.table import Table, labelled
from workbench.display.theme import NEUTRAL_COLOUR
from workbench.display.view import Medium, Reported, Subject, View, if_asked
from workbench.errors import Refusal
from workbench.evaluation.cohort import Cohort
from workbench.evaluation.model_lines import colour_of
from workbench.evaluation.plan import Plan
from workbench.evaluation.records import ModelResult
from workbench.evaluation.warm_up import warm_up
from workbench.stats.ratios import ratio

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_BARS = 20


def importance_table(result: ClassifyResult, model: ModelResult) -> Table:
    """Return each input's drop in the outcome's score, from a model whose `drops` were measured."""
    fold_weights = result.outcome.importance_weights(model.scores)
    if model.drops is None:
        raise Refusal("Importance needs folds whose rows differ in their outcome.")
    is_measured = model.drops.notna().all(axis=1).to_numpy()
    drops = model.drops[is_measured]
    shares = fold_weights[is_measured] / fold_weights[is_measured].sum()
    mean = shares @ drops
    spread = np.sqrt(ratio(shares @ np.square(drops - mean), np.array(1 - shares @ shares)))

    heading = f"Drop in {result.outcome.metrics[result.outcome.importance_metric].title}"
    frame = pd.DataFrame({heading: mean, "SD over folds": spread})
    frame = frame.sort_values(heading, ascending=False, kind="stable")
    note = "Each input was shuffled among the tested rows."
    return Table("Importance", labelled("Attribute", frame.index, frame), note, number_format=".4f")


def importance_chart(table: Table, colour: str) -> Chart:
    shown = table.frame[:MOST_BARS]
    names, drops, spreads = (shown[heading] for heading in shown)

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel=f"{drops.name} when the input is shuffled")
        axes.barh(range(len(shown)), drops, 0.7, xerr=spreads.fillna(0), color=colour, ecolor=NEUTRAL_COLOUR)
        size = min(9, 45 * figure.get_figheight() / len(shown))
        axes.set_yticks(range(len(shown)), [short(name, 32) for name in names], size=size)
        axes.set_ylim(max(len(shown), 6) - 0.5, -0.5)
        axes.grid(axis="x")

    note = "On tested rows; lines give the SD over folds. Correlated inputs share their credit."
    if len(table.frame) > MOST_BARS:
        note = f"The top {MOST_BARS} of {len(table.frame):,}. {note}"
    return Chart("Importance", draw, note)


def _measured(subject: Subject[ClassifyResult]) -> ModelResult:
    """Return the model with its drops. A run keeps no fold's model, so the folds may have to be fitted again."""
    result = subject.result
    model = subject.model
    if model.configured.is_baseline:
        raise Refusal("The baseline uses no input.")
    result.outcome.importance_weights(model.scores)  # it refuses a model that has no importance
    if model.drops is not None:
        return model

    def measure() -> ModelResult:
        seed = result.analysis.seed
        warm_up([model.configured], subject.control)
        plan = Plan.of(Cohort.of(result.data, result.outcome), result.validation, seed)
        tester = ModelTester(plan, result.test, seed, subject.engine, subject.control)
        _, (measured,) = tester.run([(model.name, model.configured)], final=False, importance=True)
        if measured.error:
            raise Refusal(measured.notices[0])
        return measured

    return result.remembered(("importance", model.configured), measure)


def _content(subject: Subject[ClassifyResult]) -> Table:
    return importance_table(subject.result, _measured(subject))


def _applies(subject: Subject[ClassifyResult]) -> bool:
    """Return whether it is offered. For a model that has none, only the window offers it, to say why."""
    model = subject.model.configured
    can_have_it = subject.result.outcome.has_importance(model) and not model.is_baseline
    return subject.result.is_scored and (can_have_it or subject.medium is Medium.WINDOW)


IMPORTANCE_VIEW: View[ClassifyResult] = View(
    id="importance",
    title="Importance",
    content=_content,
    figure=lambda subject: importance_chart(_content(subject), colour_of(subject.result, subject.model)),
    record=if_asked(lambda subject: _content(subject).under_tables()),
    applies=_applies,
    of_model=True,
    reported=Reported.IF_OPENED,
)
