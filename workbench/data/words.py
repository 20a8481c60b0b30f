"""The words in a column name or a label."""

import re
import unicodedata


def words(text: str) -> list[str]:
    """Lower-case words and numbers without accents: `PatientID_2` gives patient, id, 2."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", bare)
    return re.findall(r"[^\W\d_]+|\d+|#", spaced.casefold())


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())
