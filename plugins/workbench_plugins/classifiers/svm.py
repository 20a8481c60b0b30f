from typing import Any

from workbench.registry import Choice, Classifier, Context, Flag, Integer, Number, Settings, Takes


def make(settings: Settings, context: Context) -> Any:
    from sklearn.svm import SVC

    return SVC(
        kernel=settings["kernel"],
        C=settings["C"],
        gamma=settings["gamma"] or "scale",
        degree=settings["degree"],
        coef0=1.0,  # without it, a polynomial kernel has no lower-order terms
        class_weight="balanced" if settings["balanced"] else None,
        random_state=context.seed,
    )


PLUGINS = [
    Classifier(
        id="svm",
        title="Support vector machine",
        help="Finds the boundary with the widest margin between the classes. Slow above some 20,000 rows.",
        citation="Chang and Lin (2011), LIBSVM: a library for support vector machines, ACM TIST 2(3).",
        make=make,
        parameters=(
            Choice("kernel", "rbf", "The shape of the boundary.", ("linear", "rbf", "poly")),
            Number("C", 1, "The cost of a training error.", 1e-6, 1e6, grid=(0.1, 1, 10, 100)),
            Number(
                "gamma",
                None,
                "Higher values bend the boundary more; auto suits it to the data.",
                1e-9,
                1e6,
                grid=(0.001, 0.01, 0.1, 1),
                when=("kernel", ("rbf", "poly")),
            ),
            Integer("degree", 3, "The polynomial's degree.", 1, 10, when=("kernel", ("poly",))),
            Flag("balanced", False, "Weigh the classes equally, however rare.", title="Balance classes"),
        ),
        takes=Takes(scaling="standard", weights=True),
        details=lambda fitted, context: {"support_vectors": int(fitted.n_support_.sum())},
        gives_risks=False,
        evens_classes=lambda settings: settings["balanced"],
        holds_rows=True,
    )
]
