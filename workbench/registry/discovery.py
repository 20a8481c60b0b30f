"""Finding plugin modules. Built-in ones are found just as a stranger's are."""

import pkgutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from workbench.errors import Refusal, explain
from workbench.registry.plugin import Plugin
from workbench.system.folders import APPLICATION

ENTRY_POINT_GROUP = "workbench.plugins"


def find_plugins(folder: Path) -> Iterator[tuple[str, Plugin | str]]:
    """Each module's name with each plugin that it declares, or with the reason that it is broken."""
    # The first plugin with an id keeps it, so that installing a package cannot change what `svm` means.
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda e: (not _is_ours(e.dist), e.value)):
        yield from _declared(entry.module, partial(import_module, entry.module))
    for path in sorted(folder.glob("*.py")):
        yield from _declared(str(path), partial(_import_file, path))


def _is_ours(distribution: object) -> bool:
    return getattr(distribution, "name", None) == APPLICATION


def _declared(source: str, load: Callable[[], ModuleType]) -> Iterator[tuple[str, Plugin | str]]:
    try:
        module = load()
        if hasattr(module, "__path__") and not hasattr(module, "PLUGINS"):
            for child in pkgutil.iter_modules(module.__path__, f"{module.__name__}."):
                yield from _declared(child.name, partial(import_module, child.name))
            return
        plugins = getattr(module, "PLUGINS", None)
        if not isinstance(plugins, list | tuple) or not all(isinstance(each, Plugin) for each in plugins):
            raise Refusal("It must set PLUGINS to a list of plugin declarations.")
        yield from ((source, plugin) for plugin in plugins)
    except (Exception, SystemExit) as error:
        yield source, explain(error)


def _import_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"workbench_user_{path.stem}", path)
    assert spec and spec.loader, "a .py file always has a loader"
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
