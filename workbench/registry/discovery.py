"""Finding plugin modules. Built-in ones are found just as a stranger's are."""

import pkgutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from workbench.errors import Refusal, explain
from workbench.system.folders import APPLICATION

ENTRY_POINT_GROUP = "workbench.plugins"

P = TypeVar("P")


def find_plugins(folder: Path, base: type[P]) -> Iterator[tuple[str, P | str]]:
    """Yield each module's name with each plugin that it declares, or with the reason that it is broken.

    Installed packages come first, and then the files in `folder`. A plugin must be an instance of `base`.
    """
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=_built_in_first):
        yield from _declared(entry.module, partial(import_module, entry.module), base)
    for path in sorted(folder.glob("*.py")):
        yield from _declared(str(path), partial(_import_file, path), base)


def _built_in_first(entry: EntryPoint) -> tuple[bool, str]:
    # The first plugin with an id keeps it, so that installing a package cannot change what `svm` means.
    is_built_in = getattr(entry.dist, "name", None) == APPLICATION
    return not is_built_in, entry.value


def _declared(source: str, load: Callable[[], ModuleType], base: type[P]) -> Iterator[tuple[str, P | str]]:
    """Yield what one module declares. A package without `PLUGINS` stands for the modules in it."""
    try:
        module = load()
        if hasattr(module, "__path__") and not hasattr(module, "PLUGINS"):
            for child in pkgutil.iter_modules(module.__path__, f"{module.__name__}."):
                yield from _declared(child.name, partial(import_module, child.name), base)
            return
        plugins = getattr(module, "PLUGINS", None)
        if not isinstance(plugins, list | tuple) or not all(isinstance(plugin, base) for plugin in plugins):
            raise Refusal("It must set PLUGINS to a list of plugin declarations.")
        for plugin in plugins:
            yield source, plugin
    except (Exception, SystemExit) as error:
        yield source, explain(error)


def _import_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"workbench_user_{path.stem}", path)
    assert spec and spec.loader, "a .py file always has a loader"
    module = module_from_spec(spec)
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    return module
