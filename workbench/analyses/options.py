"""The score that models are compared on, which the views of several analyses let the user pick."""

from typing import Any

from workbench.display.choices import Choices
from workbench.display.view import Option, Subject


def chosen_metric(subject: Subject[Any]) -> str:
    """Return the score that was picked, if the result's outcome has it, and otherwise the outcome's usual one.

    One pick may serve a report of runs with different outcomes.
    """
    outcome = subject.result.outcome
    picked = subject.picks.get(METRIC.id)
    return str(picked) if picked in outcome.metrics else outcome.default_metric


def metric_flags(result: Any, choices: Choices) -> list[str]:
    """Return the words that ask a command for the picked score, unless it is the usual one."""
    picked = choices.last_picks.get(METRIC.id)
    is_unusual = picked in result.outcome.metrics and picked != result.outcome.default_metric
    return ["--metric", str(picked)] if is_unusual else []


METRIC: Option[Any] = Option(
    id="metric",
    title="Score to compare",
    offered=lambda subject: {metric.title: name for name, metric in subject.result.outcome.metrics.items()},
    usual=lambda subject: [subject.result.outcome.default_metric],
)
