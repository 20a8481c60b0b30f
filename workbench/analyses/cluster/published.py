"""A clusterer's published procedure. It needs the classes, so it is shown only with a control and an honest score."""

from dataclasses import dataclass, replace

from workbench.analyses.classify.request import Classify
from workbench.analyses.cluster.fitting import blind_preparer, prepared_for
from workbench.analyses.cluster.result import ClusterResult, Clusters
from workbench.analyses.cluster.tables import with_note_under_tables
from workbench.data.source import Source
from workbench.display.table import Table
from workbench.display.view import Reported, Subject, View, if_asked
from workbench.engine import Control
from workbench.errors import Refusal
from workbench.notation.spec import Spec
from workbench.outcomes.kinds import class_cohort
from workbench.registry import Classifier, Configured, ModelSpec, Registry, TableView

TITLE = "Published procedure"


@dataclass(frozen=True)
class Replication:
    figures: TableView
    """A row for each variant of the procedure, which the first column names."""
    cross_validated: float
    """The accuracy of the classifier of the same id, with those of the given settings that it has too."""

    def main_figures(self) -> dict[str, float]:
        """Return the first variant's figures under their columns' titles, and the cross-validated accuracy."""
        _, *columns = self.figures.columns.items()
        of_first_variant = {title: float(values[0]) for title, values in columns}
        return of_first_variant | {"cross-validated": self.cross_validated}


def can_replicate(result: ClusterResult, model: Clusters) -> bool:
    return model.plugin.replicate is not None and result.has_classes


def replication(result: ClusterResult, model: Clusters, registry: Registry, control: Control) -> Replication:
    """Run the model's published procedure on the rows that have a class, and cross-validate its classifier."""
    plugin = model.plugin
    if plugin.replicate is None:
        raise Refusal(f"{plugin.title} has no published procedure to replicate.")
    if result.data.schema.target is None:
        raise Refusal("The published procedure needs the classes. Choose a target.")
    seed = result.analysis.seed
    matrix = class_cohort(result.data, "The published procedure").matrix
    prepared = prepared_for(model.configured, blind_preparer(matrix, seed, control.stop))
    with_classes = replace(prepared, y=matrix.y, classes=matrix.classes, positive=matrix.positive)
    figures = plugin.replicate(with_classes, model.configured.settings, seed, control.stop)

    honest_test = Classify(
        source=Source.of(result.data),
        models=(_as_classifier(model.configured, registry),),
        steps=tuple(str(step.spec) for step in model.configured.steps),
        seed=seed,
    )
    tested = honest_test.run(registry, result.data, control=control, final=False)
    return Replication(figures, tested.metrics(tested.models[0])["accuracy"])


def _as_classifier(clusterer: Configured, registry: Registry) -> ModelSpec:
    id = clusterer.plugin.id
    declared = registry.configure(Classifier.kind, id).settings
    shared = {name: value for name, value in clusterer.spec.values.items() if name.lower() in declared}
    return ModelSpec(Spec(id, shared))


def replication_table(replicated: Replication) -> Table:
    note = (
        "The labels choose the rows of the second round, so these figures measure no ability to predict. "
        f"Cross-validated, the classifier's accuracy is {replicated.cross_validated:.3f}."
    )
    return replace(Table.of(replicated.figures), note=note, number_format=".3f")


def _content(subject: Subject[ClusterResult]) -> Table:
    result = subject.result
    replicated = result.remembered(
        (TITLE, subject.model), lambda: replication(result, subject.model, subject.plugins, subject.control)
    )
    return replication_table(replicated)


def _applies(subject: Subject[ClusterResult]) -> bool:
    """Return whether the procedure can be run. Whoever asks all the same is told why not."""
    return can_replicate(subject.result, subject.model) or PUBLISHED_VIEW.id in subject.choices.asked


PUBLISHED_VIEW: View[ClusterResult] = View(
    id="published",
    title=TITLE,
    page="Classes",
    content=_content,
    record=if_asked(lambda subject: with_note_under_tables(_content(subject))),
    applies=_applies,
    of_model=True,
    reported=Reported.IF_OPENED,
    leads_with_note=True,
)
