"""Which labels of a column are one label, spelled in several ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from workbench.data.guessing.kinds.fixes import make_a_gap, merge_label
from workbench.data.notices import Notice
from workbench.wording import count, quoted

_GENOTYPE = re.compile(r"(([a-z])[/|]?\2 ?)+")
_JOINT = re.compile(r"(?<=[^\W\d_]{2})[-_ ](?=[^\W\d_]{2})")
_GRADE = re.compile(r"[-+]?[\d.,]+\+*|\++")
_ROMAN = re.compile(r"[ivx]+[a-c]?")
_NOT_KNOWN = re.compile(r"[-–—]+|missing|unk|unknown|not (known|recorded|available|stated)", re.IGNORECASE)
_TURKISH_I = str.maketrans("ıİ", "iI")  # HAYIR is Hayır in capitals
_MOST_COMPARED = 50

# Each question has two answers, and each pair is one way to write them.
_QUESTIONS = tuple(
    [tuple(pair.split("/")) for pair in pairs.split()]
    for pairs in (
        "yes/no y/n true/false t/f 1/0 1.0/0.0 ja/nein j/n oui/non sí/no si/no да/нет д/н",
        "male/female m/f man/woman men/women masculine/feminine männlich/weiblich m/w",
        "positive/negative pos/neg +ve/-ve +/- p/n",
        "left/right l/r lt/rt",
    )
)


def loosely(label: str) -> str:
    """Return what is left of a label without its letter case, its spacing and hyphens, and a final full stop."""
    spaced = " ".join(label.translate(_TURKISH_I).casefold().split())
    return _JOINT.sub("", spaced).removesuffix(".") or label


def is_genotype(label: str) -> bool:
    """Return whether the label is like AA, Aa or aa, in which letter case is the code."""
    return bool(_GENOTYPE.fullmatch(label.casefold()))


def meanings(labels: Collection[str], least_initials: int = 2) -> dict[str, str]:
    """Return a key for each of a column's labels. Labels with equal keys say the same.

    Lone letters stand for the words that they begin only if there are `least_initials` of them.
    """
    loose = {label: loosely(label) for label in labels}
    keys = set(loose.values())
    synonyms = _answers(keys)
    initials = _initials({label: key for label, key in loose.items() if key not in synonyms})
    if synonyms or len(initials) >= least_initials:
        synonyms |= initials
    meaning = {}
    for label, key in loose.items():
        is_the_only_letter = len(key) == 1 and len(keys) == 1  # as in a column of D and d
        case_is_the_code = is_genotype(key) or is_the_only_letter
        meaning[label] = label if case_is_the_code else synonyms.get(key, key)
    return meaning


def respellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Return the commonest spelling of each label that is also written a rarer way."""
    alike = defaultdict(list)
    for label, meaning in meanings(counts).items():
        alike[meaning].append(label)
    if len(alike) == len(counts):
        return {}
    rows_of_key: Counter[str] = Counter()
    for label, rows in counts.items():
        rows_of_key[loosely(label)] += rows
    # Both answers are written in one style, so that 'Yes' does not end up beside '0'.
    styles = [pair for pairs in _QUESTIONS for pair in pairs if all(key in rows_of_key for key in pair)]
    style = max(styles, key=lambda pair: sum(rows_of_key[key] for key in pair), default=())

    def merit(label: str) -> tuple[bool, int, int, int, str]:
        key = loosely(label)
        return key in style, rows_of_key[key], counts[label], -len(label), label

    merged: dict[str, str] = {}
    for spellings in alike.values():
        commonest = max(spellings, key=merit)
        merged |= {label: commonest for label in spellings if label != commonest}
    return merged


def merge_notice(name: str, merged: Mapping[str, str], counts: Mapping[str, int]) -> Notice:
    cells = count(sum(counts[label] for label in merged), "cell")
    return Notice(
        f"In '{name}', other spellings of a label were merged: "
        f"{quoted(merged)} into {quoted(dict.fromkeys(merged.values()))}.",
        f"In '{name}', another spelling of a label was merged into the commonest in {cells}.",
    )


