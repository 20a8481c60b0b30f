"""Odds ratios: those of a fitted logistic model, and those of an unpenalised fit, which can have intervals."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from workbench.data.matrix import Feature, Matrix
from workbench.errors import Refusal
from workbench.registry import Context, TableView, TextView, View
from workbench.wording import count

TITLE = "Odds ratios with intervals"
PER_UNIT = "one unit less"
MOST_WEIGHTS = 50
FEWEST_EVENTS, AMPLE_EVENTS = 5, 10
"""For each weight."""
FEWEST_GROUPS = 30
COLLINEAR = 1e-8


class Term(NamedTuple):
    name: str
    against: str
    values: np.ndarray
    is_label: bool


def fitted_odds_ratios(fitted: Any, context: Context) -> list[View]:
    weights = fitted.coef_ / [feature.scale for feature in context.features]
    labels = [context.classes[label] for label in fitted.classes_]
    if len(labels) == 2:
        towards = {f"Odds of {labels[0]}": -weights[0], f"Odds of {labels[1]}": weights[0]}
    else:
        others = zip(labels[1:], weights[1:], strict=True)
        towards = {f"Odds of {label} to {labels[0]}": own - weights[0] for label, own in others}

    contrasts = list(_contrasts(context.features))
    columns: dict[str, Any] = {
        "Attribute": [context.features[column].name for column, _, _ in contrasts],
        "Against": [against for _, _, against in contrasts],
    }
    for title, own in towards.items():
        columns[title] = _exp(
            [own[column] - (0 if base is None else own[base]) for column, base, _ in contrasts]
        )
    note = (
        "How many times the odds grow, with the other attributes held fixed. "
        "The model's penalty pulls these ratios towards 1, so they have no intervals."
    )
    return [TableView("Odds ratios", columns, note)]


def odds_ratio_intervals(table: Matrix) -> list[View]:
    try:
        return [_unpenalised(table)]
    except Refusal as reason:
        return [TextView(TITLE, f"Intervals are withheld. {reason}")]


def _contrasts(features: tuple[Feature, ...]) -> Iterator[tuple[int, int | None, str]]:
    """Each column, the column of its reference label if it has one, and in words what it is compared with."""

    def source(column: int) -> str | int:
        """Indicators are named `attribute = label`, and are the only columns that are not scaled."""
        name, _, centre, scale = features[column]
        return name.partition(" = ")[0] if " = " in name and (centre, scale) == (0, 1) else column

    for attribute, columns in groupby(range(len(features)), source):
        first, *rest = columns
        if not rest:
            yield first, None, "the other label" if isinstance(attribute, str) else PER_UNIT
        yield from ((column, first, features[first].name) for column in rest)


def _unpenalised(table: Matrix) -> TableView:
    from scipy.special import ndtr

    from workbench.outcomes.classes.intervals import Z
    from workbench.stats.logistic import fit_logistic

    if table.positive is None:
        raise Refusal("They are for one class against the rest. Choose a positive class and run again.")
    if table.weights is not None:
        raise Refusal("The rows have weights, and an interval would depend on what those stand for.")
    complete = np.flatnonzero(~np.isnan(table.X).any(axis=1))
    dropped, label = len(table) - len(complete), table.classes[table.positive]
    table = table.take(complete) if dropped else table
    is_event = table.y == table.positive
    groups = None if table.groups is None else np.unique(table.groups, return_inverse=True)[1]

    terms = _terms(table)
    events = _check_size(is_event, groups, len(terms), dropped)
    X, scales = _design(terms, is_event)
    if not (fit := fit_logistic(X, is_event, groups)):
        raise Refusal(
            "The attributes separate the classes, wholly or in part, so some odds ratio is infinite."
        )
    weights, errors = fit.weights[1:] / scales, np.sqrt(np.diag(fit.covariance))[1:] / scales
    columns: dict[str, Any] = {
        "Attribute": [term.name for term in terms],
        "Against": [term.against for term in terms],
        f"Odds of {label}": _exp(weights),
        "95% low": _exp(weights - Z * errors),
        "95% high": _exp(weights + Z * errors),
        "p": (2 * ndtr(-np.abs(weights / errors))).tolist(),
    }
    notes = [
        f"Odds ratios from a separate fit with no penalty, on {count(len(table), 'row')}.",
        f"It leaves out {count(dropped, 'row')} with gaps." * bool(dropped),
        "The intervals allow for rows of one group being alike." * (groups is not None),
        f"With under {AMPLE_EVENTS} events for each weight, they are rough."
        * (events < AMPLE_EVENTS * len(terms)),
        "They show association, not cause, and p is not corrected for the number of attributes.",
    ]
    return TableView(TITLE, columns, " ".join(filter(None, notes)))


def _terms(table: Matrix) -> list[Term]:
    """A term for each number that varies, and for each label but an attribute's first."""
    terms = []
    for feature, values in zip(table.features, table.X.T, strict=True):
        if feature.labels:
            present = np.flatnonzero(np.bincount(values.astype(np.intp)))[: MOST_WEIGHTS + 2]
            names = [f"{feature.name} = {feature.labels[code]}" for code in present]
            terms += [Term(names[n], names[0], values == present[n], True) for n in range(1, len(present))]
        elif (values != values[:1]).any():
            terms.append(Term(feature.name, PER_UNIT, values, False))
        if len(terms) > MOST_WEIGHTS:
            raise Refusal(
                f"The fit would have over {MOST_WEIGHTS} weights. Choose the attributes beforehand."
            )
    return terms


