"""Whether the risks of all the models of a run can be believed: calibration and the decision curve."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.display.chart import Chart, legend_beside, short, unit_square
from workbench.display.table import UNDEFINED, Table
from workbench.display.theme import NEUTRAL_COLOUR
from workbench.errors import Refusal
from workbench.evaluation.evaluation import Evaluation
from workbench.evaluation.model_lines import ModelLine, model_lines
from workbench.outcomes.classes.calibration import calibration, net_benefit, treat_all_benefit
from workbench.outcomes.classes.pools import share_of
from workbench.outcomes.classes.ranking import class_name
from workbench.wording import quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REFERENCE_LINE: dict[str, Any] = {"color": NEUTRAL_COLOUR, "linewidth": 1.2, "zorder": 1}
CALIBRATION_HELP = {
    "Slope": "1 is ideal. Below 1 the risks are too extreme; above 1, too cautious.",
    "Intercept": "0 is ideal. Below 0 the risks are too high on the whole; above 0, too low.",
    "Brier score": "The mean squared gap between risk and outcome. Lower is better, and 0 is perfect.",
}


def calibration_table(result: Evaluation, label: int, titles: bool = False) -> Table:
    left_out = _left_out_note(result, label, titles)
    rows = []
    for line in model_lines(result, titles):
        if line.scores.has_risks:
            found = calibration(line.scores, label)
            # The baseline's risk varies only with the fold, so its slope would mean nothing.
            rows.append(
                (line.name, np.nan if line.is_baseline else found.slope, found.intercept, found.brier)
            )
    note = f"Risks of '{class_name(result, label)}'. An ideal slope is 1, and an ideal intercept 0.{left_out}"
    return Table(
        "Calibration", pd.DataFrame(rows, columns=["Model", *CALIBRATION_HELP]), note, CALIBRATION_HELP
    )


def calibration_chart(result: Evaluation, label: int) -> Chart:
    left_out = _left_out_note(result, label)
    event = class_name(result, label)

    def draw(figure: Figure) -> None:
        axes = unit_square(figure, f"Predicted risk of '{short(event)}'", "Observed share")
        highest = 0.0
        for line in _risk_lines(result):
            found = calibration(line.scores, label)
            slope = UNDEFINED if np.isnan(found.slope) else f"{found.slope:z.2f}"
            legend = (
                f"{line.short_name}\nslope {slope}, intercept {found.intercept:z.2f}, Brier {found.brier:.3f}"
            )
            axes.plot(found.predicted, found.observed, label=legend, marker="o", markersize=4, **line.style)
            highest = max(highest, found.predicted.max(), found.observed.max())
        axes.plot([0, 1], [0, 1], label="Ideal", linestyle="--", **REFERENCE_LINE)
        if highest < 0.5:  # the risks of a rare event would huddle in a corner
            limits = (-0.02 * highest, 1.2 * highest)
            axes.set(xlim=limits, ylim=limits)
        legend_beside(axes)

    note = "Each point is a group of rows with similar risks. Below the diagonal, the risks are too high."
    return Chart(f"Calibration of the risks of '{event}'", draw, note + left_out, height=2.7)


def decision_table(result: Evaluation, label: int, titles: bool = True) -> Table:
    left_out = _left_out_note(result, label, titles)
    prevalence = share_of(result.tested, label)
    thresholds = _thresholds(prevalence)
    lines = _risk_lines(result, titles)
    benefits = [net_benefit(line.scores, label, thresholds) for line in lines]
    frame = pd.DataFrame(
        np.column_stack([thresholds, *benefits, treat_all_benefit(prevalence, thresholds)]),
        columns=["Threshold", *(line.name for line in lines), "Treat all"],
    )
    return Table(f"Decision curves for '{class_name(result, label)}'", frame, f"Net benefit.{left_out}")


def decision_chart(result: Evaluation, label: int) -> Chart:
    left_out = _left_out_note(result, label)
    event = class_name(result, label)

    def draw(figure: Figure) -> None:
        prevalence = share_of(result.tested, label)
        thresholds = _thresholds(prevalence)
        axes = figure.add_subplot(
            xlabel=f"Risk of '{short(event)}' from which one would treat",
            ylabel="Net benefit",
            xlim=(0, thresholds[-1]),
            ylim=(-0.25 * prevalence, 1.08 * prevalence),
        )
        for line in _risk_lines(result):
            axes.plot(
                thresholds, net_benefit(line.scores, label, thresholds), label=line.short_name, **line.style
            )
        treat_all = treat_all_benefit(prevalence, thresholds)
        axes.plot(thresholds, treat_all, "--", label="Treat all", **REFERENCE_LINE)
        axes.axhline(0, label="Treat none", **REFERENCE_LINE)
        axes.xaxis.set_major_formatter(lambda risk, position: f"{100 * risk:.3g}%")
        axes.grid()
        legend_beside(axes)

    note = (
        "A model helps at the thresholds where it lies above both grey lines. "
        "A net benefit of 0.1 is worth finding 10 more cases in 100 patients with no needless treatment."
    )
    return Chart(f"Decision curves for '{event}'", draw, note + left_out, height=2.7)


def _thresholds(prevalence: float) -> np.ndarray:
    # Nobody waits for near certainty of a rare event, and the curves are only noise there.
    return np.linspace(0, min(10 * prevalence, 0.95), 191)


def _risk_lines(result: Evaluation, titles: bool = True) -> list[ModelLine]:
    return [line for line in model_lines(result, titles) if line.scores.has_risks and not line.is_baseline]


def _left_out_note(result: Evaluation, label: int, titles: bool = True) -> str:
    """Return a sentence to append on the models that give no risks, or refuse if there are no risks to judge."""
    result.require_scores()
    if not 0 < share_of(result.tested, label) < 1:
        raise Refusal(f"Judging risks needs tested rows both with and without '{class_name(result, label)}'.")
    working = [line for line in model_lines(result, titles) if not line.is_baseline]
    if not working:
        raise Refusal("No model ran, so there are no risks to judge.")
    without_risks = [line.name for line in working if not line.scores.has_risks]
    if not without_risks:
        return ""
    reason = (
        f"scores of {quoted(without_risks)} are no risks. "
        "Tick Recalibrate, or add calibrate=true to the model, and run again."
    )
    if len(without_risks) == len(working):
        raise Refusal(f"The {reason}")
    return f" Left out: the {reason}"
