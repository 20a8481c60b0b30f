"""Which of two classes is the event."""

from collections.abc import Iterable, Mapping

from workbench.data.values.words import vocabulary, words

DEATH = vocabulary("""
    dead death deaths deceased die died dies expired fatal mortality deces decede mort tot verstorben
    gestorben muerte muerto fallecido obito exitus decesso deceduto overleden""")
EVENTS = DEATH | vocabulary("""
    abnormal admitted affected anomaly attack bad cancer carcinoma carrier case complication complications
    critical default diabetes diabetic disease diseased disorder event events failed failure fraud ill
    illness impaired infected infection injury malign malignant metastasis pathologic pathological patient
    poor progressed progression readmission readmitted recurred recurrence recurrent relapse relapsed sepsis
    severe sick stroke tumor tumour altered demented
    anormal malade maligne malin rechute recidive auffallig bosartig erhoht erkrankt krank rezidiv
    enfermo maligno recaida""")
_NON_EVENTS = vocabulary("""
    alive benign censored control controls cured good hc health healthy live lived lives living norm normal
    ok recovered remission stable survival survive survived survivor well
    benin benigne sain temoin vivant gesund gutartig kontrolle lebend uberlebt benigno sano vivo""")
_YES = vocabulary("""
    yes true positive pos present detected reactive high oui vrai positif ja wahr positiv si sim verdadero
    positivo presente""")
_NO = vocabulary("""
    no not non none never without free false negative neg absent absence low pas sans faux negatif nein nicht
    kein keine ohne falsch negativ sin nao falso negativo ausente""")
_PAIRS = (("y", "n"), ("t", "f"), ("m", "b"), ("p", "n"), ("j", "n"), ("o", "n"), ("s", "n"), ("+", "-"))
_KNOWN = {**dict.fromkeys(EVENTS | _YES | {"presence"}, 1), **dict.fromkeys(_NON_EVENTS, -1)}


def guess_positive(counts: Mapping[str, int], name: str = "") -> str:
    """The label that means the event, else the rarer class. Under a `name` such as survived, no is the event."""
    chosen = _affirmative(counts)
    means_no_event = _NON_EVENTS.intersection(words(name)) - {"survival", "control"} and _sense(name, {}) < 0
    if is_an_answer(chosen) and means_no_event:
        return next(label for label in counts if label != chosen)
    return chosen


def is_an_answer(label: str) -> bool:
    """Return whether the label only says yes to whatever its column's name asks."""
    return label.strip().casefold() in _YES | {"1", "y", "t"}


def labels_tell_event(labels: Iterable[str]) -> bool:
    """Return whether the labels themselves say which of two classes is the event, whichever is the rarer."""
    first, second = labels
    return _affirmative({first: 1, second: 2}) == _affirmative({first: 2, second: 1})


def _affirmative(counts: Mapping[str, int]) -> str:
    folded = {label.strip().casefold(): label for label in counts}
    for event, other in _PAIRS:
        if folded.keys() == {event, other}:
            return folded[event]
    numbers = {_number(label): label for label in counts}
    if numbers.keys() in ({1, 0}, {1, -1}):
        return numbers[1]
    return min(counts, key=lambda label: (-_sense(label, counts), counts[label], label.casefold(), label))


def _number(label: str) -> float | None:
    try:
        return float(label)
    except ValueError:
        return None


def _sense(label: str, labels: Mapping[str, int]) -> int:
    """1 for an event, -1 for its absence, 0 if the words do not tell."""
    others = {"".join(words(other)) for other in labels if other != label}
    negated, senses = False, []
    for word in words(label):
        stem = _without_negation(word, others)
        negated ^= word in _NO or stem != word
        senses.append(_KNOWN.get(stem, 0))
    # "healthy patient" is no event, and "not <anything unknown>" is taken for none either
    sense = -1 if -1 in senses else 1 if negated or 1 in senses else 0
    return -sense if negated else sense


def _without_negation(word: str, other_labels: set[str]) -> str:
    for prefix in ("non", "not", "no", "un"):
        stem = word.removeprefix(prefix)
        if stem in _KNOWN or stem in other_labels:
            return stem
    return word
