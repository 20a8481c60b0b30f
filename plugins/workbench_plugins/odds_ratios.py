"""Odds ratios: those of a fitted logistic model, and those of an unpenalised fit, which can have intervals."""

from typing import Any

import numpy as np

from workbench.data.matrix import Matrix
from workbench.errors import Refusal
from workbench.registry import Context, PluginView, TableView
from workbench.wording import count
from workbench_plugins.terms import Design, contrasts_of, intervals_or_reason

TITLE = "Odds ratios with intervals"
FEWEST_EVENTS_PER_WEIGHT = 5
AMPLE_EVENTS_PER_WEIGHT = 10


def fitted_odds_ratios(fitted: Any, context: Context) -> list[PluginView]:
    """Return the odds ratios of a fitted model, for inputs in their own units."""
    weights = fitted.coef_ / [feature.scale for feature in context.features]
    first_label, *other_labels = (context.classes[label] for label in fitted.classes_)
    if len(other_labels) == 1:  # one row of weights speaks for the second class
        log_odds = {f"Odds of {first_label}": -weights[0], f"Odds of {other_labels[0]}": weights[0]}
    else:
        log_odds = {
            f"Odds of {label} to {first_label}": class_weights - weights[0]
            for label, class_weights in zip(other_labels, weights[1:], strict=True)
        }

    contrasts = list(contrasts_of(context.features))
    columns: dict[str, Any] = {
        "Attribute": [context.features[contrast.column].name for contrast in contrasts],
        "Against": [contrast.against for contrast in contrasts],
    }
    for title, class_weights in log_odds.items():
        columns[title] = _exp([contrast.of(class_weights) for contrast in contrasts])
    note = (
        "How many times the odds grow, with the other inputs held fixed. "
        "The model's penalty pulls these ratios towards 1, so they have no intervals."
    )
    return [TableView("Odds ratios", columns, note)]


def odds_ratio_intervals(table: Matrix) -> list[PluginView]:
    """Return the odds ratios of an unpenalised fit with Wald's 95% intervals, or why those are withheld."""
    return intervals_or_reason(TITLE, _unpenalised, table)


def _unpenalised(table: Matrix) -> TableView:
    from scipy.special import ndtr

    from workbench.outcomes.classes.intervals import Z
    from workbench.stats.logistic import fit_logistic

    if table.positive is None:
        raise Refusal("They are for one class against the rest. Choose a positive class and run again.")
    design = Design.of(table)
    is_event = design.y == table.positive
    events = min(design.patients_among(is_event), design.patients_among(~is_event))
    _check_events(design, events)
    design.check_groups()
    _check_no_label_separates(design, is_event)
    X, scales = design.standardised()
    fit = fit_logistic(X, is_event, design.groups)
    if fit is None:
        raise Refusal("The inputs separate the classes, wholly or in part, so some odds ratio is infinite.")

    weights = fit.weights[1:] / scales
    errors = np.sqrt(np.diag(fit.covariance))[1:] / scales
    columns: dict[str, Any] = {
        "Attribute": [term.name for term in design.terms],
        "Against": [term.against for term in design.terms],
        f"Odds of {table.classes[table.positive]}": _exp(weights),
        "95% low": _exp(weights - Z * errors),
        "95% high": _exp(weights + Z * errors),
        "p": (2 * ndtr(-np.abs(weights / errors))).tolist(),
    }
    caveat = ""
    if events < AMPLE_EVENTS_PER_WEIGHT * len(design.terms):
        caveat = f"With under {AMPLE_EVENTS_PER_WEIGHT} events for each weight, they are rough."
    return TableView(TITLE, columns, design.note("Odds ratios", caveat))


def _check_events(design: Design, events: int) -> None:
    """Refuse a design that has too few patients with the rarer outcome."""
    if events < FEWEST_EVENTS_PER_WEIGHT * len(design.terms):
        raise Refusal(
            f"The rarer outcome has {count(events, design.unit)}{design.after_dropping}: too few for "
            f"{count(len(design.terms), 'weight')}, at {FEWEST_EVENTS_PER_WEIGHT} each. "
            "Use fewer inputs, or merge labels."
        )


def _check_no_label_separates(design: Design, is_event: np.ndarray) -> None:
    for term in design.terms:
        if term.is_label and len(np.unique(is_event[term.values])) == 1:
            raise Refusal(
                f"All rows with '{term.name}' have the same outcome, so it separates the classes and its odds ratio "
                "is 0 or infinite. Merge that label with another."
            )


def _exp(log_odds: Any) -> list[float]:
    with np.errstate(over="ignore"):  # a unit may be far larger than the input's range
        return np.exp(log_odds).tolist()
