"""The order of a report: data, methods, results, references."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from pandas.util import hash_pandas_object

from workbench.analyses.cluster.request import ClusterResult
from workbench.analyses.compare.result import DEFAULT_METRIC, CompareResult, ImportedScores
from workbench.analyses.results import Result
from workbench.data.dataset import Dataset
from workbench.document import patients, privacy
from workbench.document.blocks import Block, Heading, Part, Text, numbered
from workbench.document.findings import findings
from workbench.document.methods import References, listed, methods, software
from workbench.document.request import Request, tables_of
from workbench.wording import count, distinct_names

MOST_RUNS_IN_FULL = 8
MOST_TABLES_IN_FULL = 4
MOST_NOTICES = 12
SUBJECTS = {
    "classify": "Classification of",
    "cluster": "Clustering of",
    "compare": "Comparison on",
    "scores": "Comparison of the scores in",
    "recommend": "Recommendation for",
}


def contents(results: Sequence[Result], preface: Sequence[Part], request: Request) -> list[Block]:
    request, references = replace(request, brief=len(results) > MOST_RUNS_IN_FULL), References()
    holds = "It holds patients' rows." if request.rows else "It holds no patient rows."
    parts = [Text(f"{date.today()} · A report of {count(len(results), 'run')}. {holds}", "byline"), *preface]
    if results:
        parts += [
            *_data(results, request),
            *_methods(results, request, references),
            *_results(results, request),
        ]
    if references.numbers:
        parts.append(Heading("References"))
        parts += [Text(f"[{number}] {text}", "reference") for text, number in references.numbers.items()]
    return list(numbered(parts))


def _data(results: Sequence[Result], request: Request) -> Iterator[Part]:
    identity = cache(_identity)  # it hashes every cell
    found = list({identity(data): data for result in results for data in tables_of(result)}.values())
    tables = dict(zip(distinct_names(data.name for data in found), found, strict=True))
    if not tables:
        return
    yield Heading("Data")
    described = tables
    if len(tables) > MOST_TABLES_IN_FULL:
        yield patients.overview_table(tables)
        alone = {identity(own[0]) for own in map(tables_of, results) if len(own) == 1}
        described = {name: data for name, data in tables.items() if identity(data) in alone}
        described = described if len(described) <= MOST_TABLES_IN_FULL else {}
    clustered = {identity(result.data) for result in results if isinstance(result, ClusterResult)}
    for name, data in tables.items():
        if edits := [privacy.edit_words(data, edit, request.rows) for edit in data.edits]:
            yield Text(f"{'; '.join(edits)}.", lead=f"Edits to {name}, in order.")
        if name in described:
            yield patients.flow_table(name, data, request.rows, identity(data) in clustered)
            yield patients.characteristics_table(name, data, request.rows)


def _identity(data: Dataset) -> tuple[object, ...]:
    return data.name, data.schema.columns, int(hash_pandas_object(data.frame).sum())


def _methods(results: Sequence[Result], request: Request, references: References) -> Iterator[Part]:
    yield Heading("Methods")
    runs: dict[str, list[str]] = {}
    for number, result in enumerate(results, 1):
        runs.setdefault(methods(result, request, references), []).append(str(number))
    for text, numbers in runs.items():
        lead = f"Run{'s' * (len(numbers) > 1)} {listed(numbers)}."
        yield Text(text, lead=lead if len(results) > 1 else "")
    yield Text(software(), lead="Software.")


def _results(results: Sequence[Result], request: Request) -> Iterator[Part]:
    yield Heading("Results")
    for number, result in enumerate(results, 1):
        yield Heading(f"Run {number}. {_subject(result)}", 2)
        # Notices come first, as they bear on whether the figures can be believed.
        notices = privacy.notices(result, request.rows)
        yield from (Text(notice, "notice") for notice in notices[:MOST_NOTICES])
        if more := notices[MOST_NOTICES:]:
            yield Text(f"The run has {count(len(more), 'further notice')}.", "notice")
        yield from findings(result, request)
        yield Text(_command(result, request), "command", "To repeat this run:")


def _subject(result: Result) -> str:
    tables = tables_of(result)
    what = tables[0].name if len(tables) == 1 else count(len(tables), "table")
    what = privacy.file_name(result.path) if isinstance(result, ImportedScores) else what
    return f"{SUBJECTS[result.analysis.kind]} {what}"


def _command(result: Result, request: Request) -> str:
    words = []
    if isinstance(result, CompareResult | ImportedScores):
        words += ["--metric", request.metric] * (request.metric != DEFAULT_METRIC)
        words += ["--control", request.control] if request.control else []
        words += ["--lower-is-better"] * (isinstance(result, ImportedScores) and not request.higher_is_better)
    return f"{privacy.command(result, request.rows)} {shlex.join(words)}".strip()
