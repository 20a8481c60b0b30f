"""Voting and stacking over any classifiers, and the thyroid study's two ensembles of forests."""

from dataclasses import replace
from typing import Any

from workbench.registry import Choice, Classifier, Context, Integer, PluginSpec, Settings, Takes
from workbench_plugins.saved import records

THYROID_STUDY = (
    "Ji (2024), SSC: the novel self-stack ensemble model for thyroid disease prediction, PLoS ONE 19(1)."
)
TAKES = Takes(nominal=True, missing=True, groups=True, stop=True)

MEMBERS = PluginSpec(
    "members", ("naive-bayes", "logistic", "random-forest"), "The classifiers to combine.", many=True
)
VOTING = Choice(
    "voting", "soft", "Average the probabilities (soft), or count the votes (hard).", ("soft", "hard")
)
FOLDS = Integer(
    "folds",
    5,
    "Inner folds, whose predictions the final model learns from.",
    low=2,
    high=100,
    title="Inner folds",
)
TREES = Integer("trees", 100, "The number of trees in each forest.", low=1, high=10_000)


def averages_risks(settings: Settings) -> bool:
    """Return whether a vote gives risks. A count of votes is none, and nor is a mean of other scores."""
    return settings["voting"] == "soft" and all(member.gives_risks for member in settings.get("members", ()))


def make_vote(settings: Settings, context: Context) -> Any:
    from workbench.outcomes.classes.member import Member
    from workbench_plugins.estimators.ensembles import Vote

    return Vote([Member(member, context) for member in settings["members"]], settings["voting"])


def make_stack(settings: Settings, context: Context) -> Any:
    from workbench.outcomes.classes.member import Member
    from workbench_plugins.estimators.ensembles import Stack

    members = [Member(member, context) for member in settings["members"]]
    # The final model sees the members' probabilities, and none of the table's columns.
    final = Member(settings["final"], replace(context, features=()))
    return Stack(members, final, folds=settings["folds"], random_state=context.seed)


def make_ssc(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.thyroid import ssc

    return ssc(**settings, label_counts=context.label_counts, random_state=context.seed)


def make_svec(settings: Settings, context: Context) -> Any:
    from workbench_plugins.estimators.thyroid import svec

    return svec(**settings, label_counts=context.label_counts, random_state=context.seed)


PLUGINS = [
    Classifier(
        id="vote",
        title="Vote",
        help="Lets any classifiers vote.",
        make=make_vote,
        saved_types=records.VOTE,
        parameters=(VOTING, MEMBERS),
        gives_risks_with=averages_risks,
        takes=TAKES,
    ),
    Classifier(
        id="stack",
        title="Stack",
        help="Has a final classifier learn how far to trust each of the others.",
        citation="Wolpert (1992), Stacked generalization, Neural Networks 5(2).",
        make=make_stack,
        saved_types=records.STACK,
        parameters=(
            PluginSpec("final", "logistic", "The classifier that combines the members."),
            FOLDS,
            MEMBERS,
        ),
        takes=TAKES,
    ),
    Classifier(
        id="ssc",
        title="SSC (stacked forests)",
        help="Stacks four different random forests under a fifth.",
        citation=THYROID_STUDY,
        make=make_ssc,
        saved_types=(*records.STACK, *records.RANDOM_FOREST),
        parameters=(TREES, FOLDS),
        takes=TAKES,
        compiled=True,
    ),
    Classifier(
        id="svec",
        title="SVEC (voting forests)",
        help="Lets three different random forests vote.",
        citation=THYROID_STUDY,
        make=make_svec,
        saved_types=(*records.VOTE, *records.RANDOM_FOREST),
        parameters=(TREES, replace(VOTING, grid=("soft", "hard"))),
        gives_risks_with=averages_risks,
        takes=TAKES,
        compiled=True,
    ),
]
