"""What a forest's split rules share: the ways to cut a node's rows on a binned column."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from workbench.engine.kernels import compiled, inlined
from workbench_plugins.estimators.trees.bins import GAP

FIRST, SECOND = range(2)
NO_GAPS = -1
"""The branch that gaps take, or that the node has none."""

WORD_BITS = 64
WORDS = (GAP + 1) // WORD_BITS
ONE = np.uint64(1)


class Columns(NamedTuple):
    """The training rows as `Binned` has them, and whether each column is nominal."""

    bins: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    is_nominal: np.ndarray


class Sample(NamedTuple):
    """The rows of a tree or of a node."""

    rows: np.ndarray
    weights: np.ndarray


class Cut(NamedTuple):
    purity: float
    """Higher is better. It is -inf if no cut is allowed, and NaN if the column is constant in the node."""
    bin: int
    """The last bin of the first branch; for a nominal column, its only one."""
    value: float
    """The threshold, or the label's position."""
    gaps: int
    """The branch that gaps take."""


class Marks(NamedTuple):
    """Which bins a node's rows fill, so that a small node never looks at all 256."""

    words: np.ndarray
    """A bit for each bin."""
    filled: np.ndarray
    """Where `list_marked` puts the bins."""


@compiled
def new_marks() -> Marks:
    return Marks(np.zeros(WORDS, np.uint64), np.zeros(GAP + 2, np.uint8))


@inlined
def is_small(sample: Sample) -> bool:
    """Return whether marking each row's bin is quicker than looking through the bins afterwards."""
    return len(sample.rows) < 2 * GAP


@inlined
def mark(marks: Marks, bin: int, is_filled: bool) -> None:
    marks.words[bin // WORD_BITS] |= np.uint64(is_filled) << np.uint64(bin % WORD_BITS)


@inlined
def list_marked(marks: Marks) -> tuple[int, bool]:
    """Clear the marks, and list their bins in order, followed by `GAP`.

    Return the number of bins of known values, and whether there are gaps.
    """
    count = 0
    for word in range(WORDS):
        remaining = marks.words[word]
        marks.words[word] = 0
        while remaining:
            marks.filled[count] = WORD_BITS * word + np.int64(trailing_zeros(remaining))
            remaining &= remaining - ONE
            count += 1
    if marks.filled[count - 1] == GAP:
        return count - 1, True
    marks.filled[count] = GAP
    return count, False


@inlined
def no_cut(is_constant: bool) -> Cut:
    return Cut(np.nan if is_constant else -np.inf, -1, 0.0, NO_GAPS)


@inlined
def can_be_tested(columns: Columns, column: int, bin: int) -> bool:
    """Return whether a node can name this bin. It cannot name the one that pools a column's rare labels."""
    return not np.isnan(columns.lowest[column, bin])


@inlined
def cut_after(columns: Columns, column: int, marks: Marks, place: int, purity: float, gaps: int) -> Cut:
    """Return the cut whose first branch ends with the bin at this place among the filled ones."""
    bin = np.int64(marks.filled[place]).item()
    next_bin = np.int64(marks.filled[place + 1]).item()
    if columns.is_nominal[column]:
        value = columns.lowest[column, bin]
    elif next_bin == GAP:  # the cut parts the known values from the gaps
        value = np.inf
    else:
        value = _between(columns.highest[column, bin], columns.lowest[column, next_bin])
    return Cut(purity, bin, value, gaps)


@inlined
def _between(low: float, high: float) -> float:
    middle = low / 2 + high / 2
    return middle if middle < high else low


@inlined
def random_cut(columns: Columns, column: int, sample: Sample, random_state: np.ndarray) -> Cut:
    """Return a cut drawn at random, whose purity and gaps are still to be judged.

    A threshold is uniform over the node's range, and a label is that of a random row.
    """
    first_bin = GAP
    last_bin = -1
    has_gaps = False
    for row in sample.rows:
        bin = np.int64(columns.bins[column, row]).item()
        first_bin = min(first_bin, bin)
        last_bin = max(last_bin, -1 if bin == GAP else bin)
        has_gaps |= bin == GAP
    if last_bin < 0 or (first_bin == last_bin and not has_gaps):
        return no_cut(True)

    if columns.is_nominal[column]:
        bin = GAP
        while bin == GAP:
            bin = np.int64(
                columns.bins[column, sample.rows[random_below(random_state, len(sample.rows))]]
            ).item()
        if not can_be_tested(columns, column, bin):
            return no_cut(False)
        return Cut(0.0, bin, columns.lowest[column, bin], NO_GAPS)
    if first_bin == last_bin:  # the cut parts the known values from the gaps
        return Cut(0.0, first_bin, np.inf, NO_GAPS)
    return _random_threshold(columns, column, first_bin, last_bin, random_state)


@inlined
def _random_threshold(
    columns: Columns, column: int, first_bin: int, last_bin: int, random_state: np.ndarray
) -> Cut:
    share = random_below(random_state, 2**32) / 2**32
    value = (1 - share) * columns.highest[column, first_bin] + share * columns.lowest[column, last_bin]
    below = first_bin
    above = last_bin
    while above - below > 1:
        middle = (below + above) // 2
        if columns.highest[column, middle] <= value:
            below = middle
        else:
            above = middle
    low = columns.highest[column, below]
    high = columns.lowest[column, above]
    if not low <= value < high:  # it fell inside a bin, whose rows cannot be parted
        value = _between(low, high)
    return Cut(0.0, below, value, NO_GAPS)


@inlined
def goes_first(bin: int, cut: Cut, is_nominal: bool) -> bool:
    """Return whether a row in this bin takes the first branch."""
    lowest_bin = cut.bin if is_nominal else 0
    # `&` and `|` make no jumps, which the processor could not predict here.
    return ((lowest_bin <= bin) & (bin <= cut.bin)) | ((bin == GAP) & (cut.gaps == FIRST))


@inlined
def random_below(state: np.ndarray, limit: int) -> int:
    """Return a whole number below `limit`, from SplitMix64. The state is the caller's, and not the thread's."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ state[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)).item()
