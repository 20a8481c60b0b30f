"""The many spellings of a gap, and texts that look the same on screen."""

import re
import unicodedata
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.values.conversion import PLAIN_NUMBER
from workbench.data.values.numerals import matches
from workbench.data.values.words import vocabulary

GAPS = vocabulary("""
    ? . NA N/A n/a NaN nan NAN NaT <NA> NULL null <null> \\N
    #N/A #NV #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #WERT! #VALEUR!""")
NO_NUMBER = r"[-–—.*/]+|n\.?/?[ad]\.?|none|null|nil|missing|unknown|unk|not \w+|[-+]?(inf|infinity|∞)"
"""Stands in for a number, however often, but may be a label among words."""
REMARK = (
    r".*(ha?emoly|lipa?emi|icteric|clot|insuff|pending|cancel|reject|sample|specimen|result|refused|declined"
    r"|contaminat|unable|unsuitable|invalid|error|awaited|to follow).*|qns|tnp|tbd|lost|(see|not|no) .+"
)
"""What a laboratory writes where it has no result."""

# Stata and SAS tell kinds of gap apart as .a to .z.
_ANY_GAP = "|".join(
    [*map(re.escape, sorted(GAPS)), r"#?n ?[./\\]? ?a\.?|\.[a-z_]|[?.]+|[(<\[#](null|blank|missing)[)>\]]?"]
)
_FORMULA = re.compile(r"'*[=+\-@\t\r]|'+\Z")
_DEFUSED = re.compile(r"'+([=+\-@\t\r]|\Z)")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: " "}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def defuse(text: str) -> str:
    """Return the text with a leading apostrophe if a spreadsheet would run it as a formula."""
    harmless = text in ("-", "+") or PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if _FORMULA.match(text) and not harmless else text


def undefuse(text: str) -> str:
    """Return the text without the apostrophe that `defuse` gave it."""
    return text[1:] if _DEFUSED.match(text) else text


def tidy(text: str) -> str:
    """Return the one form of all texts that look the same on screen as this one."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_FULL_WIDTH)
    if not text.isprintable():
        text = _COLOUR_CODE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return undefuse(text)


def tidied(texts: pa.Array, keep: Collection[str] = ()) -> pa.Array:
    """Return `texts` in their one form, with null for a gap. Those in `keep` are labels whatever they look like."""
    untidy = ~matches(texts, r"[ -&(-~\xa0-\x{2ff}][ -~\xa0-\x{2ff}]*")  # Latin letters are tidy as they are
    if untidy.any():
        replacements = [tidy(text) or None for text in texts.filter(untidy).to_pylist()]
        texts = pc.replace_with_mask(texts, pa.array(untidy), pa.array(replacements, pa.string()))
    is_gap = matches(texts, _ANY_GAP)
    if not is_gap.any():
        return texts
    if matches(texts, "K|Cl|Ca|Mg").any():
        keep = [*keep, "Na"]  # sodium
    is_gap &= ~pc.is_in(texts, pa.array(keep, pa.string())).to_numpy(False)
    return pc.if_else(is_gap, pa.scalar(None, pa.string()), texts)