def doubtful_labels(name: str, counts: Mapping[str, int]) -> Iterator[Notice]:
    """Yield a notice, with its fix, for each label that may be a slip or a gap. Only the user can tell."""
    if not 2 < len(counts) <= _MOST_COMPARED:
        return
    by_rows = sorted(counts, key=lambda label: (-counts[label], label))
    for label in by_rows:
        cells = count(counts[label], "cell")
        commoner = (other for other in by_rows if counts[other] >= 4 * counts[label])
        if meant := next((other for other in commoner if _is_slip(label, other)), None):
            yield Notice(
                f"In '{name}', '{label}' ({cells}) may be a slip for '{meant}'. It was read as a label of its own.",
                f"In '{name}', the label in {cells} may be a misspelling of another.",
                (merge_label(column=name, slip=label, meant=meant),),
            )
        elif len(counts) == 3 and label == by_rows[-1] and _NOT_KNOWN.fullmatch(label) and "+" not in counts:
            yield Notice(
                f"In '{name}', '{label}' ({cells}) may stand for a gap. It was read as a third label.",
                f"In '{name}', the label in {cells} may stand for a gap.",
                (make_a_gap(f"Make '{label}' a gap", column=name, value=label),),
            )


def _answers(keys: set[str]) -> dict[str, str]:
    """Return the plainest spelling of each key, if most keys answer one of the questions."""
    if "+" not in keys:
        keys = keys - {"-"}  # it may be a gap
    for pairs in _QUESTIONS:
        sides = {key: side for pair in pairs for side, key in enumerate(pair) if key in keys}
        others = keys - sides.keys()
        if len(sides) < max(2, len(others)):
            continue
        if any(map(_GRADE.fullmatch, others)) or sum(len(key) == 1 for key in others) > 1:
            continue  # beside 2, a 1 is no yes
        whole_pairs = sum(set(pair) <= keys for pair in pairs)
        if whole_pairs < 2 and all(len(key) == 1 and key.isalpha() for key in sides):
            continue  # T, F and N may be three things
        return {key: pairs[0][side] for key, side in sides.items()}
    return {}


def _initials(loose: Mapping[str, str]) -> dict[str, str]:
    """Return the word that each lone letter stands for, if each begins just one."""
    keys = set(loose.values())
    letters = [key for key in keys if len(key) == 1]
    words = {key for label, key in loose.items() if _is_word(label)}
    meant = {}
    for letter in letters:
        longer = [key for key in keys if key.startswith(letter) and key != letter]
        if len(longer) != 1 or longer[0] not in words or _ROMAN.fullmatch(longer[0]):
            return {}
        meant[letter] = longer[0]
    return meant


def _is_word(label: str) -> bool:
    """Return whether the label is spelled out. A few capitals, as in COPD, are an abbreviation."""
    key = loosely(label)
    return key.isalpha() and len(key) > (4 if label.isupper() else 2)


def _is_slip(label: str, meant: str) -> bool:
    """Return whether `label` is the start of `meant`, or is one keystroke from it in one word."""
    typed_words = label.casefold().split()
    meant_words = meant.casefold().split()
    if len(typed_words) != len(meant_words):
        return False
    differing = [pair for pair in zip(typed_words, meant_words, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    typed, word = differing[0]
    if len(word) < 3 or not (typed + word).isalpha() or _ROMAN.fullmatch(word) or is_genotype(word):
        return False
    if meant.isupper() and len(word) < 5:  # LAD and LCD are different things
        return False
    return word.startswith(typed) or bool(_shortenings(typed) & _shortenings(word))


def _shortenings(word: str) -> set[str]:
    """Return the word, and the word without each letter in turn. Words one keystroke apart share one."""
    return {word[:position] + word[position + 1 :] for position in range(len(word) + 1)}
