"""What can be checked of the installers without building them."""

import re
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree

import pytest

from workbench.engine import cluster
from workbench.errors import Refusal
from workbench.registry import Classifier

ROOT = Path(__file__).parents[1]


@pytest.fixture
def installer(monkeypatch):
    """Imports one of the installer's modules."""
    monkeypatch.syspath_prepend(ROOT / "installer")
    return import_module


def test_every_entry_point_is_bundled(installer):
    contents = installer("contents")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    by_name = {*project["entry-points"]["workbench.plugins"].values(), "workbench.cli.classify"}
    assert by_name <= set(contents.modules(*contents.OURS))


def test_scikit_learn_is_bundled_whole_without_its_tests(installer):
    names = installer("contents").modules("sklearn")
    assert {"sklearn.gaussian_process", "sklearn.tree._tree"} <= set(names)
    assert not [name for name in names if ".tests" in name]


def test_kernels_are_bundled_as_source(installer):
    assert "workbench_plugins.estimators.trees.c45_kernel" in installer("contents").kernel_modules()


@pytest.mark.parametrize(
    ("path", "used"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/imageformats/libqsvg.so", True),
        ("workbench_resources/samples/index.json", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/Qt/lib/libQt6Network.so.6", False),
    ],
)
def test_only_what_is_used_is_kept(installer, path, used):
    assert installer("contents").is_used(path) == used


def test_the_deb_depends_on_what_qt_needs(installer):
    control, bootstrap = installer("debian").control("amd64", 0), installer("bootstrap")
    depends = re.search(r"^Depends: (.*)", control, re.MULTILINE)[1].split(", ")
    assert {names[0] for names in (bootstrap.ALWAYS | bootstrap.FOR_A_WINDOW).values()} <= set(depends)


def test_every_file_type_is_registered(installer):
    debian = installer("debian")
    declared = [entry.get("type") for entry in ElementTree.fromstring(debian.file_types())]
    assert f"MimeType={';'.join(declared)};" in debian.menu_entry()
    for kind in installer("product").FILE_TYPES:
        assert kind.mime in declared
        assert rf"Classes\.{kind.ending}\OpenWithProgids" in (ROOT / "installer/windows.iss").read_text()


def test_the_notices_reach_indirect_dependencies_and_no_extras(installer):
    names = {package.name for package in installer("notices").required("clinical-ml-workbench")}
    assert {"llvmlite", "shiboken6"} <= names
    assert not {"torch", "dask", "pytest"} & names


def test_the_frozen_program_names_the_edition_that_has_an_extra(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    plugin = Classifier(id="x", title="X", help="", make=print, needs=("not_installed", "pip install x"))
    assert re.search("Python edition.*pip install x", plugin.unavailable)
    with pytest.raises(Refusal, match=r"Python edition.*\[cluster\]"):
        cluster.DaskEngine("tcp://localhost:8786")
