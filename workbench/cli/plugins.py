"""`workbench plugins`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

import pandas as pd

from workbench.cli.output import Output
from workbench.display.plugin_reference import KINDS, default_text, parameter_table, reference_page
from workbench.display.table import Table
from workbench.errors import Refusal
from workbench.notation.parameters import REQUIRED
from workbench.registry import Plugin, Registry
from workbench.system.files import atomic_write
from workbench.system.folders import plugin_folder
from workbench.wording import suggestion


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="Explain this plugin's parameters.")
    parser.add_argument(
        "--manual", metavar="PATH", help="Write the manual's page of algorithms, in Markdown."
    )


def run(arguments: Namespace) -> Output:
    registry = Registry.discover()
    kinds = {f"{kind}s": registry.of_kind(kind) for kind in KINDS}
    if arguments.manual:
        with atomic_write(arguments.manual) as stream:
            stream.write(reference_page(registry).encode())
    if arguments.id:
        ids = [plugin.id for plugins in kinds.values() for plugin in plugins]
        if arguments.id not in ids:
            raise Refusal(f"There is no plugin '{arguments.id}'. {suggestion(arguments.id, ids)}")
        kinds = {
            kind: [each for each in plugins if each.id == arguments.id] for kind, plugins in kinds.items()
        }

    def record() -> dict[str, Any]:
        broken = [{"source": source, "error": reason} for source, reason in registry.broken]
        listed = {kind: list(map(_record, plugins)) for kind, plugins in kinds.items()}
        return {**listed, "broken": broken, "folder": str(plugin_folder())}

    def blocks() -> Iterator[Table | str]:
        for kind, plugins in kinds.items():
            if arguments.id:
                yield from map(parameter_table, plugins)
            elif plugins:
                rows = [
                    (plugin.id, plugin.title, plugin.unavailable or _defaults(plugin)) for plugin in plugins
                ]
                yield Table(kind.capitalize(), pd.DataFrame(rows, columns=["Id", "Title", "Parameters"]))
        if not arguments.id:
            yield f"\nYour own plugins go in {plugin_folder()}"

    return Output(record, blocks, registry.notices)


def _record(plugin: Plugin) -> dict[str, Any]:
    parameters = [
        {
            "name": parameter.name,
            "type": parameter.type,
            "default": None if parameter.default is REQUIRED else parameter.default,
            "expects": parameter.expects,
            "help": parameter.help,
            "grid": parameter.grid,
        }
        for parameter in plugin.parameters
    ]
    facts = {
        name: getattr(plugin, name) for name in ("id", "title", "help", "citation", "version", "unavailable")
    }
    return {**facts, "parameters": parameters}


def _defaults(plugin: Plugin) -> str:
    return ", ".join(f"{parameter.name}={default_text(parameter)}" for parameter in plugin.parameters)
