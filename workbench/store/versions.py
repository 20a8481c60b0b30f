"""The versions of the libraries that a file was saved with."""

from collections.abc import Mapping
from importlib.metadata import version

from workbench import __version__

LIBRARIES = ("numpy", "scipy", "scikit-learn")


def library_versions() -> dict[str, str]:
    return {"workbench": __version__} | {name: version(name) for name in LIBRARIES}


def version_changes(saved: Mapping[str, object], current: Mapping[str, object]) -> str:
    """Return the differences, as in "numpy 2.0 (now 2.3)". The text is empty if there are none."""
    changed = [name for name in current if name in saved and saved[name] != current[name]]
    return ", ".join(f"{name} {saved[name]} (now {current[name]})" for name in changed)
