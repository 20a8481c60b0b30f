"""How one model's predictions agree with the observed values: directly, as residuals, and by Bland and Altman."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from workbench.display.chart import Chart, short
from workbench.display.table import Table, score_format
from workbench.display.theme import NEUTRAL_COLOUR
from workbench.outcomes.number.scores import Errors, NumberScores

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_POINTS = 5_000
MOST_GROUPS = 10
ROWS_PER_GROUP = 15
LIMITS_REACH = 1.96
"""Bland and Altman's limits of agreement lie this many standard deviations from the mean difference."""


class Agreement(NamedTuple):
    bias: float
    """The mean of the predicted less the observed values."""
    deviation: float

    @classmethod
    def of(cls, errors: Errors) -> Agreement:
        bias = errors.mean(errors.errors)
        shares = errors.weights / errors.weights.sum()
        # For equal weights this is the usual n − 1.
        freedom = 1 - shares @ shares
        variance = errors.mean(np.square(errors.errors - bias)) / freedom if freedom > 0 else np.nan
        return cls(bias, float(np.sqrt(variance)))

    @property
    def limits(self) -> tuple[float, float]:
        return self.bias - LIMITS_REACH * self.deviation, self.bias + LIMITS_REACH * self.deviation


def observed_table(scores: NumberScores) -> Table:
    groups = _groups(scores)
    frame = pd.DataFrame(
        {
            "Mean predicted": [errors.mean(errors.predicted) for _, errors in groups],
            "Mean observed": [errors.mean(errors.truth) for _, errors in groups],
        }
    )
    return _by_group("Predicted against observed", frame, groups)


def residual_table(scores: NumberScores) -> Table:
    groups = _groups(scores)
    agreements = [Agreement.of(errors) for _, errors in groups]
    frame = pd.DataFrame(
        {
            "Mean predicted": [errors.mean(errors.predicted) for _, errors in groups],
            "Mean residual": [-agreement.bias for agreement in agreements],
            "SD of residuals": [agreement.deviation for agreement in agreements],
        }
    )
    return _by_group("Residuals", frame, groups)


def bland_altman_table(scores: NumberScores) -> Table:
    agreement = Agreement.of(scores.errors())
    help = {
        "Bias": "The mean of the predicted less the observed values.",
        "SD": "The standard deviation of those differences.",
        "Lower limit": f"The bias less {LIMITS_REACH} SD.",
        "Upper limit": f"The bias plus {LIMITS_REACH} SD.",
    }
    values = [*agreement, *agreement.limits]
    note = "About 95% of the differences lie between the limits of agreement, if they are normally spread."
    frame = pd.DataFrame([values], columns=list(help))
    return Table("Limits of agreement", frame, note, help, score_format(values))


def observed_chart(scores: NumberScores, target: str, colour: str) -> Chart:
    errors = scores.errors()

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel=f"Predicted {short(target)}", ylabel=f"Observed {short(target)}")
        _scatter(axes, errors.predicted, errors.truth, colour)
        middle = float(np.median(errors.predicted))
        axes.axline((middle, middle), slope=1, color=NEUTRAL_COLOUR, linestyle="--", linewidth=1.2)

    note = "Each point is a tested row. On the dashed line, the prediction is exact."
    return Chart("Predicted against observed", draw, note + _sample_note(errors), height=2.7)


def residual_chart(scores: NumberScores, target: str, colour: str) -> Chart:
    errors = scores.errors()

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel=f"Predicted {short(target)}", ylabel="Observed − predicted")
        _scatter(axes, errors.predicted, -errors.errors, colour)
        axes.axhline(0, color=NEUTRAL_COLOUR, linestyle="--", linewidth=1.2)

    note = (
        "The points should form an even band round 0. A curve means that the model misses something, and a funnel "
        "that its errors grow with the prediction."
    )
    return Chart("Residuals", draw, note + _sample_note(errors), height=2.7)


def bland_altman_chart(scores: NumberScores, target: str, colour: str) -> Chart:
    errors = scores.errors()
    agreement = Agreement.of(errors)
    lower, upper = agreement.limits
    digits = score_format([lower, upper])

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(
            xlabel=f"Mean of predicted and observed {short(target)}", ylabel="Predicted − observed"
        )
        _scatter(axes, (errors.predicted + errors.truth) / 2, errors.errors, colour)
        for name, level in {"Upper limit": upper, "Bias": agreement.bias, "Lower limit": lower}.items():
            if np.isfinite(level):
                axes.axhline(
                    level, color=NEUTRAL_COLOUR, linestyle="-" if name == "Bias" else "--", linewidth=1.2
                )
                beside = (1.01, level)
                axes.annotate(
                    f"{name} {level:z{digits}}", beside, xycoords=("axes fraction", "data"), va="center"
                )

    note = (
        "About 95% of the differences lie between the limits. Some downward slope is to be expected, since "
        "predictions vary less than observed values do."
    )
    return Chart("Bland-Altman plot", draw, note + _sample_note(errors), height=2.7)


def _groups(scores: NumberScores) -> list[tuple[int, Errors]]:
    """Return groups of about equal size, from the lowest predictions up, each with its number of rows."""
    tested = scores.tested
    entries = tested.scored[np.argsort(scores.prediction.values[tested.scored], kind="stable")]
    groups = int(np.clip(tested.row_count(entries) // ROWS_PER_GROUP, 1, MOST_GROUPS))
    return [(len(part), scores.errors(part)) for part in np.array_split(entries, groups)]


def _by_group(title: str, frame: pd.DataFrame, groups: list[tuple[int, Errors]]) -> Table:
    digits = score_format(frame.to_numpy().ravel())
    frame.insert(0, "Predictions", [size for size, _ in groups])
    frame.insert(0, "Group", range(1, len(groups) + 1))
    return Table(
        title, frame, "Groups of about equal size, from the lowest predictions up.", number_format=digits
    )


def _scatter(axes: Axes, x: np.ndarray, y: np.ndarray, colour: str) -> None:
    shown = np.random.default_rng(0).permutation(len(x))[:MOST_POINTS]
    is_crowded = len(shown) >= 1000
    size, opacity = (9, 0.5) if is_crowded else (20, 0.75)
    axes.scatter(x[shown], y[shown], s=size, color=colour, alpha=opacity, linewidths=0)
    axes.grid()


def _sample_note(errors: Errors) -> str:
    return f" A random sample of {MOST_POINTS:,} is drawn." if len(errors.truth) > MOST_POINTS else ""
