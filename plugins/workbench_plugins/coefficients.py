"""The coefficients of a linear regression: those of the fitted model, and those of least squares, with intervals."""

from typing import Any

import numpy as np

from workbench.data.matrix import Matrix
from workbench.errors import Refusal
from workbench.registry import Context, PluginView, TableView
from workbench.wording import count
from workbench_plugins.terms import Design, contrasts_of, inputs_of, intervals_or_reason
from workbench_plugins.views import in_own_units

TITLE = "Coefficients with intervals"
FEWEST_PATIENTS_PER_WEIGHT = 2
FEWEST_PATIENTS_PER_LABEL = 5
"""With fewer, a coefficient is little but those patients' outcomes, and a cluster-robust interval is far too narrow."""
ROUNDING_ERROR = 1e-10
"""An amount below this share of the outcome's spread is none."""


def fitted_coefficients(fitted: Any, context: Context) -> list[PluginView]:
    """Return the coefficients of a fitted model, for inputs in their own units."""
    weights, intercept = in_own_units(fitted.coef_, fitted.intercept_, context)
    contrasts = list(contrasts_of(context.features))
    references = {contrast.reference for contrast in contrasts if contrast.reference is not None}
    intercept_at_references = float(intercept + weights[sorted(references)].sum())
    columns: dict[str, Any] = {
        "Input": ["(intercept)", *(context.features[contrast.column].name for contrast in contrasts)],
        "Against": ["", *(contrast.against for contrast in contrasts)],
        "Coefficient": [intercept_at_references, *(contrast.of(weights) for contrast in contrasts)],
    }
    note = "How much the prediction rises, with the other inputs held fixed."
    if fitted.penalty_:
        penalty = f"The {fitted.method} penalty of {fitted.penalty_:.2g}"
        note += f" {penalty} pulls these towards 0, so they have no intervals."
    return [TableView("Coefficients", columns, note)]


def contributions(fitted: Any, context: Context, row: np.ndarray) -> PluginView:
    """Return what each input adds to one patient's prediction: its coefficient × its distance from the mean."""
    by_column = fitted.coef_ * (row - fitted.input_means_)
    by_column[np.abs(by_column) < ROUNDING_ERROR * fitted.scale_] = 0.0
    by_input = [
        (source.name, float(by_column[source.columns].sum())) for source in inputs_of(context.features)
    ]
    by_input.sort(key=lambda line: -abs(line[1]))
    lines = [("(average patient)", fitted.centre_), *by_input]
    columns: dict[str, Any] = {"Input": [name for name, _ in lines], "Adds": [amount for _, amount in lines]}
    note = (
        "These add up to the prediction. Each input is set against its training mean, which also fills a gap."
    )
    return TableView("Contributions", columns, note)


def coefficient_intervals(table: Matrix) -> list[PluginView]:
    """Return the coefficients of least squares with 95% intervals by Student's t, or why those are withheld."""
    return intervals_or_reason(TITLE, _unpenalised, table)


def _unpenalised(table: Matrix) -> TableView:
    from scipy.special import stdtr, stdtrit

    from workbench.stats.least_squares import fit_least_squares

    design = Design.of(table)
    _check_patients(design)
    design.check_groups()
    _check_labels(design)
    X, scales = design.standardised()
    deviations = design.y - design.y.mean()
    fit = fit_least_squares(X, deviations, design.groups)
    if np.ptp(design.y) == 0 or fit.residuals.std() <= ROUNDING_ERROR * deviations.std():
        raise Refusal("The inputs give the outcome exactly, so it was probably calculated from them.")

    weights = fit.weights[1:] / scales
    errors = np.sqrt(np.diag(fit.covariance))[1:] / scales
    reach = stdtrit(fit.degrees_of_freedom, 0.975) * errors
    columns: dict[str, Any] = {
        "Input": [term.name for term in design.terms],
        "Against": [term.against for term in design.terms],
        "Coefficient": weights.tolist(),
        "95% low": (weights - reach).tolist(),
        "95% high": (weights + reach).tolist(),
        "p": (2 * stdtr(fit.degrees_of_freedom, -np.abs(weights / errors))).tolist(),
    }
    caveat = (
        "The intervals assume that the residuals have one spread throughout." if design.groups is None else ""
    )
    return TableView(TITLE, columns, design.note("Coefficients", caveat))


def _check_patients(design: Design) -> None:
    patients = design.patients_among(np.ones(len(design.y), bool))
    weights = len(design.terms) + 1  # with the intercept
    if patients < FEWEST_PATIENTS_PER_WEIGHT * weights:
        raise Refusal(
            f"The table has {count(patients, design.unit)}{design.after_dropping}: too few for "
            f"{count(weights, 'weight')}, at {FEWEST_PATIENTS_PER_WEIGHT} each. Use fewer inputs, or merge labels."
        )


def _check_labels(design: Design) -> None:
    """Refuse a label, or a reference label, that few patients have."""
    rows_of_label: dict[str, np.ndarray] = {}
    for term in design.terms:
        if term.is_label:
            rows_of_label[term.name] = term.values
            rows_of_label[term.against] = rows_of_label.get(term.against, True) & ~term.values
    for label, has_label in rows_of_label.items():
        patients = design.patients_among(has_label)
        if patients < FEWEST_PATIENTS_PER_LABEL:
            raise Refusal(
                f"'{label}' occurs in {count(patients, design.unit)}{design.after_dropping}, and an interval "
                f"needs {FEWEST_PATIENTS_PER_LABEL}. Merge that label with another."
            )
