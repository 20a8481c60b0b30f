"""What the declarations of FCM and of the TLBO clusterers and classifiers share."""

from typing import Any

from workbench.registry import (
    Choice,
    Context,
    CurveView,
    Integer,
    Number,
    Parameter,
    PluginView,
    Settings,
    Takes,
)

CITATION = (
    "Dubey, Gupta and Jain (2022), Medical data clustering and classification using TLBO and machine learning "
    "algorithms, Computers, Materials & Continua 70(3)."
)
TAKES = Takes(scaling="range", stop=True)
K = Integer("k", 2, "The number of clusters.", low=1, high=1000, title="Clusters")
FUZZINESS = Number(
    "m",
    None,
    "Higher values share each row among more clusters. Auto is 2, or lower if the centres would coincide.",
    low=1.01,
    high=20,
    title="Fuzziness",
)


def asked_fuzziness(settings: Settings) -> float | str:
    """Return the estimators' `fuzziness`, which is 1 for the models that are built on k-means."""
    if FUZZINESS.name not in settings:
        return 1.0
    return settings[FUZZINESS.name] or "auto"


def fuzziness_details(fitted: Any, context: Context) -> dict[str, float]:
    if fitted.fuzziness_ == 1:
        return {}
    return {FUZZINESS.name: fitted.fuzziness_}


def fuzziness_notices(fitted: Any, context: Context) -> list[str]:
    if fitted.fuzziness != "auto" or fitted.fuzziness_ == 2:
        return []
    return [
        f"it chose a fuzziness of {fitted.fuzziness_:g}, since the usual 2 does not keep the centres apart."
    ]


def search_parameters(learners: int, generations: int) -> tuple[Parameter, ...]:
    """Return the declarations of TLBO's parameters, with these defaults."""
    return (
        Integer("learners", learners, "The sets of centres that learn from one another.", low=2, high=1000),
        Integer("generations", generations, "The rounds of teaching and learning.", low=1, high=10_000),
        Choice(
            "teaching",
            "1",
            "1, as in the paper; or 1 or 2 at random.",
            ("1", "random"),
            title="Teaching factor",
        ),
    )


def search_arguments(settings: Settings, context: Context) -> dict[str, Any]:
    """Return the keyword arguments that the TLBO clusterer and classifier both take."""
    return {
        "fuzziness": asked_fuzziness(settings),
        "learners": settings["learners"],
        "generations": settings["generations"],
        "teaching_factor": 1 if settings["teaching"] == "1" else None,
        "random_state": context.seed,
    }


def convergence(fitted: Any, context: Context) -> list[PluginView]:
    lines = {"Best learner": fitted.history_.tolist()}
    return [CurveView("Convergence", "Generation (1 is the start)", "Objective", lines)]
