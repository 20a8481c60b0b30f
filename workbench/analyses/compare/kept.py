"""The keys of finished cells, by which a later run knows that it need not run them again."""

from collections.abc import Hashable, MutableMapping
from hashlib import blake2b

from workbench.analyses.compare.plugin_code import plugin_digest
from workbench.data.fingerprints import digest
from workbench.evaluation.plan import Plan
from workbench.evaluation.records import Trial
from workbench.evaluation.warm_up import with_parts
from workbench.registry import Configured

Kept = MutableMapping[str, list[Trial]]
"""The trials of finished cells, each under a digest of all that its numbers depend on."""
KEY_BYTES = 20


def model_facts(model: Configured) -> str:
    """Return all about a model that its numbers depend on: its parts, their settings and their code."""
    parts = list(with_parts([model, *model.combinations]))
    plugins = {(part.plugin.kind, part.plugin.id): part.plugin for part in parts}
    specs = [(part.plugin.kind, str(part.spec), part.plugin.version) for part in parts]
    code = [plugin_digest(plugin) for plugin in plugins.values()]
    return repr((specs, _settings_in_force(model), code))


def table_facts(plan: Plan, seed: int) -> str:
    """Return all about a table and its folds that any model's numbers depend on."""
    matrix = plan.cohort.matrix
    input_names = [feature.name for feature in matrix.features]  # a plugin may go by them
    return repr((digest(matrix), plan.validation, seed, input_names))


def cell_key(of_table: str, of_model: str, question: Hashable) -> str:
    """Return the key for these facts. `question` is what of it the fit depends on."""
    return blake2b(repr((of_table, of_model, question)).encode(), digest_size=KEY_BYTES).hexdigest()


def _settings_in_force(model: Configured) -> list[object]:
    """Return the plain values of each part's settings. A changed default alters them, though no SPEC shows it."""
    return [
        [value for value in part.settings.values() if not list(with_parts([value]))]
        for part in with_parts([model])
    ]
