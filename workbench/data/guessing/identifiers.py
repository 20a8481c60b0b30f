"""Columns that say who a row is, and which of them ties one patient's rows together."""

import re
from collections.abc import Collection
from enum import IntEnum

import numpy as np
import pandas as pd

from workbench.data.schema import Kind, Role
from workbench.data.values.conversion import is_whole, kind_of
from workbench.data.values.words import vocabulary, words

_PEOPLE = vocabulary("""
    patient patients pat pt subject subj usubj participant person individual volunteer donor respondent
    client customer member user child infant animal mouse rat case proband sujet paciente sujeto teilnehmer
    patienten fall""")
_ALSO_MEASURES = vocabulary("pt pat child infant fall donor member user")
_PERSONAL_CODES = vocabulary("mrn uhid pid ssn nhs nhi eid rid seqn ipp pseudonym surname")
_RECORDS = vocabulary("""
    record rec row rownames rowname sample specimen serial s sr sl study chart file medical hospital hosp reg screening
    encounter accession registration obs observation instance index idx unnamed""")
_IDS = vocabulary("id ids identifier identifiant identificador uid uuid guid")
_NUMBERS = vocabulary("no nr num nbr number numero nummer code key name # n")
_NAME_PARTS = vocabulary("first last full family given")
_ROW_COUNTERS = vocabulary("no nr # sno index idx row rownames unnamed obs")
_FILLERS = vocabulary("of the de du del unique anon anonymous anonymised anonymized")
_GLUED = re.compile(f"({'|'.join(sorted(_PEOPLE | _RECORDS))})({'|'.join(sorted(_IDS | _NUMBERS - {'n'}))})")
_CODE = re.compile(r"([^\W\d]*[-_ #]?)\d+([-_/]\d+)*[a-z]?", re.IGNORECASE)
_HASH = re.compile(r"(?=.*\d)[0-9a-f-]{8,}|(?=.*\d.*\d)(?=.*[A-Z])[0-9A-Z]{6,}")
_UNIT = re.compile(r"\w[ _.,(\[]+(s|secs?|seconds|%)[)\]]?$|\w%$", re.IGNORECASE)
_SAMPLE = 2_000
_MOST_CODED_CATEGORIES = 30


class Clue(IntEnum):
    """How surely a column identifies the patient."""

    NONE = 0
    RECORD = 1
    """`No.`, `index`: an identifier only if it never repeats."""
    SOMETHING = 2
    """`StoreID`: a category unless it has many values."""
    CODES = 3
    """Its values look issued, as P001 does."""
    BARE_ID = 4
    """`id`, `study_id`"""
    PERSON = 5
    """`patient_id`, `MRN`"""


def name_clue(name: str) -> Clue:
    """Return how surely a heading says that its column identifies the patient."""
    if _UNIT.search(name):
        return Clue.NONE
    parts: list[str] = []
    for word in words(name):
        glued = _GLUED.fullmatch(word)
        parts += glued.groups() if glued else [word]
    said = {word for word in parts if not word.isdigit()} - _FILLERS
    topic = said - _IDS - _NUMBERS
    is_a_count = ("of" in parts or "patients" in said) and not said & _IDS
    if is_a_count or not said:
        return Clue.NONE
    could_mean_otherwise = said <= _ALSO_MEASURES or said in ({"record"}, {"sample"})
    is_part_of_a_name = "name" in said and topic <= _NAME_PARTS
    if could_mean_otherwise or is_part_of_a_name:
        return Clue.SOMETHING
    if said & _PERSONAL_CODES and topic <= _PERSONAL_CODES | _PEOPLE:
        return Clue.PERSON
    if topic & _PEOPLE and (said & _IDS or topic <= _PEOPLE | _RECORDS):
        return Clue.PERSON
    if said & _IDS:
        return Clue.BARE_ID if topic <= {"study", "record"} else Clue.SOMETHING
    if topic and topic <= _RECORDS and said & _NUMBERS:
        return Clue.SOMETHING
    return Clue.RECORD if said <= _ROW_COUNTERS else Clue.NONE


