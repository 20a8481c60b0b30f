"""Forecasts that draw on what the user added, without letting it distort the others.

The shipped classifiers were all tried on over a hundred tables. A model of the user's has a few, so it is only
placed beside them: by how it did on its tables against what the shipped ones were expected to reach there.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.stats import t as student

from workbench.analyses.recommend.forecast import chance, forecast, uncertainty
from workbench.analyses.recommend.knowledge import Knowledge
from workbench.data.notices import Notice, note
from workbench.errors import Refusal
from workbench.registry import Classifier, Configured
from workbench.wording import count

FEWEST_TABLES = 3
"""A model of the user's is ranked only with scores on so many tables. Editions of one table count once."""
LEAST_SKILL = 0.05
"""A table on which the shipped classifiers are no further above chance cannot tell a good model from a bad one."""
FARTHEST_IMBALANCE = 2
"""How many times more or less uneven than a model's tables another may be, if the model does not balance."""


def is_baseline(model: Configured) -> bool:
    """Return whether the model ignores the inputs, so that its balanced accuracy is chance on any table."""
    return isinstance(model.plugin, Classifier) and model.plugin.baseline


def forecasts_for(
    knowledge: Knowledge, models: Mapping[str, Configured], described: pd.DataFrame
) -> tuple[pd.DataFrame, list[Notice]]:
    """Return the forecasts for the one `described` table, and notices about the user's models.

    There is a row for each of the `models` that can be forecast, with its `expected` score and the `reach` of
    its interval to either side.
    """
    descriptions = knowledge.descriptions
    is_added = knowledge.is_added
    shipped = [spec for spec in models if spec in knowledge.recipe["classifiers"]]
    scores = knowledge.scores[shipped]
    added_then_new = pd.concat([descriptions[is_added], described])
    from_shipped = forecast(descriptions[~is_added], scores[~is_added], added_then_new)
    on_added_tables = from_shipped.iloc[:-1]
    expected = from_shipped.iloc[-1].copy()
    mean_score = expected.mean()

    # The user's tables inform the forecasts of just those shipped classifiers that were tried on them.
    tried = scores.columns[scores[is_added].notna().any()]
    if len(tried):
        informative = ~is_added | scores.notna().any(axis=1)
        completed = scores.fillna(on_added_tables)
        expected[tried] = forecast(descriptions[informative], completed[informative], described).iloc[0][
            tried
        ]

    reach = knowledge.record["interval factor"] * uncertainty(described).item()
    forecasts = pd.DataFrame({"expected": expected, "reach": reach})
    notices = []
    for spec, model in models.items():
        if spec in shipped:
            continue
        evidence = _evidence(knowledge, spec, on_added_tables.mean(axis=1))
        try:
            _check_evidence(evidence, model, described["imbalance"].item())
        except Refusal as refusal:
            notices.append(note(f"Your {model.title} is not ranked: {refusal}"))
            continue
        score, further_reach = _placed(evidence, mean_score, chance(described).item(), knowledge)
        forecasts.loc[spec] = [score, np.hypot(reach, further_reach)]
        notices.append(
            note(
                f"Your {model.title} is known from {count(len(evidence), 'table')}, so its interval is wider."
            )
        )
    return forecasts, notices


def _evidence(knowledge: Knowledge, spec: str, mean_scores: pd.Series) -> pd.DataFrame:
    """Return a row for each family of tables that tells something of the model.

    `skill` is its score above chance, and `usual` is the same for the shipped classifiers' mean forecast.
    """
    tables = knowledge.tables.loc[mean_scores.index]
    columns = {
        "skill": knowledge.scores.loc[mean_scores.index, spec] - chance(tables),
        "usual": mean_scores - chance(tables),
        "imbalance": tables["imbalance"],
    }
    evidence = pd.DataFrame(columns).dropna()
    return evidence[evidence["usual"] > LEAST_SKILL].groupby(tables["family"]).mean()


def _check_evidence(evidence: pd.DataFrame, model: Configured, imbalance: float) -> None:
    """Refuse a model whose tables tell too little of how it would do on a table with this imbalance."""
    if len(evidence) < FEWEST_TABLES:
        raise Refusal(
            f"that takes scores on {FEWEST_TABLES} other, unrelated tables with something to learn, "
            f"and it has {len(evidence)}."
        )
    assert isinstance(model.plugin, Classifier)
    if model.options.rule == "balanced" or model.plugin.evens_classes(model.settings):
        return
    lowest = evidence["imbalance"].min() / FARTHEST_IMBALANCE
    highest = evidence["imbalance"].max() * FARTHEST_IMBALANCE
    if not lowest <= imbalance <= highest:
        raise Refusal(
            "without a balanced cut-off its score depends on how uneven the classes are, and it was not tried "
            "on a table like this one in that."
        )


def _placed(
    evidence: pd.DataFrame, mean_score: float, guessing: float, knowledge: Knowledge
) -> tuple[float, float]:
    """Return a model's expected score where the shipped ones expect `mean_score`, and how far off that may be.

    It is expected to keep the share of their skill that it had on its own tables. So a model that learns nothing
    stays at chance, however easy the table. It goes ahead of them only by the lead that its tables prove: the
    lower end of the t interval of its mean lead.
    """
    tables = len(evidence)
    quantile = student.ppf((1 + knowledge.record["claimed coverage"]) / 2, tables - 1)
    least_spread = knowledge.record["recommender"]["mean absolute error"]  # a few tables may agree by luck

    share = max(evidence["skill"].mean() / evidence["usual"].mean(), 0)
    in_proportion = guessing + share * (mean_score - guessing)
    leads = evidence["skill"] - evidence["usual"]
    proven_lead = leads.mean() - quantile * max(leads.std(), least_spread) / np.sqrt(tables)
    expected = min(in_proportion, mean_score + max(proven_lead, 0), 1)

    errors = evidence["skill"] - share * evidence["usual"]
    return expected, quantile * max(errors.std(), least_spread) * np.sqrt(1 + 1 / tables)
