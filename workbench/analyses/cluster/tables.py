"""The tables of a clustering."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.analyses.cluster.further import Replication, chosen_in_words
from workbench.analyses.cluster.metrics import CLUSTER_METRICS
from workbench.analyses.cluster.partition import NOISE, SILHOUETTE_ROWS, Partition
from workbench.analyses.cluster.request import ClusterResult, Clusters
from workbench.analyses.profile.tables import brief
from workbench.data.matrix import numbers
from workbench.data.schema import Column, Kind, Role
from workbench.data.yes_no import is_yes_no
from workbench.display.table import Table, data_table, labelled
from workbench.errors import Refusal
from workbench.stats.ratios import ratio
from workbench.wording import count

MOST_CLUSTERS = 60
HELP = {metric.title: metric.help for metric in CLUSTER_METRICS.values()} | {
    "Objective": "What the algorithm makes as small as it can. "
    "It compares only runs of one kind, with the same columns and fuzziness."
}


def partition_of(model: Clusters) -> Partition:
    if model.partition is None:
        raise Refusal(f"This model failed. {model.error}")
    return model.partition


def cluster_names(partition: Partition) -> dict[int, str]:
    """The largest clusters, and noise if there is any."""
    names = {number: f"Cluster {number}" for number in range(min(len(partition.sizes), MOST_CLUSTERS))}
    return names | ({NOISE: "Noise"} if (partition.labels == NOISE).any() else {})


def summary_table(result: ClusterResult, titles: bool = False) -> Table:
    frame = scores_frame(
        pd.DataFrame([{"objective": own.objective, **result.metrics(own)} for own in result.models])
    )
    frame.insert(
        0,
        "Clusters",
        pd.array([own.partition and len(own.partition.sizes) for own in result.models], "Int64"),
    )
    names = [own.configured.title if titles else own.name for own in result.models]
    note = f"{count(len(result.data), 'row')} of {result.data.name}."
    if target := result.data.schema.target:
        note += f" '{target.name}' took no part; it only scores the clusters afterwards."
    if len(result.data) > SILHOUETTE_ROWS:
        note += f" The silhouette is from a sample of {SILHOUETTE_ROWS:,} rows."
    for name, model in zip(names, result.models, strict=True):
        if model.chosen:
            note += f" {name} used {chosen_in_words(model.configured.plugin, model.chosen)}."
    return Table("Clusterings", labelled("Model", names, frame), note, HELP)


def scores_frame(scores: pd.DataFrame) -> pd.DataFrame:
    """The scores under their titles, without those that nothing has."""
    titles = {"objective": "Objective"} | {name: metric.title for name, metric in CLUSTER_METRICS.items()}
    return scores.dropna(axis=1, how="all").rename(columns=titles)


def profile_table(result: ClusterResult, model: Clusters) -> Table:
    """Each cluster in the data's own units."""
    data, partition = result.data, partition_of(model)
    members = {"All rows": np.arange(len(data))}
    members |= {
        name: np.flatnonzero(partition.labels == number) for number, name in cluster_names(partition).items()
    }
    rows = [["Rows", *(f"{len(own):,} ({len(own) / len(data):.0%})" for own in members.values())]]
    for column in [*data.schema.inputs, *data.schema.columns_with_role(Role.TARGET)]:
        values, name = numbers(data, column), column.name + " (not used)" * (column.role is Role.TARGET)
        yes_no = is_yes_no(column, data.frame[column.name])
        rows.append([name, *(_typical(column, values[cluster], yes_no) for cluster in members.values())])
    cut = f" The {MOST_CLUSTERS} largest clusters." if len(partition.sizes) > MOST_CLUSTERS else ""
    return Table(
        "Profiles",
        pd.DataFrame(rows, columns=["Attribute", *members]),
        f"Mean ± SD, the commonest label, or the share with yes.{cut}",
    )


def matching_table(result: ClusterResult, model: Clusters) -> Table:
    """The rows of each class in each cluster, and the class that the cluster is matched with."""
    names, matching = cluster_names(partition_of(model)), result.matching(model)
    if matching is None:
        raise Refusal("Choose a target, and run again, to compare the clusters with its classes.")
    classes = [*result.data.class_counts, "no class"]
    frame = pd.DataFrame(matching.counts[:, list(names)].T, columns=classes[:-1])
    frame = labelled("Matched with", [classes[matching.class_of[number]] for number in names], frame)
    frame = labelled("Cluster", list(names.values()), frame)
    return Table(
        "Classes to clusters",
        frame,
        "Matched so that the most rows are right.",
    )


