"""The bundled studies, thinned by one rule for all of them so that the tests are quick."""

import json
import re

from workbench.registry import Registry
from workbench.system.bundled import studies

QUICK = {"trees": "3", "epochs": "2"}


def thinned(name, folder):
    """Few trees, epochs and folds, and only the first value of each grid."""
    record, registry = json.loads(studies()[name].read_bytes()), Registry.discover()
    for analysis in record["analyses"]:
        if analysis["kind"] != "cluster":
            analysis["validation"] = analysis.get("validation", {}) | {"folds": 2}
            analysis["models"] = [quick(spec, registry) for spec in analysis["models"]]
    path = folder / f"{name}.json"
    path.write_text(json.dumps(record))
    return path


def quick(spec, registry):
    if "grid(" in spec:
        start, grid = spec.split("grid(")
        return start + "grid(" + re.sub(r"\[([^,\]]+)[^\]]*\]", r"[\1]", grid).replace("folds=10", "folds=2")
    has = {parameter.name for parameter in registry.configure("classifier", spec).plugin.parameters}
    for key, value in QUICK.items():
        if key in has and f"{key}=" not in spec:
            spec += f"{',' if ':' in spec else ':'}{key}={value}"
    return spec
