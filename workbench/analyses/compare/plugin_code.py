"""Telling whether the code behind a plugin is still the same, so that its earlier results may be reused."""

import ast
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

from workbench import __version__
from workbench.engine.code_digest import function_digest
from workbench.registry import Plugin

CORE = "workbench"
CORE_LIBRARIES = ("numpy", "scipy", "sklearn", "imblearn", "numba")
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_STARTED = time.time()


def plugin_digest(plugin: Plugin) -> str:
    """Return a digest of the plugin's code, of the helper modules that it names, and of the program.

    The files are read, and not the loaded modules, as a plugin may import a helper only once it is fitted.
    """
    sources = _Sources()
    for module in _home_modules(plugin):
        sources.add_module(module, is_plugin=True)
    if plugin.needs:
        sources.add_module(plugin.needs[0])
    facts = (_core_facts(), plugin.takes, function_digest(plugin.make), sorted(sources.facts))
    return blake2b(repr(facts).encode()).hexdigest()


class _Sources:
    """The facts of whole packages and single files, gathered by following the names that they mention."""

    def __init__(self) -> None:
        self.facts: set[str] = set()
        self._seen: set[Path] = set()

    def add_module(self, module: str, is_plugin: bool = False) -> None:
        """Add the facts of the module's package. A library's files are read only if it is the plugin's home."""
        package = module.partition(".")[0]
        if package == CORE or package in sys.stdlib_module_names:
            return
        for place in _places(package):
            if package == f"{CORE}_plugins":
                self.facts.add(_built_in_digest(place))
            elif LIBRARY_FOLDERS.isdisjoint(place.parts) or is_plugin:
                self._add_place(place)
            else:
                self.facts.add(_installation(place))

    def _add_place(self, place: Path) -> None:
        if place in self._seen:
            return
        self._seen.add(place)
        for file in _files(place):
            source = _read(file)
            self.facts.add(f"{file.relative_to(place.parent)} {blake2b(source).hexdigest()}")
            if _changed_since_the_start(file):
                # The code in memory may be the earlier one, so its results hold for this process only.
                self.facts.add(f"started {_STARTED}")
            for name, is_import in _mentions(source):
                if is_import:
                    self.add_module(name)
                if file == place:
                    self._add_neighbour(place.parent, name)

    def _add_neighbour(self, folder: Path, name: str) -> None:
        """Add a file or folder beside a plugin, which is not on the import path but may be loaded by its name."""
        stem = name.partition(".")[0]
        if stem.isidentifier() and stem != CORE and LIBRARY_FOLDERS.isdisjoint(folder.parts):
            for neighbour in (folder / stem, folder / f"{stem}.py"):
                with suppress(OSError):  # the name may be any text, and so too long for a file's
                    if neighbour.exists():
                        self._add_place(neighbour)


def _home_modules(plugin: Plugin) -> Iterator[str]:
    """Yield the names of the modules that declare the plugin and that define its `make`."""
    yield getattr(plugin.make, "__module__", None) or CORE
    for name, module in list(sys.modules.items()):
        declared = getattr(module, "__dict__", {}).get("PLUGINS")
        if isinstance(declared, list | tuple) and any(other is plugin for other in declared):
            yield name


def _places(package: str) -> list[Path]:
    """Return the folders of a package, or the file of a module, without importing it."""
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):  # as with a notebook's own code
        return []
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return [Path(folder) for folder in spec.submodule_search_locations]
    return [Path(spec.origin)] if spec.origin else []


def _files(place: Path) -> list[Path]:
    return sorted(place.rglob("*.py")) if place.is_dir() else [place]


def _read(file: Path) -> bytes:
    """Return the file's bytes. The frozen program's own code has no files, and changes only with its version."""
    with suppress(OSError):
        return file.read_bytes()
    return b""


def _changed_since_the_start(file: Path) -> bool:
    with suppress(OSError):
        return _STARTED < file.stat().st_mtime <= time.time()
    return False


def _mentions(source: bytes) -> Iterator[tuple[str, bool]]:
    """Yield each name that may be a module's, and whether it is surely imported."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # a compiled module
        return
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=aliases):
                yield from ((alias.name, True) for alias in aliases)
            case ast.ImportFrom(module=str(module), level=0):
                yield module, True
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str(module)), *_],
            ):
                yield module, True
            case ast.Constant(value=str(text)):
                yield Path(text).name, False


def _installation(place: Path) -> str:
    """Return what changes when a library is installed anew. Reading all its files would take too long."""
    with suppress(OSError):
        first_file = place / "__init__.py" if place.is_dir() else place
        status = first_file.stat()
        return f"{place.name} {status.st_size} {status.st_mtime_ns}"
    return place.name


@cache
def _built_in_digest(place: Path) -> str:
    return blake2b(b"\0".join(map(_read, _files(place)))).hexdigest()


@cache
def _core_facts() -> list[str]:
    """Return what changes with the program itself, or with a library that its numbers come from."""
    libraries = [_installation(place) for library in CORE_LIBRARIES for place in _places(library)]
    return [__version__, *map(_built_in_digest, _places(CORE)), *libraries]
