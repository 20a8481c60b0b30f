"""Evening out the classes. Only training rows are ever resampled."""

from functools import partial
from typing import Any

from workbench.registry import Context, Integer, Settings, Step, Takes


def make_downsample(settings: Settings, context: Context) -> Any:
    from imblearn.under_sampling import RandomUnderSampler

    return RandomUnderSampler(random_state=context.seed)


def make_oversample(settings: Settings, context: Context) -> Any:
    from imblearn.over_sampling import RandomOverSampler

    return RandomOverSampler(random_state=context.seed)


def make_smote(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.smote import MixedSmote

    return MixedSmote(k=settings["k"], label_counts=context.label_counts, random_state=context.seed)


resampler = partial(Step, takes=Takes(nominal=True, missing=True), uses_classes=lambda settings: True)

PLUGINS = [
    resampler(
        id="downsample",
        title="Downsample",
        help="Leaves out random training rows until every class is as small as the smallest.",
        make=make_downsample,
    ),
    resampler(
        id="oversample",
        title="Oversample",
        help="Repeats random training rows until every class is as large as the largest.",
        make=make_oversample,
    ),
    resampler(
        id="smote",
        title="SMOTE",
        help="Adds training rows between neighbours of one class until the classes are even. Fills gaps first.",
        citation="Chawla, Bowyer, Hall and Kegelmeyer (2002), SMOTE, JAIR 16.",
        make=make_smote,
        parameters=(
            Integer(
                "k", 5, "Neighbours that a new row may lie towards.", low=1, high=100, title="Neighbours"
            ),
        ),
        takes=Takes(nominal=True),
    ),
]
