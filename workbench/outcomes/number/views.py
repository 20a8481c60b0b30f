"""The views that a run has only if its outcome is a number."""

from collections.abc import Callable
from typing import Any

from workbench.display.chart import Chart
from workbench.display.table import Table
from workbench.display.view import Subject, View
from workbench.evaluation.evaluation import Evaluation
from workbench.evaluation.model_lines import colour_of
from workbench.outcomes.number import agreement
from workbench.outcomes.number.scores import NumberScores


def _view(
    id: str,
    title: str,
    table: Callable[[NumberScores], Table],
    chart: Callable[[NumberScores, str, str], Chart],
    **more: Any,
) -> View[Evaluation]:
    def figure(subject: Subject[Evaluation]) -> Chart:
        target = subject.result.data.schema.target
        assert target is not None
        return chart(subject.model.scores, target.name, colour_of(subject.result, subject.model))

    return View(
        id=id,
        title=title,
        content=lambda subject: table(subject.model.scores),
        figure=figure,
        applies=lambda subject: subject.result.is_scored,
        of_model=True,
        **more,
    )


AGREEMENT = _view(
    "observed",
    "Predicted and observed",
    agreement.observed_table,
    agreement.observed_chart,
    printed=True,
)
FURTHER_VIEWS = (
    _view("residuals", "Residuals", agreement.residual_table, agreement.residual_chart, page="Errors"),
    _view(
        "bland-altman",
        "Bland-Altman",
        agreement.bland_altman_table,
        agreement.bland_altman_chart,
        page="Errors",
        printed=True,
        reports_numbers=True,
    ),
)
