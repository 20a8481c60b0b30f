"""The support vector machine for classes."""

from typing import Any

from workbench.registry import Choice, Classifier, Context, Integer, Number, Settings, Takes
from workbench_plugins.shared_parameters import BALANCED

POLYNOMIAL_CONSTANT = 1.0
"""Without it, a polynomial kernel has no lower-order terms."""

KERNEL = Choice("kernel", "rbf", "The shape of the boundary.", ("linear", "rbf", "poly"))
COST = Number("C", 1, "The cost of a training error.", 1e-6, 1e6, grid=(0.1, 1, 10, 100))
GAMMA = Number(
    "gamma",
    None,
    "Higher values bend the boundary more; auto suits it to the data.",
    low=1e-9,
    high=1e6,
    grid=(0.001, 0.01, 0.1, 1),
    when=("kernel", ("rbf", "poly")),
)
DEGREE = Integer("degree", 3, "The polynomial's degree.", 1, 10, when=("kernel", ("poly",)))


def make(settings: Settings, context: Context) -> Any:
    from sklearn.svm import SVC

    return SVC(
        kernel=settings["kernel"],
        C=settings["C"],
        gamma=settings["gamma"] or "scale",
        degree=settings["degree"],
        coef0=POLYNOMIAL_CONSTANT,
        class_weight="balanced" if settings["balanced"] else None,
        random_state=context.seed,
    )


SVM = Classifier(
    id="svm",
    title="Support vector machine",
    help="Finds the boundary with the widest margin between the classes. Slow above some 20,000 rows.",
    citation="Chang and Lin (2011), LIBSVM: a library for support vector machines, ACM TIST 2(3).",
    make=make,
    parameters=(KERNEL, COST, GAMMA, DEGREE, BALANCED),
    takes=Takes(scaling="standard", weights=True),
    details=lambda fitted, context: {"support_vectors": len(fitted.support_vectors_)},
    gives_risks=False,
    evens_classes=lambda settings: settings["balanced"],
    holds_rows=True,
)

PLUGINS = [SVM]
