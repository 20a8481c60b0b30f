"""The order of a report: data, methods, results, references."""

import platform
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from importlib.metadata import version

from pandas.util import hash_pandas_object

from workbench import __version__
from workbench.analyses.analysis import Result
from workbench.data.dataset import Dataset
from workbench.data.privacy import edit_words
from workbench.display.references import References
from workbench.display.view import Subject
from workbench.document import patients
from workbench.document.blocks import Block, Heading, Part, Text, numbered
from workbench.document.findings import findings
from workbench.wording import count, distinct_names, listed

MOST_RUNS_IN_FULL = 8
MOST_TABLES_IN_FULL = 4
MOST_NOTICES = 12
LIBRARIES = ("scikit-learn", "imbalanced-learn", "numpy", "scipy", "pandas", "numba")


def contents(runs: Sequence[Subject[Result]], preface: Sequence[Part], *, is_private: bool) -> list[Block]:
    runs = [replace(run, is_brief=len(runs) > MOST_RUNS_IN_FULL) for run in runs]
    references = References()
    holds = "It holds no patient rows." if is_private else "It holds patients' rows."
    parts = [Text(f"{date.today()} · A report of {count(len(runs), 'run')}. {holds}", "byline"), *preface]
    if runs:
        parts += _data([run.result for run in runs], is_private=is_private)
        parts += _methods(runs, references)
        parts += _results(runs)
    if references.numbers:
        parts.append(Heading("References"))
        parts += [Text(f"[{number}] {text}", "reference") for text, number in references.numbers.items()]
    return list(numbered(parts))


def _data(results: Sequence[Result], *, is_private: bool) -> Iterator[Part]:
    identity = cache(_identity)  # it hashes every cell
    distinct = list({identity(data): data for result in results for data in result.datasets}.values())
    tables = dict(zip(distinct_names(data.name for data in distinct), distinct, strict=True))
    if not tables:
        return
    yield Heading("Data")
    described = set(tables)
    if len(tables) > MOST_TABLES_IN_FULL:
        yield patients.overview_table(tables)
        # Only the tables that have a run to themselves are described in full, and only if they are few.
        alone = {identity(result.datasets[0]) for result in results if len(result.datasets) == 1}
        described = {name for name, data in tables.items() if identity(data) in alone}
        if len(described) > MOST_TABLES_IN_FULL:
            described = set()
    used_whole = {
        identity(data) for result in results if not result.needs_outcome for data in result.datasets
    }
    for name, data in tables.items():
        if edits := [edit_words(data, edit, is_private=is_private) for edit in data.edits]:
            yield Text(f"{'; '.join(edits)}.", lead=f"Edits to {name}, in order.")
        if name in described:
            yield patients.flow_table(
                name, data, is_private=is_private, is_used_whole=identity(data) in used_whole
            )
            yield patients.characteristics_table(name, data, is_private=is_private)


def _identity(data: Dataset) -> tuple[object, ...]:
    return data.name, data.schema.columns, int(hash_pandas_object(data.frame).sum())


def _methods(runs: Sequence[Subject[Result]], references: References) -> Iterator[Part]:
    yield Heading("Methods")
    numbers_by_text: dict[str, list[str]] = {}
    for number, run in enumerate(runs, 1):
        text = methods_text(run, references)
        numbers_by_text.setdefault(text, []).append(str(number))
    for text, numbers in numbers_by_text.items():
        lead = f"{'Runs' if len(numbers) > 1 else 'Run'} {listed(numbers)}."
        yield Text(text, lead=lead if len(runs) > 1 else "")
    libraries = listed([f"{name} {version(name)}" for name in LIBRARIES])
    software = f"Clinical ML Workbench {__version__} on Python {platform.python_version()}, with {libraries}"
    yield Text(f"This report was made by {software}.", lead="Software.")


def methods_text(run: Subject[Result], references: References) -> str:
    """Return the paragraph that says what the run did."""
    return " ".join(run.result.analysis.methods(replace(run, picks=run.choices.last_picks), references))


def _results(runs: Sequence[Subject[Result]]) -> Iterator[Part]:
    yield Heading("Results")
    for number, run in enumerate(runs, 1):
        yield Heading(f"Run {number}. {run.result.title}", 2)
        yield from run_parts(run)


def run_parts(run: Subject[Result]) -> Iterator[Part]:
    """Yield a run's notices, its views and its command."""
    # Notices come first, as they bear on whether the figures can be believed.
    notices = _notices(run)
    yield from (Text(notice, "notice") for notice in notices[:MOST_NOTICES])
    if more := notices[MOST_NOTICES:]:
        yield Text(f"The run has {count(len(more), 'further notice')}.", "notice")
    yield from findings(run)
    yield Text(_command(run), "command", "To repeat this run:")


def _notices(run: Subject[Result]) -> list[str]:
    """Return the run's notices, in a private report in the wording that quotes no cell."""
    notices = dict.fromkeys(run.result.notices_for(replace(run, picks=run.choices.last_picks)))
    texts = [notice.shareable if run.is_private else str(notice) for notice in notices]
    shown = list(dict.fromkeys(filter(None, texts)))
    if withheld := texts.count(""):
        shown.append(f"Not shown, in case cells are quoted: {count(withheld, 'notice')} on reading the data.")
    return shown


def _command(run: Subject[Result]) -> str:
    """Return the command that repeats the run from the folder that holds its files."""
    analysis = run.result.analysis
    command = analysis.shareable(run.result, is_private=run.is_private).command()
    return f"{command} {shlex.join(analysis.flags(run.result, run.choices))}".strip()
