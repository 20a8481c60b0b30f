"""Making finished results ready for the tabs. It is done behind the window, since tables must be profiled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from workbench.analyses.analysis import Result
from workbench.analyses.compare.result import CompareResult, ImportedScores
from workbench.analyses.profile.result import profile
from workbench.analyses.recommend.request import Recommendation
from workbench.data.dataset import Dataset
from workbench.gui.session import State
from workbench.gui.widgets.runs import Run
from workbench.registry import Registry, Step
from workbench.store.project import Project
from workbench.store.project_file import load_project
from workbench.wording import count


@dataclass(frozen=True, eq=False)
class Restored:
    project: Project
    state: State | None
    runs: list[Run]


def restore(project: Project, registry: Registry) -> Restored:
    profiled = cache(profile)

    def state_of(data: Dataset, steps: Sequence[str]) -> State:
        usable = tuple(step for step in steps if registry.accepts(Step.kind, step))
        return State(data.as_read, profiled(data), usable)

    def run_of(title: str, result: Result) -> Run:
        if isinstance(result, CompareResult | ImportedScores):
            return Run(result, None, title)
        steps = project.steps if isinstance(result, Recommendation) else result.analysis.steps
        return Run(result, state_of(result.data, steps), title)

    runs = [run_of(*run) for run in project.runs]
    if project.cells:
        cells = count(len(project.cells), "finished cell")
        unfinished = f"A comparison was left unfinished. Start in Compare goes on from its {cells}."
        project = replace(project, notices=(*project.notices, unfinished))
    if project.data is None:
        return Restored(project, next((run.state for run in reversed(runs) if run.state), None), runs)
    state = state_of(project.data, project.steps)
    lost = [
        f"The step '{step}' is not installed, so it was left out."
        for step in project.steps
        if step not in state.steps
    ]
    return Restored(replace(project, notices=(*project.notices, *lost)), state, runs)


def restore_file(path: str, registry: Registry) -> Restored:
    return restore(load_project(path, registry), registry)
