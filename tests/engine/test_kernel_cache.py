import os
import subprocess
import sys
from importlib import import_module, invalidate_caches

import pytest

KERNEL = """
from workbench.engine.kernels import INT, kernel
import cached_helper
from cached_helper import OFFSET, helper

@kernel(INT)
def entry(x):
    return helper(x) + OFFSET + cached_helper.MORE
"""
HELPER = """
from workbench.engine.kernels import compiled

OFFSET = 0
MORE = 0

@compiled
def inner(x):
    return 2 * x

@compiled
def helper(x):
    return inner(x)
"""
NETWORK = """
import numpy as np
from workbench_plugins.estimators.mlp import MultilayerPerceptron
X = np.random.default_rng(0).normal(size=(100, 9))
print(MultilayerPerceptron(random_state=0).fit(X, X[:, 0] > 0).weights_.tobytes().hex())
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def run(tmp_path, monkeypatch, cache):
    """Imports the kernel anew. Returns its value at 5, and whether it came from the cache."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(helper=HELPER):
        (tmp_path / "cached_kernel.py").write_text(KERNEL)
        (tmp_path / "cached_helper.py").write_text(helper)
        invalidate_caches()
        entry = import_module("cached_kernel").entry
        del sys.modules["cached_kernel"], sys.modules["cached_helper"]
        return entry(5), bool(entry.stats.cache_hits)

    return run


def test_a_kernel_is_compiled_again_just_when_what_it_uses_changes(run):
    assert run() == (10, False)
    assert run() == (10, True)
    assert run(f"# A comment.\nUNUSED = 1\n{HELPER}") == (10, True)
    assert run(HELPER.replace("2 * x", "3 * x")) == (15, False)
    assert run(HELPER.replace("OFFSET = 0", "OFFSET = 1")) == (11, False)
    assert run(HELPER.replace("MORE = 0", "MORE = 2")) == (12, False)


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[:-50], lambda old: old[:900] + b"\xcc" * 8 + old[908:]]
)
def test_a_damaged_cache_mends_itself(run, cache, damage):
    run()
    (file,) = cache.glob("entry-*")
    file.write_bytes(damage(file.read_bytes()))
    assert run() == (10, False)
    assert run() == (10, True)


def test_a_cache_that_cannot_be_written_costs_only_time(run, cache):
    cache.write_text("A file is in the folder's way.")
    assert run() == run() == (10, False)


def test_the_run_that_compiles_a_network_gives_the_numbers_of_later_runs(cache):
    def fitted():
        environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
        return subprocess.check_output([sys.executable, "-c", NETWORK], text=True, env=environment)

    first, later = fitted(), fitted()
    assert "data loaded" not in first
    assert "data saved" not in later
    assert first.split()[-1] == later.split()[-1]
