"""The tests between a run's models, with their verdict."""

from dataclasses import astuple

import pandas as pd

from workbench.analyses.classify.result import ClassifyResult
from workbench.display.table import Table
from workbench.evaluation.paired import Pair, PairedTests, paired_tests
from workbench.evaluation.patient_test import USUAL_FOLDS, folds_in_repeat
from workbench.evaluation.validation import Method
from workbench.wording import distinct_names

LEVEL = 0.05
MOST_VERDICTS = 3


def tests_between_models(result: ClassifyResult, metric: str, titles: bool = False) -> PairedTests:
    """Return the tests of all pairs of the models that ran, or of a single one against the baseline."""
    compared = [model for model in result.named_models(titles) if model.scores]
    if len(compared) > 2 and result.baseline.scores:
        compared.pop()
    names = distinct_names([model.name for model in compared])
    scores = {name: model.scores for name, model in zip(names, compared, strict=True)}
    return paired_tests(scores, result.validation, metric, result.outcome)


def paired_table(result: ClassifyResult, metric: str, titles: bool = False) -> Table:
    tests = tests_between_models(result, metric, titles)
    asked = result.outcome.metrics[metric]
    tested = result.outcome.metrics[tests.metric]
    help = {
        "First": "One model of the pair.",
        "Second": "The other, tested on the same rows.",
        "Difference": f"{tested.title} of the first less that of the second.",
        "Statistic": f"{tests.test}: the further from 0, the stronger the evidence.",
        "p": "How often two equally good models would differ this much by chance.",
        "Adjusted p": "p after Holm's correction for the number of pairs. Judge by this one.",
    }
    if tested is asked:
        sentences = [f"{tests.test} on {tested.in_sentence}."]
    else:
        sentences = [f"{tests.test}, which compares {tested.in_sentence} and not {asked.in_sentence}."]
    sentences.append(_verdict(tests, tested.higher_is_better))
    if result.validation.method is not Method.SPLIT and folds_in_repeat(result.tested) > 2 * USUAL_FOLDS:
        sentences.append(
            f"With so many folds only a very large difference shows: {USUAL_FOLDS} folds would tell more."
        )
    frame = pd.DataFrame(map(astuple, tests.pairs), columns=list(help))
    formats = {2: tested.format_for(frame["Difference"]), 3: ".2f", 4: ".3g", 5: ".3g"}
    return Table("Differences between models", frame, " ".join(sentences), help, formats=formats)


def _verdict(tests: PairedTests, higher_is_better: bool) -> str:
    clear = [pair for pair in tests.pairs if pair.adjusted_p < LEVEL and pair.difference]
    if not clear:
        return "No difference is clear at the 5% level. That does not show that the models are equally good."
    if len(clear) > MOST_VERDICTS:
        return (
            f"On these data, {len(clear)} of {len(tests.pairs)} pairs differ at the 5% level: see Adjusted p."
        )
    leads = "; ".join(_lead(pair, higher_is_better) for pair in clear)
    rest = " No other difference is clear." if len(clear) < len(tests.pairs) else ""
    return f"On these data, and beyond chance at the 5% level: {leads}.{rest}"


def _lead(pair: Pair, higher_is_better: bool) -> str:
    """Return words that name the better model of the pair first."""
    first_leads = (pair.difference > 0) == higher_is_better
    better, worse = (pair.first, pair.second) if first_leads else (pair.second, pair.first)
    return f"{better} scored {'higher' if higher_is_better else 'better (lower)'} than {worse}"
