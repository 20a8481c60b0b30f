"""The sentences on a run's models: their settings, steps, tuning, risks and decisions."""

from collections.abc import Iterator, Sequence

from workbench.analyses.classify.result import ClassifyResult
from workbench.analyses.results import Result
from workbench.data.schema import Kind
from workbench.document.phrases import References, listed, score_name
from workbench.document.request import tables_of
from workbench.evaluation.warm_up import with_parts
from workbench.notation.spec import value_text
from workbench.outcomes.classes.correction import SLIGHT_CHANGE, follows_weights
from workbench.registry import Classifier, Configured
from workbench.wording import count


def classifier_sentences(
    result: Result, models: Sequence[Configured], references: References
) -> Iterator[str]:
    subject = "The classifiers were" if len(models) > 1 else "The classifier was"
    yield f"{subject} {listed([named(model, references) for model in models])}."
    yield from step_sentences(models, references, ", fitted on the training rows alone,")
    yield from encoding_sentences(result, models, " training")
    yield from dict.fromkeys(_tuning(part) for part in with_parts(models) if part.cells)
    is_weighted = any(data.schema.weight for data in tables_of(result))
    if is_weighted:
        yield from _by_models(models, [_weighting(model) for model in models])
    yield from _by_models(models, [_correction(model, is_weighted) for model in models])
    yield from _by_models(models, [_decision(model) for model in models])


def named(model: Configured, references: References) -> str:
    """With the settings in force, defaults too, but not those that were tuned."""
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


def _by_models(models: Sequence[Configured], clauses: Sequence[str]) -> Iterator[str]:
    """Each distinct clause as a sentence, which names its models unless it holds for all."""
    for clause in filter(None, dict.fromkeys(clauses)):
        titles = [model.title for model, said in zip(models, clauses, strict=True) if said == clause]
        if len(titles) == len(models):
            yield f"{clause[0].upper()}{clause[1:]}."
        else:
            yield f"For {listed(titles)}, {clause}."


def step_sentences(models: Sequence[Configured], references: References, how: str) -> Iterator[str]:
    chains = [", then ".join(named(step, references) for step in model.steps) for model in models]
    yield from _by_models(models, [chain and f"the preprocessing{how} was {chain}" for chain in chains])


def encoding_sentences(result: Result, models: Sequence[Configured], rows: str) -> Iterator[str]:
    """`rows` is the word, after a space, for the rows that the encoding was learned from; or nothing."""
    needs = [part.plugin.takes for part in with_parts(models)]
    has_steps = any(part.steps for part in with_parts(models))
    tables = tables_of(result)
    kinds = {column.kind for data in tables for column in data.schema.inputs}
    if isinstance(result, ClassifyResult):
        tables.append(result.tested_data)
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


def _tuning(model: Configured) -> str:
    options = model.options
    search = options.search
    grid = "; ".join(f"{name}: {', '.join(map(value_text, values))}" for name, values in model.grid.items())
    cells = count(len(model.cells), "combination")
    if search and search.id == "random":
        cells = f"{min(options.draws, len(model.cells)):,} drawn at random from {cells}"
    return (
        f"{model.plugin.title} was tuned for {score_name(options.tune_by)} over {cells} ({grid}), by "
        f"{options.inner_folds}-fold cross-validation nested inside each training part."
    )


def _weighting(model: Configured) -> str:
    if model.plugin.takes.weights:
        return "row weights steered the training"
    return "row weights could not be used in fitting"


def _correction(model: Configured, is_weighted: bool) -> str:
    """What was done to the model's probabilities to make them risks, if anything."""
    platt = f"by Platt's scaling on {model.options.inner_folds} inner folds"
    if not model.gives_risks:
        return ""
    if model.balances and (model.learns_correction or model.recalibrates):
        return f"after balancing, risks were corrected to the real class shares {platt}"
    if model.recalibrates:
        return f"risks were recalibrated {platt}"
    if model.undoes_balancing_by_bayes:
        return "after balancing, risks were corrected to the real class shares by Bayes' rule"
    if any(part.undoes_balancing_by_bayes for part in with_parts(model.members)):
        return "the risks of balanced members were corrected to the real class shares by Bayes' rule"
    if is_weighted and model.learns_correction and not follows_weights(model.plugin):
        return (
            f"risks were recalibrated with the weights {platt} wherever the weights changed a class's share "
            f"of the training rows by more than {SLIGHT_CHANGE:.0%} of itself"
        )
    return ""


def _decision(model: Configured) -> str:
    options = model.options
    if isinstance(model.plugin, Classifier) and model.plugin.baseline:
        return "the commonest class of the whole training table was predicted"
    if not model.ranks:
        return "only classes were predicted, with no risks or scores"
    if options.rule == "sensitivity":
        return f"the threshold aimed at a sensitivity of {options.sensitivity:g} on {options.inner_folds} inner folds"
    if options.rule == "balanced":
        return "the class with the highest risk relative to its training share was predicted"
    if not model.gives_risks:
        return "the class with the highest score was predicted, and the scores are not risks"
    if model.undoes_balancing_by_bayes:
        return "the class with the highest probability before that correction was predicted"
    if model.balances and model.learns_correction:
        return (
            "the predicted class was the one with the highest risk after reweighting to the balanced class "
            "shares, so its own risk may be under one half"
        )
    return "the most probable class was predicted"
