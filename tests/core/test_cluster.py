import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from sklearn import metrics

from tables import answer, noise, patients, refusal, saved, table
from workbench.analyses.cluster import tables as cluster_tables
from workbench.analyses.cluster.partition import Matching, Partition
from workbench.analyses.cluster.projection import projection_chart
from workbench.analyses.cluster.request import Cluster
from workbench.analyses.cluster.sweep import sweep
from workbench.analyses.cluster.tables import profile_table
from workbench.api import Registry, cluster, open_table, write_report
from workbench.engine import Control
from workbench.registry import Clusterer

REGISTRY = Registry.discover()
SPECS = [f"{plugin.id}:k=3" if plugin.count else plugin.id for plugin in REGISTRY.all(Clusterer)]


def blobs(rows=150):
    rng = np.random.default_rng(0)
    truth = rng.permutation(np.arange(rows) % 6).clip(max=2)
    frame = pd.DataFrame(rng.normal(size=(rows, 2)) + 12 * np.eye(3)[truth, :2], columns=["a", "b"])
    return frame.assign(b=frame.b * 100, outcome=np.array(["x", "y", "z"])[truth])


def test_every_clusterer_finds_plain_clusters():
    result = cluster(table(blobs()), SPECS)
    assert len(result.models) == 7
    for model in result.models:
        assert result.metrics(model)["ari"] > 0.8, model.name
        assert model.partition.sizes.tolist() == sorted(model.partition.sizes, reverse=True)
        if model.partition.memberships is not None:
            assert (model.partition.memberships.argmax(axis=1) == model.partition.labels).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "frame",
    [
        patients().mask(np.random.default_rng(0).random((60, 5)) < 0.2),
        patients()[["ward", "smoker", "outcome"]].assign(empty=np.nan),
        patients()[["outcome"]].assign(dose=1.0),
        noise(4, 30),
    ],
    ids=["gaps", "nominal", "constant", "wide"],
)
def test_every_clusterer_and_view_takes_an_awkward_table(frame):
    result = cluster(table(frame), SPECS)
    assert [model.error for model in result.models] == [None] * 7
    assert len(cluster_tables.summary_table(result).frame) == 7
    for model in result.models:
        assert len(cluster_tables.assignment_table(result, model).frame) == len(frame)
        for make in ("profile", "matching", "matched_confusion", "dominating"):
            getattr(cluster_tables, f"{make}_table")(result, model).delimited()
    projection_chart(result, result.models[2]).encoded("svg")


