from dataclasses import replace
from pathlib import Path

import pytest

from workbench.analyses.as_run import as_run
from workbench.api import Registry
from workbench.registry import Classifier, ModelSpec
from workbench.store.project_file import load_project

REGISTRY = Registry.discover()


def test_version_1_fuzzy_clusters_repeat_with_the_fuzziness_that_they_had():
    project = load_project(Path(__file__).parents[1] / "fixtures/version-1/every-run.wbproject", REGISTRY)
    saved = dict(project.runs)["clusters"]
    again = saved.as_run().analysis.run(REGISTRY, saved.data)
    assert "fcm:m=2" in again.analysis.command()
    for before, after in zip(saved.models, again.models, strict=True):
        assert after.name == before.name
        assert after.objective == pytest.approx(before.objective, nan_ok=True)


def test_a_member_is_spelled_out_too_and_nothing_else_changes():
    ran = REGISTRY.configure(Classifier.kind, "vote:members=[lda,tlbo-fcm(m=2)]")
    lda, fuzzy = ran.settings["members"]
    unnamed = replace(fuzzy, spec=ModelSpec.parse("tlbo-fcm").spec)
    as_saved = replace(ran, settings={**ran.settings, "members": (lda, unnamed)})
    (model,) = as_run([ModelSpec.parse("vote:members=[lda,tlbo-fcm]")], [as_saved])
    assert model.spec == ran.spec

    plain = [
        ModelSpec.parse(plugin.id)
        for plugin in REGISTRY.all(Classifier)
        if REGISTRY.accepts("classifier", plugin.id)
    ]
    assert as_run(plain, [REGISTRY.configure(Classifier.kind, model) for model in plain]) == tuple(plain)
