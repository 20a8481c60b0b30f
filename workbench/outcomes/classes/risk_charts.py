"""Figures that judge predicted risks: calibration and the decision curve."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from workbench.analyses.classify.result import ClassifyResult
from workbench.display.chart import Chart, short
from workbench.display.table import UNDEFINED
from workbench.display.theme import NEUTRAL_COLOUR
from workbench.outcomes.classes.calibration import calibration, net_benefit, treat_all_benefit
from workbench.outcomes.classes.charts import legend_beside, model_lines, unit_square
from workbench.outcomes.classes.inference_tables import risk_note
from workbench.outcomes.classes.scores import Scores

REFERENCE: dict[str, Any] = {"color": NEUTRAL_COLOUR, "linewidth": 1.2, "zorder": 1}


def calibration_chart(result: ClassifyResult, label: int) -> Chart:
    left_out = risk_note(result, label)

    def draw(figure: Figure) -> None:
        axes = unit_square(figure, f"Predicted risk of '{short(result.classes[label])}'", "Observed share")
        highest = 0.0
        for name, scores, style in _risk_lines(result):
            found = calibration(scores, label)
            slope = UNDEFINED if np.isnan(found.slope) else f"{found.slope:z.2f}"
            legend = f"{name}\nslope {slope}, intercept {found.intercept:z.2f}, Brier {found.brier:.3f}"
            axes.plot(found.predicted, found.observed, label=legend, marker="o", markersize=4, **style)
            highest = max(highest, found.predicted.max(), found.observed.max())
        axes.plot([0, 1], [0, 1], label="Ideal", linestyle="--", **REFERENCE)
        if highest < 0.5:  # the risks of a rare event would huddle in a corner
            axes.set(xlim=(-0.02 * highest, 1.2 * highest), ylim=(-0.02 * highest, 1.2 * highest))
        legend_beside(axes)

    note = "Each point is a group of rows with similar risks. Below the diagonal, the risks are too high."
    return Chart("Calibration", draw, note + left_out)


def decision_chart(result: ClassifyResult, label: int) -> Chart:
    left_out = risk_note(result, label)

    def draw(figure: Figure) -> None:
        prevalence = result.tested.share_of(label)
        # Nobody waits for near certainty of a rare event, and the curves are only noise there.
        thresholds = np.linspace(0, min(10 * prevalence, 0.95), 191)
        axes = figure.add_subplot(
            xlabel=f"Risk of '{short(result.classes[label])}' from which one would treat",
            ylabel="Net benefit",
            xlim=(0, thresholds[-1]),
            ylim=(-0.25 * prevalence, 1.08 * prevalence),
        )
        for name, scores, style in _risk_lines(result):
            axes.plot(thresholds, net_benefit(scores, label, thresholds), label=name, **style)
        axes.plot(thresholds, treat_all_benefit(prevalence, thresholds), "--", label="Treat all", **REFERENCE)
        axes.axhline(0, label="Treat none", **REFERENCE)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
        legend_beside(axes)

    note = (
        "A model helps at the thresholds where it lies above both grey lines. "
        "A net benefit of 0.1 is worth finding 10 more cases in 100 patients with no needless treatment."
    )
    return Chart("Decision curve", draw, note + left_out)


def _risk_lines(result: ClassifyResult) -> list[tuple[str, Scores, dict[str, Any]]]:
    return [
        (name, scores, style)
        for name, scores, style in model_lines(result)
        if scores.has_risks and scores is not result.baseline.scores
    ]
