"""The tables of a clustering."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.analyses.cluster.metrics import CLUSTER_METRICS
from workbench.analyses.cluster.partition import NOISE, SILHOUETTE_ROWS, Matching, Partition
from workbench.analyses.cluster.result import ClusterResult, Clusters
from workbench.data.matrix import numbers
from workbench.data.privacy import FEWEST_ROWS, has_names, is_few
from workbench.data.schema import Column, Kind, Role
from workbench.data.yes_no import is_yes_no
from workbench.display.table import UNDEFINED, Table, brief_number, data_table, labelled
from workbench.errors import Refusal
from workbench.stats.ratios import ratio
from workbench.wording import count

MOST_CLUSTERS = 60
UNMATCHED = "no class"
SCORE_TITLES = {"objective": "Objective"} | {name: metric.title for name, metric in CLUSTER_METRICS.items()}
SCORE_HELP = {metric.title: metric.help for metric in CLUSTER_METRICS.values()} | {
    "Objective": "What the algorithm makes as small as it can. "
    "It compares only runs of one kind, with the same columns and fuzziness."
}


def cluster_names(partition: Partition) -> dict[int, str]:
    """Return the names of the largest clusters, and of noise if there is any, by their numbers."""
    names = {number: f"Cluster {number}" for number in range(min(len(partition.sizes), MOST_CLUSTERS))}
    if partition.has_noise:
        names[NOISE] = "Noise"
    return names


def titled_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the scores under their titles, without those that no row has."""
    return scores.dropna(axis=1, how="all").rename(columns=SCORE_TITLES)


def with_note_under_tables(table: Table) -> dict[str, Any]:
    """Return the key `tables` of the JSON, with this table's rows and its note under its title."""
    return {"tables": {table.title: {"rows": table.records(), "note": table.note}}}


def summary_table(result: ClusterResult, titles: bool = False) -> Table:
    """Return a line of scores for each model, which goes by its title or else by its SPEC."""
    frame = titled_scores(pd.DataFrame([result.objective_and_metrics(model) for model in result.models]))
    found = [len(model.partition.sizes) if model.partition else None for model in result.models]
    frame.insert(0, "Clusters", pd.array(found, "Int64"))
    names = [model.configured.title if titles else model.name for model in result.models]

    data = result.data
    notes = [f"{count(len(data), 'row')} of {data.name}."]
    if target := data.schema.target:
        use = "it only scores the clusters afterwards" if result.has_classes else "the profiles describe it"
        notes.append(f"'{target.name}' took no part; {use}.")
    if len(data) > SILHOUETTE_ROWS:
        notes.append(f"The silhouette is from a sample of {SILHOUETTE_ROWS:,} rows.")
    for name, model in zip(names, result.models, strict=True):
        if model.chosen:
            notes.append(f"{name} used {model.chosen_in_words}.")
    return Table("Clusterings", labelled("Model", names, frame), " ".join(notes), SCORE_HELP)


def profile_table(result: ClusterResult, model: Clusters, *, is_private: bool = False) -> Table:
    """Describe each cluster in the data's own units. If the table `is_private`, tiny clusters are left out."""
    data = result.data
    partition = model.require_partition()
    notes = ["Mean ± SD, the commonest label, or the share with yes."]
    if len(partition.sizes) > MOST_CLUSTERS:
        notes.append(f"The {MOST_CLUSTERS} largest clusters.")
    members = {
        name: np.flatnonzero(partition.labels == number) for number, name in cluster_names(partition).items()
    }
    if is_private:
        if has_names(data):
            raise Refusal("The commonest label could be a name.")
        if any(len(rows) < FEWEST_ROWS for rows in members.values()):
            members = {name: rows for name, rows in members.items() if len(rows) >= FEWEST_ROWS}
            notes.append(f"Clusters of under {FEWEST_ROWS} rows are not described.")
    members = {"All rows": np.arange(len(data)), **members}

    lines = [["Rows", *(f"{len(rows):,} ({len(rows) / len(data):.0%})" for rows in members.values())]]
    for column in [*data.schema.inputs, *data.schema.columns_with_role(Role.TARGET)]:
        name = f"{column.name} (not used)" if column.role is Role.TARGET else column.name
        values = numbers(data, column)
        holds_yes_no = is_yes_no(column, data.frame[column.name])
        by_cluster = [values[rows] for rows in members.values()]
        if is_private:
            by_cluster = [_unless_few(of_cluster) for of_cluster in by_cluster]
        lines.append([name, *(_typical(column, of_cluster, holds_yes_no) for of_cluster in by_cluster)])
    return Table("Cluster profiles", pd.DataFrame(lines, columns=["Attribute", *members]), " ".join(notes))


def _unless_few(values: np.ndarray) -> np.ndarray:
    """Return the values, or none if too few are known to be summed up."""
    return values[:0] if is_few(int(np.isfinite(values).sum())) else values


