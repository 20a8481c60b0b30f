import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The public tables that lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        reason = "the folder ../shared, with the public tables, is absent"
        (pytest.fail if os.environ.get("WORKBENCH_REQUIRE_SHARED") else pytest.skip)(reason)
    return folder


@pytest.fixture(scope="session")
def inputs():
    """Small files as people save them."""
    return Path(__file__).parent / "inputs"


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep the user's own settings and plugins out of every test."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WORKBENCH_HOME", str(home))
    return home
