"""The views of a comparison, whether its scores were measured or imported."""

from dataclasses import asdict, replace
from typing import Any

from workbench.analyses.compare import rank_tables
from workbench.analyses.compare.comparison import CONTROL, Comparison, Tests
from workbench.analyses.compare.rank_charts import critical_difference_chart
from workbench.analyses.compare.tables import score_table
from workbench.display.table import Table
from workbench.display.view import Medium, Option, Purpose, Reported, Subject, View
from workbench.errors import Refusal
from workbench.stats.ranks import RankTests

CompareSubject = Subject[Comparison]


def _tests(subject: CompareSubject) -> Tests:
    return subject.result.tests(subject.picks, subject.titles)


def _ranks(subject: CompareSubject) -> RankTests:
    ranks = _tests(subject).ranks
    if ranks is None:
        raise Refusal("Ranks need two models finished on two tables.")
    return ranks


def _has_pairs(subject: CompareSubject) -> bool:
    return len(subject.result.model_names()) > 1


def _has_ranks(subject: CompareSubject) -> bool:
    return _has_pairs(subject) and subject.result.table_count > 1


def _has_control(subject: CompareSubject) -> bool:
    """Return whether to test against a control. A report does so unasked only if the user has chosen one."""
    is_wanted = (
        subject.medium is not Medium.REPORT
        or subject.choices.asks_for(CONTROL.id)
        or subject.result.control(subject.choices.last_picks) is not None
    )
    return is_wanted and _has_ranks(subject)


def _scores(subject: CompareSubject) -> Table:
    criterion = subject.result.criterion(subject.picks)
    table = score_table(subject.result, criterion, subject.titles)
    if subject.medium is Medium.REPORT:
        return replace(table, title=f"{criterion.heading} of each model on each table, the best in bold")
    return table


def _scores_record(subject: CompareSubject) -> dict[str, Any]:
    result = subject.result
    metric = result.criterion(subject.picks).metric
    return {"metric": metric, "scores": result.scores(metric).to_dict("index"), "seconds": result.seconds}


def _friedman_record(subject: CompareSubject) -> dict[str, Any]:
    elsewhere = ("control", "against_control", "pairs", "notices")
    return {
        "friedman": {key: value for key, value in asdict(_ranks(subject)).items() if key not in elsewhere}
    }


def _against_control(subject: CompareSubject) -> Table:
    ranks = _ranks(subject)
    table = rank_tables.control_table(ranks)
    picked = subject.result.control(subject.picks, subject.titles)
    if picked in (None, ranks.control):
        return table
    return replace(table, note=f"'{picked}' has no scores, so the control is '{ranks.control}'. {table.note}")


def _control_record(subject: CompareSubject) -> dict[str, Any]:
    ranks = _ranks(subject)
    return {"holm": {"control": ranks.control, "comparisons": list(map(asdict, ranks.against_control))}}


def _pairs(subject: CompareSubject) -> Table:
    tests = _tests(subject)
    if tests.pairs is None:
        raise Refusal(tests.verdict)
    if subject.medium is not Medium.REPORT:
        return tests.pairs
    frame = tests.pairs.frame.sort_values("p", kind="stable")
    frame = frame.drop(columns=["z", "Wilcoxon p"], errors="ignore")  # so that it fits the page
    return Table("Pairs of models, the clearest first", frame, tests.pairs.note, number_format=".3g")


def _pairs_record(subject: CompareSubject) -> dict[str, Any]:
    ranks = _tests(subject).ranks
    return {"pairs": list(map(asdict, ranks.pairs)) if ranks else _pairs(subject).records()}


def views_with(criterion: Option[Any]) -> tuple[View[Comparison], ...]:
    """Return the views, each with this option for the score that it goes by."""
    return (
        View(
            id="scores",
            title="Scores",
            purpose=Purpose.SUMMARY,
            content=_scores,
            record=_scores_record,
            options=(criterion,),
            printed=True,
            reported=Reported.ALWAYS,
        ),
        View(
            id="verdict",
            title="Verdict",
            purpose=Purpose.HEADLINE,
            content=lambda subject: _tests(subject).verdict,
            record=lambda subject: {"verdict": _tests(subject).verdict},
            options=(criterion,),
            printed=True,
            reported=Reported.ALWAYS,
        ),
        View(
            id="ranks",
            title="Critical difference",
            content=lambda subject: rank_tables.rank_table(_ranks(subject)),
            figure=lambda subject: critical_difference_chart(_ranks(subject)),
            applies=_has_ranks,
            options=(criterion,),
            printed=True,
            reported=Reported.ALWAYS,
            reports_numbers=True,
        ),
        View(
            id="friedman",
            title="Friedman",
            content=lambda subject: rank_tables.friedman_table(_ranks(subject)),
            record=_friedman_record,
            applies=_has_ranks,
            options=(criterion,),
            printed=True,
        ),
        View(
            id="control",
            title="Against a control",
            content=_against_control,
            record=_control_record,
            applies=_has_control,
            options=(criterion, CONTROL),
            printed=True,
            reported=Reported.ALWAYS,
        ),
        View(
            id="pairs",
            title="All pairs",
            content=_pairs,
            record=_pairs_record,
            applies=_has_pairs,
            options=(criterion,),
            printed=True,
        ),
    )