def _typical(column: Column, values: np.ndarray, holds_yes_no: bool) -> str:
    values = values[~np.isnan(values)]
    if not len(values):
        return UNDEFINED
    if holds_yes_no:
        return f"yes ({values.mean():.0%})"
    if column.kind is Kind.NOMINAL:
        counts = np.bincount(values.astype(np.intp))
        return f"{column.labels[counts.argmax()]} ({counts.max() / len(values):.0%})"
    if column.kind is Kind.DATE:
        return str(np.datetime64(round(values.mean()), "D"))
    if len(values) == 1:
        return brief_number(values.mean())
    return f"{brief_number(values.mean())} ± {brief_number(values.std(ddof=1))}"


def require_matching(result: ClusterResult, model: Clusters) -> Matching:
    """Return the classes matched with the model's clusters, or refuse with the reason why there are none."""
    model.require_partition()
    matching = result.matching(model)
    if matching is None:
        raise Refusal("Choose a target that holds labels, and run again, to compare the clusters with them.")
    return matching


def matching_table(result: ClusterResult, model: Clusters) -> Table:
    """Return the rows of each class in each cluster, and the class that the cluster is matched with."""
    matching = require_matching(result, model)
    names = cluster_names(matching.partition)
    classes = list(result.data.class_counts)
    matches = [*classes, UNMATCHED]
    frame = pd.DataFrame(matching.counts[:, list(names)].T, columns=classes)
    frame = labelled("Matched with", [matches[matching.class_of[number]] for number in names], frame)
    frame = labelled("Cluster", list(names.values()), frame)
    return Table("Classes to clusters", frame, "Matched so that the most rows are right.")


def matched_confusion_table(result: ClusterResult, model: Clusters) -> Table:
    confusion = require_matching(result, model).confusion
    classes = list(result.data.class_counts)
    frame = pd.DataFrame(confusion, columns=[*classes, UNMATCHED][: confusion.shape[1]])
    note = "It describes these rows; it is no test on new ones."
    return Table("Confusion matrix", labelled("Actual ↓ Matched →", classes, frame), note)


def dominating_table(result: ClusterResult, model: Clusters) -> Table:
    """Return the inputs, scaled from 0 to 1, by their variance, and how much of that lies between the clusters."""
    clusters = model.require_partition().labels
    lines = []
    for column in result.data.schema.inputs:
        values = numbers(result.data, column)  # two labels count as 0 and 1
        is_known = ~np.isnan(values)
        if len(column.labels) > 2 or is_known.sum() < 2:
            continue
        known = values[is_known]
        scaled = (known - known.min()) / (np.ptp(known) or 1)
        deviation = scaled.std(ddof=1)
        standard_error = deviation / np.sqrt(len(scaled))
        between = _share_between_clusters(scaled, clusters[is_known])
        lines.append((column.name, deviation**2, scaled.mean(), deviation, standard_error, between))

    headings = ["Attribute", "Variance", "Mean", "SD", "Standard error", "Between clusters"]
    return Table(
        title="Dominating attributes",
        frame=pd.DataFrame(lines, columns=headings).sort_values("Variance", ascending=False, kind="stable"),
        note="Scaled from 0 to 1, an input with more variance has more say. "
        "Those with over two labels are left out.",
        help={
            "Between clusters": "The share of the variance that the clusters account for: "
            "1 if they part it wholly."
        },
        number_format=".4f",
    )


def _share_between_clusters(values: np.ndarray, clusters: np.ndarray) -> float:
    """Return η²: the sum of squares between the clusters over the total. Noise counts as one more cluster."""
    from_zero = clusters - NOISE
    sizes = np.bincount(from_zero)
    deviations = np.bincount(from_zero, weights=values - values.mean())
    between = np.nansum(ratio(deviations**2, sizes))
    return float(ratio(between, values.var() * len(values)))


def assignment_table(result: ClusterResult, model: Clusters) -> Table:
    """Return each row's number, ids and target, followed by its cluster and any memberships."""
    partition = model.require_partition()
    table = data_table(result.data)
    is_kept = [column.role in (Role.ID, Role.GROUP, Role.TARGET) for column in result.data.schema.columns]
    frame = table.frame.loc[:, [True, *is_kept]]  # the first column has the rows' numbers
    frame = pd.concat([frame, pd.DataFrame({"Cluster": partition.labels})], axis=1)

    first_membership = len(frame.columns)
    if partition.memberships is not None:
        frame = pd.concat([frame, pd.DataFrame(partition.memberships).add_prefix("Membership ")], axis=1)
    return replace(
        table,
        title="Assignments",
        frame=frame,
        note=f"Cluster {NOISE} is noise." if partition.has_noise else "",
        formats=dict.fromkeys(range(first_membership, len(frame.columns)), ".3f"),
    )
