"""The words in a column name or a label."""

import re
import unicodedata

_CHANGE_OF_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|\d+|#")


def words(text: str) -> list[str]:
    """Return the lower-case words and numbers, without accents: `PatientID_2` gives patient, id, 2."""
    if not text.isascii():
        text = "".join(
            char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char)
        )
    return _WORD.findall(_CHANGE_OF_CASE.sub(" ", text).casefold())


def vocabulary(text: str) -> frozenset[str]:
    """Return the set of words in a text, which is how word lists are written here."""
    return frozenset(text.split())
