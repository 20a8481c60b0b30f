"""The sentences of a methods text on a run's models: their settings, steps, encoding and tuning."""

from collections.abc import Iterator, Sequence
from typing import Any

from workbench.data.dataset import Dataset
from workbench.data.schema import Kind
from workbench.display.references import References
from workbench.evaluation.outcome import Outcome
from workbench.evaluation.sentences import by_models
from workbench.evaluation.warm_up import with_parts
from workbench.notation.spec import value_text
from workbench.registry import Configured
from workbench.wording import count, listed


def learner_sentences(
    outcome: Outcome,
    models: Sequence[Configured],
    tables: Sequence[Dataset],
    references: References,
    tested: Sequence[Dataset] = (),
) -> Iterator[str]:
    """Yield all that is said of models that learned from `tables`. `tested` has further tables that they predicted."""
    noun = outcome.model_noun
    subject = f"The {noun}s were" if len(models) > 1 else f"The {noun} was"
    yield f"{subject} {listed([named(model, references) for model in models])}."
    yield from step_sentences(models, references, ", fitted on the training rows alone,")
    yield from encoding_sentences([*tables, *tested], models, " training")
    yield from dict.fromkeys(_tuning(outcome, part) for part in with_parts(models) if part.combinations)
    is_weighted = any(data.schema.weight for data in tables)
    if is_weighted:
        yield from by_models(models, [_weighting(model) for model in models])
    yield from outcome.model_sentences(models, is_weighted=is_weighted)


def failure_sentences(models: Sequence[Any]) -> Iterator[str]:
    """Yield which of a result's models failed, if any did."""
    if failed := [model.configured.title for model in models if model.error]:
        yield f"{listed(failed)} failed, and gave no results."


def named(model: Configured, references: References) -> str:
    """Return the model's title with the settings in force, defaults too, but not those that were tuned."""
    settings = []
    for parameter in model.plugin.parameters:
        value = model.settings[parameter.name]
        if parameter.name in model.grid or value in (None, (), "") or not parameter.applies(model.settings):
            continue
        members = value if isinstance(value, tuple) else (value,)
        if all(isinstance(member, Configured) for member in members):
            settings.append(
                f"{parameter.name}: {listed([_member(member, references) for member in members])}"
            )
        else:
            settings.append(f"{parameter.name}\xa0=\xa0{value_text(parameter.write(value))}")
    details = f" ({', '.join(settings)})" if settings else ""
    return f"{model.plugin.title}{references.cite(model.plugin.citation)}{details}"


def _member(model: Configured, references: References) -> str:
    cited = dict.fromkeys(references.cite(part.plugin.citation) for part in with_parts([model]))
    return model.title + "".join(cited)


def step_sentences(models: Sequence[Configured], references: References, how: str) -> Iterator[str]:
    chains = [", then ".join(named(step, references) for step in model.steps) for model in models]
    yield from by_models(models, [chain and f"the preprocessing{how} was {chain}" for chain in chains])


def encoding_sentences(tables: Sequence[Dataset], models: Sequence[Configured], rows: str) -> Iterator[str]:
    """Yield how inputs were encoded.

    `rows` is the word, after a space, for the rows that the encoding was learned from. It may be empty.
    """
    needs = [part.plugin.takes for part in with_parts(models)]
    has_steps = any(part.steps for part in with_parts(models))
    kinds = {column.kind for data in tables for column in data.schema.inputs}
    has_gaps = any(data.frame[column.name].hasnans for data in tables for column in data.schema.inputs)
    done = []
    if Kind.NOMINAL in kinds and not all(takes.nominal for takes in needs):
        done.append("nominal inputs became indicators")
    if has_gaps and not all(takes.missing for takes in needs):
        filling = f"missing values were filled with the{rows} mean"
        if Kind.NOMINAL in kinds:
            filling += " (for a nominal input, the labels' shares or the commonest label)"
        if has_steps:
            filling += " unless a step had filled them"
        done.append(filling)
    if kinds - {Kind.NOMINAL} and any(takes.scaling for takes in needs):
        done.append(f"numeric inputs were scaled on the{rows} rows" if rows else "numeric inputs were scaled")
    if done:
        yield f"Where {'a model or a step' if has_steps else 'a model'} required it, {listed(done)}."


def _tuning(outcome: Outcome, model: Configured) -> str:
    options = model.options
    search = options.search
    grid = "; ".join(f"{name}: {', '.join(map(value_text, values))}" for name, values in model.grid.items())
    tried = count(len(model.combinations), "combination")
    if search and search.id == "random":
        tried = f"{min(options.draws, len(model.combinations)):,} drawn at random from {tried}"
    return (
        f"{model.plugin.title} was tuned for {outcome.metrics[options.tune_by].in_sentence} over {tried} ({grid}), by "
        f"{options.inner_folds}-fold cross-validation nested inside each training part."
    )


def _weighting(model: Configured) -> str:
    if model.plugin.takes.weights:
        return "row weights steered the training"
    return "row weights could not be used in fitting"
