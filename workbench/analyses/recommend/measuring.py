"""The complexity measures of one table or of several, without a recommendation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.complexity import measure
from workbench.data.dataset import Dataset
from workbench.data.notices import Notice, Severity
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.outcomes.kinds import class_cohort
from workbench.wording import distinct_names


@dataclass(frozen=True)
class Measured:
    tables: Mapping[str, Mapping[str, float]]
    """Each table's measures, under its name."""
    notices: Sequence[Notice]


def measure_files(
    paths: Sequence[Path], open_file: Callable[[Path], Dataset], seed: int, control: Control
) -> Measured:
    """Return the measures of each file's table. Of several, one that cannot be measured is left out with a notice."""
    names = []
    values = []
    notices = []
    for done, path in enumerate(paths):
        control.progress(done, len(paths), "")
        try:
            data = open_file(path)
            complexity = measure(class_cohort(data, "Measuring complexity").matrix, seed, control.stop)
        except Refusal as refusal:
            if len(paths) == 1 or not path.exists():
                raise
            notices.append(Notice(f"{path.name} was left out. {refusal}", severity=Severity.FAILURE))
            continue
        names.append(data.name)
        values.append(complexity.values)
        for notice in (*data.notices, *complexity.notices):
            notices.append(notice.about(data.name) if len(paths) > 1 else notice)
    if not values:
        raise Refusal(notices[0])
    return Measured(dict(zip(distinct_names(names), values, strict=True)), notices)
