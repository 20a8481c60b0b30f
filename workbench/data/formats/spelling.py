"""The many spellings of a gap and of a label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from workbench.data.cells import PLAIN_NUMBER
from workbench.data.words import vocabulary

GAPS = vocabulary("""
    ? NA N/A n/a NaN nan NAN NaT <NA> NULL null <null> \\N
    #N/A #NV #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #WERT! #VALEUR!""")
NO_NUMBER = r"[-–—.*/]+|n\.?/?[ad]\.?|none|null|nil|missing|unknown|unk|not \w+|[-+]?(inf|infinity|∞)"
"""Stands in for a number, however often, but may be a label among words."""

_FORMULA = re.compile(r"'*[=+\-@\t\r]|'+\Z")
_DEFUSED = re.compile(r"'+([=+\-@\t\r]|\Z)")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: " "}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_GENOTYPE = re.compile(r"(([a-z])[/|]?\2 ?)+")


def defuse(text: str) -> str:
    """`text` with a leading apostrophe if a spreadsheet would run it as a formula."""
    harmless = text in ("-", "+") or PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if _FORMULA.match(text) and not harmless else text


def undefuse(text: str) -> str:
    return text[1:] if _DEFUSED.match(text) else text


def tidy(text: str) -> str:
    """One form for texts that look the same on screen."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_FULL_WIDTH)
    if not text.isprintable():
        text = _COLOUR_CODE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return undefuse(text)


def loosely(label: str) -> str:
    """What is left of a label without its letter case, doubled spaces and final full stop."""
    return " ".join(label.casefold().split()).removesuffix(".") or label


def respellings(counts: Mapping[str, int]) -> dict[str, str]:
    """The commonest spelling of each label that is also written a rarer way."""
    alike = defaultdict(list)
    for label in counts:
        alike[loosely(label)].append(label)
    merged: dict[str, str] = {}
    for key, spellings in alike.items():
        case_is_the_code = _GENOTYPE.fullmatch(key) or len(key) == len(alike) == 1
        if len(spellings) > 1 and not case_is_the_code:
            commonest = max(spellings, key=lambda label: (counts[label], -len(label), label))
            merged |= {label: commonest for label in spellings if label != commonest}
    return merged
