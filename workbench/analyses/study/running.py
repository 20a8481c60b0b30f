"""Running one part of a study on the tables and with the models that are at hand."""

from collections.abc import Mapping
from dataclasses import replace

from workbench.analyses.study.findings import Findings
from workbench.analyses.study.parts import Means, Part
from workbench.analyses.study.places import Place
from workbench.analyses.study.result import Loaded
from workbench.data.dataset import Dataset
from workbench.data.notices import failure
from workbench.data.source import Source
from workbench.errors import Refusal
from workbench.registry import ModelSpec, Registry


def run_part(part: Part, places: Mapping[str, Place], loaded: Loaded, means: Means) -> Findings:
    """Return what the part comes to. A table that has to be read is added to those that are `loaded`."""
    means.control.progress(0, 0, "")
    findings = Findings(part.name, part.labels)
    tables = {}
    for source in part.sources:
        means.control.stop.check()
        name = source.path
        if path := places[name].path:
            try:
                data = _table(replace(source, path=str(path)), loaded)
                part.check(data)
            except Refusal as refusal:
                findings.leave_out(name, str(refusal))
            else:
                tables[name] = data

    models = _available_models(part, means.registry, findings)
    if tables and models:
        findings.run = part.run(models, tables, findings, means)
    return findings


def _table(source: Source, loaded: Loaded) -> Dataset:
    words = tuple(source.arguments())
    if words not in loaded:
        loaded[words] = source.load()
    return loaded[words]


def _available_models(part: Part, registry: Registry, findings: Findings) -> tuple[ModelSpec, ...]:
    """Return the part's models without those whose libraries are not installed, which the findings then name."""
    available = []
    for spec, model in zip(part.analysis.models, part.analysis.configure(registry), strict=True):
        if reason := model.plugin.unavailable:
            findings.notices.append(failure(f"Left out: {reason}"))
        else:
            available.append(spec)
    return tuple(available)
