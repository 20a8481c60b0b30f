"""The scores of a clustering, with what each means."""

from workbench.evaluation.metric import Metric

CLUSTER_METRICS = {
    "silhouette": Metric(
        "Silhouette",
        "How much nearer rows are to their own cluster than to the next: 1 is best, 0 is no structure.",
    ),
    "davies_bouldin": Metric(
        "Davies-Bouldin",
        "The clusters' spread against the distance between them. Lower is better.",
        higher_is_better=False,
    ),
    "partition_coefficient": Metric("Partition coefficient", "How crisp the memberships are, from 1/k to 1."),
    "accuracy": Metric("Accuracy", "The share of rows whose cluster is the one matched with their class."),
    "ppv": Metric(
        "PPV", "In the positive class's cluster, the share who have it; or the mean over the classes."
    ),
    "ari": Metric(
        "ARI", "Adjusted Rand index: agreement of clusters and classes, where 0 is chance and 1 is perfect."
    ),
    "nmi": Metric("NMI", "Normalised mutual information of clusters and classes, from 0 to 1."),
}
