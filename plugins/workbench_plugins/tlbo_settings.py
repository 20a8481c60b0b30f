"""What the declarations of FCM and of the TLBO clusterers and classifiers share."""

from typing import Any

from workbench.registry import Choice, Context, CurveView, Integer, Number, Parameter, Settings, Takes, View

CITATION = (
    "Dubey, Gupta and Jain (2022), Medical data clustering and classification using TLBO and machine learning "
    "algorithms, Computers, Materials & Continua 70(3)."
)
TAKES = Takes(scaling="range", stop=True)
K = Integer("k", 2, "The number of clusters.", 1, 1000, title="Clusters")
FUZZINESS = Number(
    "m",
    None,
    "Higher values share each row among more clusters. Auto is 2, or lower if the centres would coincide.",
    1.01,
    20,
    title="Fuzziness",
)


def asked_fuzziness(settings: Settings) -> float | str:
    """Returns the estimators' `fuzziness`, which is 1 for the models that are built on k-means."""
    return settings.get(FUZZINESS.name, 1.0) or "auto"


def fuzziness_details(fitted: Any, context: Context) -> dict[str, float]:
    return {} if fitted.fuzziness_ == 1 else {FUZZINESS.name: fitted.fuzziness_}


def fuzziness_notices(fitted: Any, context: Context) -> list[str]:
    if fitted.fuzziness != "auto" or fitted.fuzziness_ == 2:
        return []
    return [
        f"it chose a fuzziness of {fitted.fuzziness_:g}, since the usual 2 does not keep the centres apart."
    ]


def search_parameters(learners: int, generations: int) -> tuple[Parameter, ...]:
    return (
        Integer("learners", learners, "The sets of centres that learn from one another.", 2, 1000),
        Integer("generations", generations, "The rounds of teaching and learning.", 1, 10_000),
        Choice(
            "teaching",
            "1",
            "1, as in the paper; or 1 or 2 at random.",
            ("1", "random"),
            title="Teaching factor",
        ),
    )


def search_arguments(settings: Settings, context: Context) -> dict[str, Any]:
    return {
        "fuzziness": asked_fuzziness(settings),
        "learners": settings["learners"],
        "generations": settings["generations"],
        "teaching_factor": 1 if settings["teaching"] == "1" else None,
        "random_state": context.seed,
    }


def convergence(fitted: Any, context: Context) -> list[View]:
    lines = {"Best learner": fitted.history_.tolist()}
    return [CurveView("Convergence", "Generation (1 is the start)", "Objective", lines)]
