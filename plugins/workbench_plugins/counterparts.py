"""One id serves each kind of outcome that its algorithm suits, and is declared once as far as they agree."""

from typing import Any

from workbench.registry import Classifier, Regressor

SHARED = ("id", "title", "help", "citation", "takes", "views", "details", "holds_rows", "compiled")


def regressor_like(classifier: Classifier, **differences: Any) -> Regressor:
    """Return a regressor with the `SHARED` fields of the classifier, but for the fields that are given."""
    shared = {name: getattr(classifier, name) for name in SHARED}
    return Regressor(**shared | differences)