def _check_size(is_event: np.ndarray, groups: np.ndarray | None, weights: int, dropped: int) -> int:
    """The patients on the rarer side, if they are enough."""
    patient = np.arange(len(is_event)) if groups is None else groups
    events = min(int(np.count_nonzero(np.bincount(patient[side]))) for side in (is_event, ~is_event))
    among = f" after leaving out {count(dropped, 'row')} with gaps" if dropped else ""
    if not weights:
        raise Refusal(f"No attribute varies{among}.")
    if events < FEWEST_EVENTS * weights:
        raise Refusal(
            f"The rarer outcome has {count(events, 'row' if groups is None else 'group')}{among}: too few for "
            f"{count(weights, 'weight')}, at {FEWEST_EVENTS} each. Use fewer attributes, or merge labels."
        )
    if groups is not None and groups.max() + 1 < FEWEST_GROUPS:
        raise Refusal(
            f"Allowing for grouped rows needs {FEWEST_GROUPS} groups, and there are {groups.max() + 1}."
        )
    return events


def _design(terms: list[Term], is_event: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An intercept and the standardised terms, with their scales. Refuses terms that can have no finite weight."""
    for term in terms:
        if term.is_label and np.count_nonzero(term.values & is_event) in (0, np.count_nonzero(term.values)):
            raise Refusal(
                f"All rows with '{term.name}' have the same outcome, so it separates the classes and its odds ratio "
                "is 0 or infinite. Merge that label with another."
            )
    X = np.array([np.ones(len(is_event)), *(term.values for term in terms)])
    X[1:] -= X[1:].mean(axis=1, keepdims=True)
    products = X[1:] @ X[1:].T / len(is_event)
    scales = np.sqrt(np.diag(products))
    sizes, directions = np.linalg.eigh(products / np.outer(scales, scales))
    if sizes[0] < COLLINEAR:
        name = terms[np.abs(directions[:, 0]).argmax()].name
        raise Refusal(
            f"'{name}' follows from other attributes, so their effects cannot be told apart. Leave one out."
        )
    X[1:] /= scales[:, None]
    return X.T, scales


def _exp(log_odds: Any) -> list[float]:
    with np.errstate(over="ignore"):  # a unit may be far larger than the attribute's range
        return np.exp(log_odds).tolist()
