"""The methods of a study's repetition in words. Those of its runs are told with each run."""

from collections.abc import Iterator

from workbench.analyses.study.places import Status
from workbench.analyses.study.result import StudyResult
from workbench.wording import count


def methods(result: StudyResult) -> Iterator[str]:
    used = {address.table for findings in result.findings for address in findings.figures if address.table}
    yield (
        f"The study was repeated in {count(len(result.runs), 'run')}, on {len(used)} of its "
        f"{count(len(result.places), 'table')}."
    )
    if bundled := sum(result.places[name].status is Status.BUNDLED for name in used):
        yield f"For {bundled} of them, a bundled edition stood in for the paper's."
    if result.study.published:
        yield "Each published figure is set beside ours without a test, since folds and implementations differ."
    if result.replications:
        yield (
            "The published clustering procedure, which uses the classes, was run on the true classes and on "
            "shuffled ones, and the classifier of the same name was cross-validated."
        )
    if result.trees:
        yield (
            "Each model was graded Good, Regular or Poor on each table, by its score beside the other models' "
            "scores. A tree learned its grades from the tables' complexity measures, and was tested by leaving out "
            "one table at a time."
        )
