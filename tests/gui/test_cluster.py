from tables import noise, saved


def run(user, *titles):
    tab = user.workspace.cluster
    user.go_to("Cluster")
    user.tick(*titles, picker=tab.picker)
    user.click(tab.run_bar.start)
    return tab.results


def drawn(user, panel):
    user.qtbot.waitUntil(lambda: panel.canvas.image is not None, timeout=60_000)


def test_every_view_of_a_clustering_has_content(heart):
    results = run(heart, "Hierarchical", "TLBO-KM")
    assert results.profiles.content.frame.columns.tolist() == [
        "Attribute",
        "All rows",
        "Cluster 0",
        "Cluster 1",
    ]
    heart.go_to("Dendrogram", results.views)
    drawn(heart, results.model.chart)

    heart.click_cell(results.summary.grid, 1, 0)
    tables = {"Classes": results.matching, "Attributes": results.dominating, "Rows": results.rows}
    for title, panel in {**tables, "Published procedure": results.published}.items():
        heart.go_to(title, results.views)
        assert len(panel.content.frame) >= 2
    assert "no ability to predict" in results.published.note.text()
    for title, panel in {
        "Projection": results.projection,
        "Sweep over k": results.sweep,
        "Convergence": results.model.chart,
    }.items():
        heart.go_to(title, results.views)
        drawn(heart, panel)


def test_a_table_without_a_class_can_be_clustered_but_not_classified(user, tmp_path):
    user.open(saved(noise(50, 3).drop(columns="outcome"), tmp_path / "a.csv"))
    results = run(user, "k-means")
    assert "Accuracy" not in results.summary.content.frame
    assert not results.views.isTabVisible(2)
    assert user.classify.run_bar.status.text() == "Choose the target above."