def find_identifiers(columns: dict[str, pd.Series], categories: Collection[str] = ()) -> dict[str, Role]:
    """Return the role, id or group, of each column that is an identifier. At most one is the group.

    The `categories` are not judged by the look of their values.
    """
    roles: dict[str, Role] = {}
    repeating: dict[str, Clue] = {}
    unique: dict[str, Clue] = {}
    for name, values in columns.items():
        clue = name_clue(name)
        if name not in categories and _holds_codes(values):
            clue = max(clue, Clue.CODES)
        if _counts_rows(values):
            roles[name] = Role.ID
        if not clue or not _could_identify(name, values, clue):
            continue
        distinct = values.nunique()
        filled = values.count()
        is_unique = distinct == filled and filled > 0
        if is_unique and clue >= Clue.BARE_ID and 2 < filled < 0.9 * len(values):
            repeating[name] = clue  # the patient is named on the first of their rows only
        elif is_unique:
            roles[name] = Role.ID
            unique[name] = clue
        elif clue is Clue.CODES and _could_be_categories(values):
            continue
        elif _names_patients(clue, distinct, filled):
            repeating[name] = clue

    # Beside a column that plainly names the patient, a hospital or a doctor is an ordinary input.
    if Clue.PERSON in (unique | repeating).values():
        repeating = {
            name: clue
            for name, clue in repeating.items()
            if clue >= Clue.CODES or columns[name].nunique() > len(columns[name]) / 2
        }
    return roles | _roles_of_repeating(repeating, columns)


def _roles_of_repeating(clues: dict[str, Clue], columns: dict[str, pd.Series]) -> dict[str, Role]:
    """Return the surest identifier as the group, and as ids the others that are sure too, or no coarser."""
    if not clues:
        return {}
    distinct = {name: columns[name].nunique() for name in clues}
    group = max(clues, key=lambda name: (clues[name], -distinct[name]))
    ids = [name for name, clue in clues.items() if clue >= Clue.CODES or distinct[name] >= distinct[group]]
    return dict.fromkeys(ids, Role.ID) | {group: Role.GROUP}


def _could_identify(name: str, values: pd.Series, clue: Clue) -> bool:
    if kind_of(values) is Kind.NUMERIC:
        if set(words(name)) <= _ALSO_MEASURES:
            return False  # only its values can tell a patient's number from a clotting time
        return is_whole(values.to_numpy()) or bool(clue >= Clue.BARE_ID and _IDS.intersection(words(name)))
    return kind_of(values) is not Kind.DATE


def _names_patients(clue: Clue, distinct: int, filled: int) -> bool:
    if clue >= Clue.BARE_ID:
        return distinct > 2  # `patient` or `case` with two values is a flag
    are_many = distinct >= 100 or distinct >= max(10, filled / 50)
    return clue > Clue.RECORD and are_many


def _could_be_categories(codes: pd.Series) -> bool:
    """Return whether codes are few, short and scattered over the table, as the vertebrae T1 to T12 would be."""
    known = codes.dropna()
    distinct = known.unique().tolist()
    if len(distinct) > _MOST_CODED_CATEGORIES or any(re.search(r"\d{3}", str(code)) for code in distinct):
        return False
    runs = (known != known.shift()).sum()
    return bool(runs > 1.5 * len(distinct))


def _counts_rows(values: pd.Series) -> bool:
    if kind_of(values) is not Kind.NUMERIC or len(values) < 10:
        return False
    numbers = values.to_numpy()
    plausible_start = numbers[0] in (0, 1) or numbers[0] >= 100  # 20, 21, 22… may be ages
    return bool(plausible_start and numbers[1] == numbers[0] + 1 and (np.diff(numbers) == 1).all())


def _holds_codes(values: pd.Series) -> bool:
    """Return whether the values look issued, as P001 and hashes do."""
    if kind_of(values) not in (Kind.NOMINAL, Kind.STRING):
        return False
    texts = values.iloc[:: 1 + len(values) // _SAMPLE].dropna().unique().tolist()
    if len(texts) < 10:
        return False
    if all(map(_HASH.fullmatch, texts)):
        return True
    codes = [code for code in map(_CODE.fullmatch, texts) if code]
    # Diagnosis codes have many prefixes; bands (10-19) and plain numbers have none and no leading zero.
    prefixes = {code[1].casefold() for code in codes}
    if prefixes == {""}:
        issued = any(re.search(r"\b0\d\d|\d{3}-0\d", text) for text in texts)
    else:
        have_long_numbers = all(len(re.findall(r"\d", text)) >= 3 for text in texts)
        issued = len(prefixes) == 1 or (have_long_numbers and len(prefixes) <= 4)
    return issued and len(codes) >= 0.9 * len(texts)
