"""The methods of a run in words, from what it really did."""

import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from workbench import __version__
from workbench.analyses.classify_result import ClassifyResult
from workbench.analyses.cluster import ClusterResult
from workbench.analyses.compare_result import CompareResult, ImportedScores
from workbench.analyses.meta.recommend import Recommendation
from workbench.analyses.results import Result
from workbench.data.schema import Kind
from workbench.evaluation.scores import Tested
from workbench.evaluation.validation import Method, Validation
from workbench.evaluation.warm_up import with_parts
from workbench.glossary import METRICS
from workbench.registry import Configured
from workbench.report.document.privacy import file_name
from workbench.report.document.request import Request, tables_of
from workbench.spec import value_text
from workbench.stats.bootstrap import DRAWS
from workbench.wording import count, quoted

LIBRARIES = ("scikit-learn", "imbalanced-learn", "numpy", "scipy", "pandas", "numba")


class References:
    """Numbers citations in the order that they are first made."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def cite(self, citation: str) -> str:
        return f" [{self.numbers.setdefault(citation, len(self.numbers) + 1)}]" if citation else ""


def methods(result: Result, request: Request, references: References) -> str:
    match result:
        case ClassifyResult():
            sentences = _classified(result, request, references)
        case ClusterResult():
            sentences = _clustered(result, references)
        case Recommendation():
            sentences = _recommended(result)
        case _:
            sentences = _compared(result, request, references)
    seed = [] if isinstance(result, ImportedScores) else [f"The random seed was {result.analysis.seed}."]
    return " ".join([*sentences, *seed])


def software() -> str:
    libraries = listed([f"{name} {version(name)}" for name in LIBRARIES])
    return (
        f"This report was made by Clinical ML Workbench {__version__} on Python {platform.python_version()}, "
        f"with {libraries}."
    )


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def score_name(metric: str) -> str:
    title = METRICS[metric].title
    return title if title.isupper() else title.lower()


def _classified(result: ClassifyResult, request: Request, references: References) -> Iterator[str]:
    data, target = result.data, result.data.schema.target
    positive = f", with '{data.positive}' as the positive class" if data.positive else ""
    if not request.brief:  # many runs then share one paragraph, and each one's table names its outcome
        yield f"The outcome was '{target.name if target else ''}'{positive}."
    yield from _classifiers(result, [model.configured for model in result.models], references)
    yield from _validation(result, result.analysis.validation, [result.tested])
    if len(result.tested.scored):
        yield (
            "The 95% intervals are Wilson's for proportions in which each patient counts once, and otherwise "
            f"come from up to {DRAWS:,} bootstrap samples of the patients."
        )
    if result.analysis.importance:
        yield "An input's importance is the drop in AUC when it is shuffled among the tested rows."


def _clustered(result: ClusterResult, references: References) -> Iterator[str]:
    models = [model.configured for model in result.models]
    yield f"Rows were clustered on their inputs by {listed([_named(own, references) for own in models])}."
    yield from _steps(models, references, "")
    yield from _encoding(result, models, "")
    if result.data.schema.target:
        yield "The outcome took no part in the clustering, and was only compared with the clusters."


def _compared(
    result: CompareResult | ImportedScores, request: Request, references: References
) -> Iterator[str]:
    if isinstance(result, ImportedScores):
        best = "higher" if request.higher_is_better else "lower"
        yield f"Scores made elsewhere were read from {file_name(result.path)}; {best} is better."
    else:
        yield from _classifiers(result, result.models, references)
        tested = [table.tested for table in result.tables if table.tested]
        yield from _validation(result, result.analysis.validation, tested)
        yield f"The models were compared on {score_name(request.metric)}."
    finished = isinstance(result, ImportedScores) or not result.waiting
    if finished and (result.scores(request.metric).count(axis=1) > 1).sum() > 1:
        yield "Their ranks over the tables were tested by Friedman's test, and pairs with Holm's correction."


def _recommended(result: Recommendation) -> Iterator[str]:
    yield (
        f"The balanced accuracy of {count(len(result.ranking), 'classifier')} was forecast from the table's "
        "complexity measures, its shape and the scores of a few quick models, set against those of "
        f"{count(len(result.knowledge.scores), 'known table')}. The forecast is no validation on these patients."
    )


def _classifiers(result: Result, models: Sequence[Configured], references: References) -> Iterator[str]:
    subject = "The classifiers were" if len(models) > 1 else "The classifier was"
    yield f"{subject} {listed([_named(model, references) for model in models])}."
    yield from _steps(models, references, ", fitted on each training part alone,")
    yield from _encoding(result, models, " training")
    for model in models:
        if model.cells:
            yield _tuning(model)
    yield from _by_models(models, [_decisions(model) for model in models])


def _named(model: Configured, references: References) -> str:
    """With the settings in force, defaults too, but not those that were tuned."""
    settings = []
    for parameter in model.plugin.parameters:
        value = model.settings[parameter.name]
        if parameter.name in model.grid or value in (None, (), "") or not parameter.applies(model.settings):
            continue
        members = value if isinstance(value, tuple) else (value,)
        if all(isinstance(member, Configured) for member in members):
            settings.append(f"{parameter.name}: {listed([_member(own, references) for own in members])}")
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
        own = [model.title for model, its in zip(models, clauses, strict=True) if its == clause]
        yield (
            f"{clause[0].upper()}{clause[1:]}."
            if len(own) == len(models)
            else f"For {listed(own)}, {clause}."
        )


def _steps(models: Sequence[Configured], references: References, how: str) -> Iterator[str]:
    chains = [", then ".join(_named(step, references) for step in model.steps) for model in models]
    yield from _by_models(models, [chain and f"the preprocessing{how} was {chain}" for chain in chains])


def _encoding(result: Result, models: Sequence[Configured], part: str) -> Iterator[str]:
    takes, tables = [model.plugin.takes for model in models], tables_of(result)
    kinds = {column.kind for data in tables for column in data.schema.inputs}
    tables += [result.tested_data] if isinstance(result, ClassifyResult) else []
    has_gaps = any(data.frame[column.name].hasnans for data in tables for column in data.schema.inputs)
    done = []
    if Kind.NOMINAL in kinds and not all(own.nominal for own in takes):
        done.append("nominal inputs became indicators")
    if has_gaps and not all(own.missing for own in takes):
        done.append(f"missing values were filled with the{part} mean or label shares")
    if kinds - {Kind.NOMINAL} and any(own.scaling for own in takes):
        done.append("numeric inputs were scaled" + (part and f" on the{part} rows"))
    if done:
        yield f"Where a model required it, {listed(done)}."


def _tuning(model: Configured) -> str:
    options, search = model.options, model.options.search
    grid = "; ".join(f"{name}: {', '.join(map(value_text, values))}" for name, values in model.grid.items())
    cells = count(len(model.cells), "combination")
    if search and search.id == "random":
        cells = f"{min(options.draws, len(model.cells)):,} drawn at random from {cells}"
    return (
        f"{model.plugin.title} was tuned for {score_name(options.tune_by)} over {cells} ({grid}), by "
        f"{options.inner_folds}-fold cross-validation nested inside each training part."
    )


def _decisions(model: Configured) -> str:
    options = model.options
    rule = {
        "probable": "the most probable class was predicted",
        "balanced": "the class with the highest risk relative to its training share was predicted",
        "sensitivity": f"the threshold aimed at a sensitivity of {options.sensitivity:g} "
        f"on {options.inner_folds} inner folds",
    }[options.rule]
    recalibrated = f"risks were recalibrated by Platt's scaling on {options.inner_folds} inner folds, and "
    return recalibrated * model.recalibrates + rule


def _validation(result: Result, validation: Validation, tested: Sequence[Tested]) -> Iterator[str]:
    if validation.method is Method.TRAINING:
        yield "The models were tested on the rows that they learned from, so the scores are optimistic."
        return
    if validation.method is Method.TEST_FILE:
        rows = count(len(tested[0].rows), "row")
        yield f"The models learned from all rows, and were tested on the {rows} of {file_name(validation.test or '')}."
        return
    design = {
        Method.LEAVE_ONE_OUT: "leave-one-out cross-validation",
        Method.SPLIT: f"a stratified training:test {validation}",
    }.get(validation.method, f"stratified {validation}")
    yield f"Performance was estimated by {design}, with the same parts for every model."
    fewest = min((len(own.folds) // validation.repeats for own in tested), default=validation.folds)
    if validation.method is Method.K_FOLD and fewest < validation.folds:
        yield f"For want of rows, as few as {fewest} folds were used."
    if groups := dict.fromkeys(group.name for data in tables_of(result) for group in data.schema.groups):
        yield f"Rows that share a value of {quoted(groups)} were kept in one part."
    if any(data.schema.weight for data in tables_of(result)):
        yield "Row weights steered the training, but not the scores."
    if any(len(own.folds) > 1 and own.ranked for own in tested):
        yield "AUC is the mean over the parts; other scores come from their pooled predictions."
