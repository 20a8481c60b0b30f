import sys

import pytest

from tables import answer, patients, saved

PLUGIN = """
from sklearn.tree import DecisionTreeClassifier
from workbench.registry import Classifier, Integer

PLUGINS = [
    Classifier(
        id="{id}",
        title="A stranger's tree",
        help="A small tree.",
        parameters=(Integer("depth", 1, "Its depth."),),
        make=lambda settings, context: DecisionTreeClassifier(max_depth=settings["depth"]),
    )
]
"""


@pytest.fixture
def folder(private_home):
    (private_home / "plugins").mkdir()
    return private_home / "plugins"


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "stranger_tree.py").write_text(PLUGIN.format(id="packaged"))
    record = tmp_path / "stranger_tree-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: stranger-tree\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[workbench.plugins]\ntree = stranger_tree\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("stranger_tree", None)


def test_package_and_single_file_reach_the_command_line(package, folder, tmp_path, capsys):
    (folder / "mine.py").write_text(PLUGIN.format(id="mine"))
    assert {"packaged", "mine", "svm"} <= {each["id"] for each in answer(capsys, "plugins")["classifiers"]}
    path = saved(patients(), tmp_path / "table.csv")
    results = answer(capsys, "classify", path, "-m", "packaged", "-m", "mine:depth=2")["results"]
    assert [result["metrics"]["accuracy"]["value"] > 0.8 for result in results] == [True, True]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import no_such_module", "no_such_module"),
        ("def broken(", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("PLUGINS = [1]", "must set PLUGINS"),
        (PLUGIN.format(id="svm"), "already a classifier 'svm'"),
        (PLUGIN.format(id="My Tree"), "small letters"),
        (PLUGIN.format(id="odd").replace('"A stranger\'s tree"', "None"), "title"),
    ],
    ids=["import", "syntax", "exit", "no declaration", "taken id", "bad id", "no title"],
)
def test_broken_plugin_is_listed_and_harms_nothing(folder, capsys, source, said):
    before = answer(capsys, "plugins")
    (folder / "broken.py").write_text(source)
    after = answer(capsys, "plugins")
    (broken,) = after["broken"]
    assert broken["source"].endswith("broken.py") and said in broken["error"]
    assert after["classifiers"] == before["classifiers"]
