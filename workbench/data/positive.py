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
_SENSES = {**dict.fromkeys(EVENTS | _YES | {"presence"}, 1), **dict.fromkeys(_NON_EVENTS, -1)}


def guess_positive(counts: Mapping[str, int], name: str = "") -> str:
    """Return the label that means the event, else the rarer class. Under a `name` such as survived, it is the no."""
    affirmative = _affirmative(counts)
    if is_an_answer(affirmative) and _asks_about_no_event(name):
        return next(label for label in counts if label != affirmative)
    return affirmative


def _asks_about_no_event(name: str) -> bool:
    # `survival` and `control` head columns that are coded either way.
    good_news = _NON_EVENTS.intersection(words(name)) - {"survival", "control"}
    return bool(good_news) and _sense(name, {}) < 0


def is_an_answer(label: str) -> bool:
    """Return whether the label only says yes to whatever its column's name asks."""
    return label.strip().casefold() in _YES | {"1", "y", "t"}


def labels_tell_event(labels: Iterable[str]) -> bool:
    """Return whether the labels themselves say which of two classes is the event, whichever is the rarer."""
    first, second = labels
    return _affirmative({first: 1, second: 2}) == _affirmative({first: 2, second: 1})


def _affirmative(counts: Mapping[str, int]) -> str:
    """Return the label that says yes or names an event, or else the rarer one."""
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
    """Return 1 if the label's words mean an event, -1 if they mean its absence, and 0 if they do not tell."""
    other_labels = {"".join(words(other)) for other in labels if other != label}
    is_negated = False
    senses = set()
    for word in words(label):
        stem = _without_negation(word, other_labels)
        if word in _NO or stem != word:
            is_negated = not is_negated
        senses.add(_SENSES.get(stem, 0))
    if -1 in senses:  # "healthy patient" is no event
        return 1 if is_negated else -1
    if is_negated:  # nor is "not <anything unknown>"
        return -1
    return 1 if 1 in senses else 0


def _without_negation(word: str, other_labels: set[str]) -> str:
    for prefix in ("non", "not", "no", "un"):
        stem = word.removeprefix(prefix)
        if stem in _SENSES or stem in other_labels:
            return stem
    return word
