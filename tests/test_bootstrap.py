import importlib.util
from pathlib import Path

import pytest


@pytest.fixture
def bootstrap(monkeypatch):
    """The script, on a Debian system that lacks one library."""
    spec = importlib.util.spec_from_file_location(
        "bootstrap", Path(__file__).parents[1] / "installer/bootstrap.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(module, "loads", lambda library: library != "libxcb-cursor.so.0")
    monkeypatch.setattr(module.shutil, "which", lambda program: program == "apt-get")
    module.ran = []
    monkeypatch.setattr(module.subprocess, "call", lambda command, **_: module.ran.append(command) or 0)
    return module


def test_root_gets_the_missing_library_installed(bootstrap, monkeypatch):
    monkeypatch.setattr(bootstrap.os, "geteuid", lambda: 0, raising=False)
    bootstrap.install_system_packages(bootstrap.FOR_A_WINDOW)
    assert bootstrap.ran[-1][:2] == ["apt-get", "install"]
    assert [word for word in bootstrap.ran[-1] if word.startswith("lib")] == ["libxcb-cursor0"]


def test_another_user_gets_the_line_that_installs_it(bootstrap, monkeypatch):
    monkeypatch.setattr(bootstrap.os, "geteuid", lambda: 1000, raising=False)
    with pytest.raises(SystemExit, match=r"sudo apt-get install -y .*libxcb-cursor0"):
        bootstrap.install_system_packages(bootstrap.FOR_A_WINDOW)
    assert bootstrap.ran == []