def test_the_class_ids_and_groups_never_enter():
    frame = patients(90)
    known = frame.assign(patient_id=np.arange(90) // 3, outcome=frame.outcome.mask(frame.age > 70))
    with_class = cluster(table(known), SPECS, steps=["select:k=1", "smote", "pca:k=2"])
    without = cluster(
        open_table(frame.drop(columns="outcome"), edits=["role:column=smoker,role=input"]),
        SPECS,
        steps=["pca:k=2"],
    )
    assert without.data.schema.target is None
    for first, second in zip(with_class.models, without.models, strict=True):
        assert (first.partition.labels == second.partition.labels).all()
    assert any("'select:k=1' and 'smote'" in notice for notice in with_class.notices)


def test_scores_equal_scikit_learns():
    frame = noise(80, 3)
    X = (frame.iloc[:, :3] - frame.iloc[:, :3].min()) / np.ptp(frame.iloc[:, :3].to_numpy(), axis=0)
    result = cluster(table(frame), "fcm:k=4")
    found, partition = result.metrics(result.models[0]), result.models[0].partition
    assert found["silhouette"] == pytest.approx(metrics.silhouette_score(X, partition.labels))
    assert found["davies_bouldin"] == pytest.approx(metrics.davies_bouldin_score(X, partition.labels))
    assert found["nmi"] == pytest.approx(
        metrics.normalized_mutual_info_score(frame.outcome, partition.labels)
    )
    assert found["partition_coefficient"] == pytest.approx(
        np.trace(partition.memberships @ partition.memberships.T) / 80
    )
    (tree,) = cluster(table(frame), "hierarchical").models[0].views
    np.testing.assert_allclose(tree.merges, linkage(X, "ward"))


@given(st.integers(0, 10_000), st.integers(2, 4), st.integers(4, 5))
def test_the_matching_is_the_best_of_all(seed, classes, clusters):
    rng = np.random.default_rng(seed)
    y, labels = rng.permutation(np.arange(60) % classes), rng.permutation(np.arange(60) % (clusters + 1) - 1)
    best = max(
        np.mean(np.array(chosen)[y] == labels) for chosen in itertools.permutations(range(clusters), classes)
    )
    assert Matching(Partition(labels), y, classes).scores(None)["accuracy"] == pytest.approx(best)


def test_profiles_are_in_the_datas_own_units():
    frame = blobs()
    result = cluster(table(frame), "k-means:k=3", steps=["scale"])
    profile = cluster_tables.profile_table(result, result.models[0]).frame.set_index("Attribute")["Cluster 0"]
    assert profile["Rows"] == "100 (67%)"
    assert float(profile["b"].split()[0]) == pytest.approx(frame.b[frame.outcome == "z"].mean(), rel=1e-3)
    assert profile["outcome (not used)"] == "z (100%)"


def test_a_quadratic_method_samples_a_large_table_and_says_so():
    result = cluster(table(blobs(7000)), ["hierarchical:k=3"])
    assert result.metrics(result.models[0])["accuracy"] == 1
    assert any("sample of 3,000 rows" in notice for notice in result.notices)


def test_the_command(capsys, tmp_path):
    path = saved(blobs().assign(patient_id=[f"P{n:03}" for n in range(150)]), tmp_path / "a.csv")
    found = answer(capsys, "cluster", path, "-m", "fcm:k=3", "--sweep", 5, "-o", tmp_path / "out.csv")
    exported = pd.read_csv(tmp_path / "out.csv")
    assert exported["Cluster"].tolist() == found["assignments"]
    assert exported["patient_id"][149] == "P149"
    np.testing.assert_allclose(exported.filter(like="Membership"), found["memberships"])
    swept = found["tables"]["Sweep over k"]["rows"]
    assert max(swept, key=lambda row: row["Silhouette"]) == swept[1] | {
        "k": 3,
        "Objective": found["objective"],
    }
    assert "cannot make 200 clusters" in refusal(capsys, "cluster", path, "-m", "k-means:k=200")


def test_the_analysis_round_trips():
    analysis = cluster(table(patients()), "em:k=3", steps=["pca"], seed=4).analysis
    assert Cluster.from_json(analysis.to_json()) == analysis


def test_a_profile_gives_the_share_of_a_column_of_0_and_1():
    result = cluster(table(patients().assign(diabetes=[1, 0, 0, 0] * 15)), "k-means")
    profiles = profile_table(result, result.models[0]).frame.set_index("Attribute")
    assert profiles.loc["diabetes", "All rows"] == "yes (25%)"


def test_a_target_that_is_a_number_takes_no_part_and_is_described(tmp_path):
    frame = blobs().drop(columns="outcome")
    frame["hba1c"] = 5 + frame.a / 4 + np.random.default_rng(1).normal(size=len(frame))
    result = cluster(open_table(frame, target="hba1c"), "k-means:k=3")
    without = cluster(open_table(frame.drop(columns="hba1c")), "k-means:k=3")
    (model,) = result.models
    assert (model.partition.labels == without.models[0].partition.labels).all()
    assert result.matching(model) is None
    assert "Accuracy" not in result.summary().frame

    profile = profile_table(result, model).frame.set_index("Attribute")["Cluster 0"]
    mean = frame.hba1c[model.partition.labels == 0].mean()
    assert float(profile["hba1c (not used)"].split()[0]) == pytest.approx(mean, rel=1e-3)
    write_report(result, tmp_path / "a.html", show=["all"])
    report = (tmp_path / "a.html").read_text()
    assert "only described within each cluster" in report
    assert "Classes to clusters" not in report


def test_the_command_gives_every_view_when_asked(capsys, tmp_path):
    path = saved(blobs(60), tmp_path / "a.csv")
    assert "views" not in answer(capsys, "cluster", path, "-m", "tlbo-km")
    found = answer(capsys, "cluster", path, "-m", "tlbo-km", "--show", "all")
    assert set(found["views"]) == {"profiles", "projection", "classes", "attributes", "model"}
    assert set(found["tables"]) == {"Sweep over k", "Published procedure"}
    assert [row["Cluster"] for row in found["views"]["projection"][0]["rows"]] == found["assignments"]


@pytest.mark.parametrize(
    ("model", "flag", "said"),
    [("dbscan", "--sweep", "by itself"), ("k-means", "--replicate", "no published procedure")],
)
def test_a_slow_view_that_cannot_be_made_is_refused_before_any_file_is_written(
    capsys, tmp_path, model, flag, said
):
    path = saved(blobs(60), tmp_path / "a.csv")
    assert said in refusal(capsys, "cluster", path, "-m", model, flag, "-o", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_slow_views_are_in_a_report_only_if_asked_for(tmp_path):
    result = cluster(table(blobs(60)), "tlbo-km")
    write_report(result, tmp_path / "plain.html")
    write_report(result, tmp_path / "asked.html", show=["sweep", "published"])
    for words in ("Sweep over k", "from 2 to 10", "no ability to predict", "--sweep 10 --replicate"):
        assert words in (tmp_path / "asked.html").read_text()
        assert words not in (tmp_path / "plain.html").read_text()


def test_a_sweep_keeps_the_models_steps():
    data = table(noise(60, 4))
    result = cluster(data, "k-means:K=5,steps=pca", steps=["scale"])
    swept = sweep(result, result.models[0], REGISTRY, Control(), 3)
    alone = cluster(data, "k-means:k=3,steps=pca", steps=["scale"])
    assert swept.scores["objective"][3] == alone.models[0].objective
