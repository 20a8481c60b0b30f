"""The algorithms and their parameters, as the plugins declare them."""

import pandas as pd

from workbench.display.table import Table
from workbench.notation.parameters import REQUIRED, Parameter
from workbench.notation.spec import value_text
from workbench.registry import Plugin, Registry
from workbench.registry.plugin import KINDS as PLUGIN_KINDS

KINDS = tuple(kind.kind for kind in PLUGIN_KINDS)


def default_text(parameter: Parameter) -> str:
    return "…" if parameter.default is REQUIRED else value_text(parameter.write(parameter.default))


def parameter_table(plugin: Plugin) -> Table:
    rows = [
        (
            parameter.name,
            default_text(parameter),
            parameter.expects,
            ", ".join(value_text(parameter.write(value)) for value in parameter.grid),
            parameter.help,
        )
        for parameter in plugin.parameters
    ]
    frame = pd.DataFrame(rows, columns=["Parameter", "Default", "Takes", "Tuned over", "Meaning"])
    return Table(f"{plugin.title}. {plugin.help}", frame, plugin.citation)


def reference_page(registry: Registry) -> str:
    """Return the manual's page of algorithms, in Markdown."""
    lines = ["# Algorithms", "", "This page is made by `workbench plugins --manual docs/algorithms.md`."]
    for kind in KINDS:
        lines += ["", f"## {kind.capitalize()}s"]
        for plugin in registry.of_kind(kind):
            needs = f" It needs an extra: `{plugin.needs[1]}`." if plugin.needs else ""
            lines += [
                "",
                f"### {plugin.title} (`{plugin.id}`)",
                "",
                f"{plugin.help}{needs} {plugin.citation}".strip(),
            ]
            if plugin.parameters:
                frame = parameter_table(plugin).frame
                cells = [frame.columns, ["---"] * frame.shape[1], *frame.itertuples(index=False)]
                lines += ["", *(f"| {' | '.join(row)} |" for row in cells)]
    return "\n".join(lines) + "\n"
