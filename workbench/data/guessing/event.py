"""Which class is the event, where its label does not settle that."""

from collections.abc import Mapping

import numpy as np

from workbench.data.guessing.association import lead_of_lower
from workbench.data.guessing.names import STATUS, said_in
from workbench.data.positive import EVENTS, guess_positive, is_an_answer, labels_tell_event


def event_is_plain(counts: Mapping[str, int], name: str) -> bool:
    """Return whether the two labels, under this name, leave no doubt which is the event."""
    said = said_in(name)
    # Under `survival` or `cens`, some files give 1 to those who died and others to those who lived.
    is_coded_either_way = said & {"survival", "surv", "os", "censor", "cens", "vital"} and not said & EVENTS
    return labels_tell_event(counts) and not (is_coded_either_way and any(map(is_an_answer, counts)))


def likeliest_event(classes: Mapping[str, np.ndarray], name: str, times: np.ndarray | None) -> str:
    """Return the label of the class whose follow-up is clearly the shorter, or else the one that the words suggest.

    `classes` holds, for each of the two labels, which rows have it.
    """
    for label, rows in classes.items():
        if times is not None and lead_of_lower(times, rows) > 2:
            return label
    said = said_in(name)
    counts = {label: int(rows.sum()) for label, rows in classes.items()}
    return guess_positive(counts, "survived" if "survival" in said and not said & STATUS else name)
