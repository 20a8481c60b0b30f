from tables import noise, saved
from workbench.display.theme import LIGHT


def run(user, *titles):
    tab = user.workspace.cluster
    user.go_to("Cluster")
    user.tick(*titles, picker=tab.picker)
    user.click(tab.run_bar.start)
    return tab.results


def drawn(user, panel):
    user.qtbot.waitUntil(lambda: panel.canvas.image is not None, timeout=60_000)


def shown(user, views, id):
    widget = views.show_view(id)
    user.wait()
    return widget.panel


def tab_titles(views):
    return [views.tabText(position) for position in range(views.count())]


def test_every_view_of_a_clustering_has_content(heart):
    results = run(heart, "Hierarchical", "TLBO-KM")
    views = results.views
    profiles = shown(heart, views, "profiles").content.frame
    assert profiles.columns.tolist() == ["Attribute", "All rows", "Cluster 0", "Cluster 1"]
    dendrogram = shown(heart, views, "model")
    drawn(heart, dendrogram)
    assert dendrogram.content.title == "Dendrogram"

    heart.click_cell(results.summary.grid, 1, 0)
    assert len(tab_titles(views)) == 7
    for id in ("classes", "confusion", "attributes", "rows", "published"):
        assert len(shown(heart, views, id).content.frame) >= 2
    assert "no ability to predict" in views.widget_of("published").panel.note.text()
    for id, title in {"projection": "Projection", "sweep": "Sweep over k", "model": "Convergence"}.items():
        panel = shown(heart, views, id)
        drawn(heart, panel)
        assert panel.content.title == title


def test_a_slow_view_is_asked_for_by_opening_it(heart):
    results = run(heart, "k-means")
    current = heart.workspace.cluster.history.current
    assert not current.choices.asks_for("sweep")
    heart.go_to("Sweep over k", results.views)
    assert current.choices.asks_for("sweep")


def test_the_projection_can_be_coloured_by_class(heart):
    results = run(heart, "k-means")
    panel = shown(heart, results.views, "projection")
    by_cluster = panel.content.pixels((4, 3), 50, LIGHT)
    heart.choose(results.views.widget_of("projection").options["colouring"].widget, "Colour by class")
    assert (panel.content.pixels((4, 3), 50, LIGHT) != by_cluster).any()


def test_a_table_without_a_class_can_be_clustered_but_not_classified(user, tmp_path):
    user.open(saved(noise(50, 3).drop(columns="outcome"), tmp_path / "a.csv"))
    results = run(user, "k-means")
    assert "Accuracy" not in results.summary.content.frame
    assert "Classes" not in tab_titles(results.views)
    assert user.classify.run_bar.status.text() == "Choose the target above."
