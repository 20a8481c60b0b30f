"""What the rank tests of many models on many tables say."""

from dataclasses import astuple

import pandas as pd

from workbench.display.table import Table
from workbench.stats.ranks import RankTests
from workbench.wording import count, quoted

MOST_NAMED = 3
"""The verdict names up to this many leading models, each with up to twice as many that it leads."""
P_FORMAT = ".3g"
P_HELP = "How often equally good models would differ this much by chance."
Z_HELP = "The gap between the mean ranks, in standard errors."


def verdict(tests: RankTests) -> str:
    """Return the finding in one sentence. It rests on all pairs, as a control may be picked for ranking first."""
    opening = f"Across {count(tests.tables, 'table')}"
    level = level_text(tests)
    friedman = f"Friedman p = {tests.p:.2g}"
    if tests.p > tests.alpha:
        return (
            f"{opening}, the models' ranks show no clear overall difference at {level} ({friedman}), "
            "which does not show that they are equally good."
        )
    clear = [pair for pair in tests.pairs if pair.rejected]
    if not clear:
        return (
            f"{opening}, the models' ranks differ ({friedman}), but Holm's test of all pairs "
            f"cannot say which differ at {level}."
        )
    behind: dict[str, list[str]] = {}
    for pair in clear:
        behind.setdefault(pair.first, []).append(pair.second)
    if len(behind) > MOST_NAMED or max(map(len, behind.values())) > 2 * MOST_NAMED:
        found = f"{len(clear)} of {len(tests.pairs)} pairs of models differ in rank"
    else:
        found = ", and ".join(f"'{model}' ranks ahead of {quoted(rest)}" for model, rest in behind.items())
    others = "; the other pairs may or may not differ" if len(clear) < len(tests.pairs) else ""
    return f"{opening}, {found} ({friedman}; Holm's test of all pairs at {level}){others}."


def level_text(tests: RankTests) -> str:
    return f"the {100 * tests.alpha:g}% level"


def rank_table(tests: RankTests) -> Table:
    help = {
        "Model": "In the order of mean rank.",
        "Mean rank": "On each table the highest-placed model gets 1, and tied models share their mean rank.",
        "Ahead of": "How many models it ranks clearly ahead of, by Holm's test of all pairs.",
        "Behind": "How many models it ranks clearly behind, by the same test.",
    }
    clear = [pair for pair in tests.pairs if pair.rejected]
    ahead = [pair.first for pair in clear]
    behind = [pair.second for pair in clear]
    rows = [(model, tests.ranks[model], ahead.count(model), behind.count(model)) for model in tests.order]
    note = f"Over {count(tests.tables, 'table')}; lower is better. A rank ignores how large a lead is."
    return Table("Mean ranks", pd.DataFrame(rows, columns=list(help)), note, help)


def friedman_table(tests: RankTests) -> Table:
    help = {
        "Test": "Three forms of one test. Papers mostly give the first, and SciPy and R the second.",
        "Statistic": "Chi-square for Friedman, F for Iman-Davenport. The larger, the more the ranks differ.",
        "Degrees of freedom": "Of the distribution that gives p.",
        "p": P_HELP,
    }
    freedom = len(tests.ranks) - 1
    error_freedom = freedom * (tests.tables - 1)
    rows = [
        ("Friedman", tests.statistic, f"{freedom}", tests.p),
        ("Friedman, corrected for ties", tests.statistic_tie_corrected, f"{freedom}", tests.p_tie_corrected),
        ("Iman-Davenport", tests.iman_davenport, f"{freedom} and {error_freedom}", tests.p_iman_davenport),
    ]
    note = (
        f"Whether any of {len(tests.ranks)} models ranks differently over {count(tests.tables, 'table')}, "
        "but not which. The verdict uses the first row, the most cautious about ties."
    )
    if len(tests.ranks) == 2:
        note += " With two models, its p is the exact one, of the sign test."
    frame = pd.DataFrame(rows, columns=list(help))
    return Table("Friedman test", frame, note, help, formats=_p_formats(frame))


def control_table(tests: RankTests) -> Table:
    help = {
        "Model": f"Compared with '{tests.control}'.",
        "z": f"{Z_HELP} Above 0, the model ranks behind the control.",
        "p": P_HELP,
        "Adjusted p": "p after Holm's correction for the number of models. Judge by this one.",
        "Differs": f"Whether the difference is clear at {level_text(tests)}.",
    }
    note = "Holm's test on mean ranks. It holds only for a control chosen before the scores were seen."
    if tests.ranks[tests.control] == min(tests.ranks.values()):
        note += f" Picking '{tests.control}' because it ranked first flatters it: judge by all pairs instead."
    frame = _decisions(list(map(astuple, tests.against_control)), help)
    return Table(f"Against {tests.control}", frame, note, help, formats=_p_formats(frame))


def pairs_table(tests: RankTests, *, has_units: bool = False) -> Table:
    """Return the tests of all pairs. `has_units` tells that each table's scores are in its outcome's units."""
    help = {
        "First": "The model of the pair with the better mean rank.",
        "Second": "The other.",
        "z": Z_HELP,
        "p": P_HELP,
        "Adjusted p": "p after Holm's correction for the number of pairs. The verdict and diagram use this one.",
        "Differs": f"Whether the mean ranks differ clearly at {level_text(tests)}.",
        "Wilcoxon p": "The signed-rank test on these two models' scores. It weighs the size of each lead.",
        "Wilcoxon adjusted p": "Wilcoxon p after Holm's correction for the number of pairs.",
        "Wins": "Tables on which the first scored better.",
        "Ties": "Tables on which they scored the same.",
        "Losses": "Tables on which the second scored better.",
    }
    note = (
        "Mean ranks depend on which other models take part; Wilcoxon's test looks at the pair alone, so the two "
        "can disagree. Choose one before you look. An unclear difference does not show that two models are equal."
    )
    if has_units:
        note += " This score is in each outcome's own units, so Wilcoxon's test holds only if the tables share them."
    frame = _decisions(list(map(astuple, tests.pairs)), help)
    return Table("All pairs", frame, note, help, formats=_p_formats(frame))


def _p_formats(frame: pd.DataFrame) -> dict[int, str]:
    """Return the format of each column of p-values, which are those whose heading ends in the word "p"."""
    return {position: P_FORMAT for position, name in enumerate(frame.columns) if name.split()[-1] == "p"}


def _decisions(rows: list[tuple], help: dict[str, str]) -> pd.DataFrame:
    """Return the rows under the headings of `help`, with each decision in words."""
    frame = pd.DataFrame(rows, columns=list(help))
    return frame.assign(Differs=frame["Differs"].map({True: "Yes", False: "Not clear"}))
