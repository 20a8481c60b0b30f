"""Whether any of several cross-validated classifiers does better than chance."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from workbench.outcomes.classes.scores import ClassScores

LEVEL = 0.05
SHUFFLES = 999
INFLATION = np.sqrt(2)
"""In cross-validation two rows each help to predict the other. On noise that up to doubles a score's variance."""


def chance_p_value(classifiers: Sequence[ClassScores]) -> float:
    """Return how often shuffled predictions let any of the classifiers rank the rows as clearly as the best does.

    A classifier's score is the mean rank of a row by the probability of its true class, with equal weight for
    each class. For two classes that orders like the AUC. This is a permutation test of the largest standardised
    score, which allows for having tried several classifiers. Rows of one group are not independent, so the
    groups' mean ranks are shuffled between the groups, and what is left of the ranks within each group.
    """
    tested = classifiers[0].tested
    _, first_entries, row_of_entry = np.unique(tested.rows, return_index=True, return_inverse=True)
    classes, truth, sizes = np.unique(tested.truth[first_entries], return_inverse=True, return_counts=True)
    rows = np.arange(len(truth))
    groups = rows
    if tested.units is not None:
        _, groups = np.unique(tested.units[first_entries], return_inverse=True)
    weights = 1 / (sizes[truth] * len(classes))

    entry_ranks = np.stack([_ranks_in_folds(scores)[:, classes] for scores in classifiers], axis=2)
    ranks = _means(entry_ranks, row_of_entry)  # rows × classes × classifiers, over the repeats
    observed = weights @ ranks[rows, truth]
    shuffled = _shuffled_scores(ranks, truth, groups, weights)

    centre = shuffled.mean(axis=0)
    spread = shuffled.std(axis=0) + 1e-9  # a classifier may give all rows the same probabilities
    lead = ((observed - centre) / spread).max()
    shuffled_leads = ((shuffled - centre) / spread).max(axis=1)
    reached = np.count_nonzero(INFLATION * shuffled_leads >= lead)
    return (1 + int(reached)) / (1 + SHUFFLES)


def _shuffled_scores(
    ranks: np.ndarray, truth: np.ndarray, groups: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return a row of the classifiers' scores for each shuffle of the ranks, between groups and within them."""
    group_means = _means(ranks, groups)
    within_groups = ranks - group_means[groups]
    has_larger_groups = len(group_means) < len(truth)
    by_group = np.argsort(groups, kind="stable")
    partners = np.arange(len(truth))

    rng = np.random.default_rng(0)
    scores = np.empty((SHUFFLES, ranks.shape[2]))
    for shuffle in range(SHUFFLES):
        other_groups = rng.permutation(len(group_means))[groups]
        scores[shuffle] = weights @ group_means[other_groups, truth]
        if has_larger_groups:
            # A random fraction added to each row's group sorts the rows by group, and at random within it.
            partners[by_group] = np.argsort(groups + rng.random(len(truth)))
            scores[shuffle] += weights @ within_groups[partners, truth]
    return scores


def _ranks_in_folds(scores: ClassScores) -> np.ndarray:
    """Return each entry's rank in its fold by each class's probability, scaled to lie between -0.5 and 0.5."""
    probabilities = scores.prediction.probabilities
    ranks = np.zeros(probabilities.shape)
    for entries in scores.tested.folds:
        ranks[entries] = (rankdata(probabilities[entries], axis=0) - 0.5) / len(entries) - 0.5
    return ranks


def _means(values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Return the mean of the values of each owner. The owners are numbered from 0."""
    sums = np.zeros((owners.max() + 1, *values.shape[1:]))
    np.add.at(sums, owners, values)
    return sums / np.bincount(owners)[:, None, None]