def matched_confusion_table(result: ClusterResult, model: Clusters) -> Table:
    partition_of(model)
    if (matching := result.matching(model)) is None:
        raise Refusal("")
    classes = list(result.data.class_counts)
    frame = pd.DataFrame(matching.confusion[:-1], columns=[*classes, "no class"])
    frame = frame if matching.confusion[:, -1].any() else frame.iloc[:, :-1]
    return Table(
        "Confusion matrix",
        labelled("Actual ↓ Matched →", classes, frame),
        "It describes these rows; it is no test on new ones.",
    )


def dominating_table(result: ClusterResult, model: Clusters) -> Table:
    """The numeric inputs, scaled to [0, 1], by their variance; and how much of that lies between clusters."""
    labels, rows = partition_of(model).labels, []
    for column in result.data.schema.inputs:
        values = numbers(result.data, column)
        known = ~np.isnan(values)
        if len(column.labels) <= 2 and known.sum() > 1:  # two labels count as 0 and 1
            scaled = (values[known] - values[known].min()) / (np.ptp(values[known]) or 1)
            sizes, sums = (
                np.bincount(labels[known] + 1),
                np.bincount(labels[known] + 1, scaled - scaled.mean()),
            )
            between = ratio(np.nansum(ratio(sums**2, sizes)), scaled.var() * len(scaled))
            deviation = scaled.std(ddof=1)
            rows.append(
                (
                    column.name,
                    deviation**2,
                    scaled.mean(),
                    deviation,
                    deviation / len(scaled) ** 0.5,
                    float(between),
                )
            )
    frame = pd.DataFrame(
        rows, columns=["Attribute", "Variance", "Mean", "SD", "Standard error", "Between clusters"]
    )
    help = {
        "Between clusters": "The share of the variance that the clusters account for: 1 if they part it wholly."
    }
    note = "Scaled from 0 to 1, an attribute with more variance has more say. Those with over two labels are left out."
    return Table(
        "Dominating attributes",
        frame.sort_values("Variance", ascending=False, kind="stable"),
        note,
        help,
        ".4f",
    )


def assignment_table(result: ClusterResult, model: Clusters) -> Table:
    data, partition = result.data, partition_of(model)
    rows, kept = (
        data_table(data),
        [True, *(own.role in (Role.ID, Role.GROUP, Role.TARGET) for own in data.schema.columns)],
    )
    found = (
        pd.DataFrame(partition.memberships).add_prefix("Membership ")
        if partition.memberships is not None
        else pd.DataFrame()
    )
    found.insert(0, "Cluster", partition.labels)
    formats = dict.fromkeys(range(sum(kept) + 1, sum(kept) + found.shape[1]), ".3f")
    note = "Cluster -1 is noise." if (partition.labels == NOISE).any() else ""
    return replace(
        rows,
        title="Assignments",
        frame=pd.concat([rows.frame.loc[:, kept], found], axis=1),
        note=note,
        formats=formats,
    )


def sweep_table(swept: pd.DataFrame) -> Table:
    return Table("Sweep over k", labelled("k", swept.index, scores_frame(swept)), sweep_note(swept), HELP)


def sweep_note(swept: pd.DataFrame) -> str:
    chosen = swept.attrs.get("chosen")
    return f"All with {chosen}, as chosen for the most clusters." if chosen else ""


def replication_table(found: Replication) -> Table:
    note = (
        f"The labels choose the rows of the second round, so these figures measure no ability to predict. "
        f"Cross-validated, the classifier's accuracy is {found.cross_validated:.3f}."
    )
    return replace(Table.of(found.figures), note=note, number_format=".3f")


def _typical(column: Column, values: np.ndarray, yes_no: bool) -> str:
    values = values[~np.isnan(values)]
    if not len(values):
        return "–"
    if yes_no:
        return f"yes ({values.mean():.0%})"
    if column.kind is Kind.NOMINAL:
        counts = np.bincount(values.astype(np.intp))
        return f"{column.labels[counts.argmax()]} ({counts.max() / len(values):.0%})"
    if column.kind is Kind.DATE:
        return str(np.datetime64(round(values.mean()), "D"))
    return brief(values.mean()) + (f" ± {brief(values.std(ddof=1))}" if len(values) > 1 else "")
