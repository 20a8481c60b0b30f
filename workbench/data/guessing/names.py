"""What a column's name hints at: an outcome, a time of follow-up, or a fact known from the start."""

from enum import IntEnum
from functools import lru_cache

from workbench.data.positive import DEATH, EVENTS
from workbench.data.values.words import vocabulary, words

SURVIVAL = vocabulary("survived survival survivor alive")
STATUS = vocabulary("status stat fustat event evt censor censored cens vital indicator")
_OUTCOMES = vocabulary(
    "class classe klasse clase target outcome label classlabel endpoint cible zielvariable"
)
_DIAGNOSES = vocabulary("diagnosis diagnose diagnostic diagnostico befund y")
_CLASSES = vocabulary("""
    class classe klasse clase classlabel label category type code icd diagnosis diagnose diagnostico dx""")
_LATER_EVENTS = vocabulary("""
    readmitted readmission readmit rehospitalisation rehospitalization relapse relapsed recur recurrence recurred
    complication complications progression progressed reoperation mace rechute recidive rezidiv recaida
    recidiva recurrencia recidief""")
_RESULTS = _LATER_EVENTS | vocabulary("response result resultat resultado ergebnis prognosis decision")
_HINTS = EVENTS | STATUS | vocabulary("category group type condition grade severity risk dx")
_QUALIFIERS = vocabulary("""
    final overall primary secondary main clinical true patient event variable var value binary is has flag any all
    cause in at by within hospital inhospital icu d m yr local distant major postop postoperative""")
_BASELINE = vocabulary("""
    sex gender sexe sexo geschlecht race ethnicity age smoker smoking smokes history hx previous prev prior past
    last baseline family father mother parent parents sibling spouse predicted expected marital""")
_UNITS = vocabulary("""
    time times t duration days weeks months years yrs mo mos mths zeit dauer tage wochen monate jahre temps duree
    jours mois tiempo dias meses tempo giorni mesi
    tid tijd duur dagen maanden dagar dage czas dni sure suresi gun duracion durata delai срок время дни месяцы""")
_UNIT_ENDINGS = (
    "time",
    "days",
    "months",
    "years",
    "zeit",
    "dauer",
    "tijd",
    "duur",
    "stid",
    "时间",
    "期間",
    "기간",
)
"""Many languages join a unit to the word before it."""
_CALENDAR = vocabulary("day week month year")
_FOLLOWING = vocabulary("""
    follow followup followed futime fup survtime tte pfs dfs rfs efs dss suivi seguimiento nachbeobachtung
    nachbeobachtungszeit beobachtungszeit uberlebenszeit uberleben survie supervivencia sopravvivenza
    sobrevida acompanhamento""")
_FOLLOWING_IN_SHORT = vocabulary("fu os surv observation observed obs study trial")
"""These also stand for other things, such as a drug or the left eye."""
_JOINING = vocabulary("up to until of or from since free last contact length period total de du di bis hasta")
_PLACEHOLDERS = vocabulary("var variable col column field attribute feature unnamed")
_HOSPITAL_STAY = vocabulary("stay los discharge discharged disposition")


class OutcomeName(IntEnum):
    """How plainly a name says that its column is the outcome."""

    NONE = 0
    HINT = 1
    """`status`, `stroke`: as often an input."""
    RESULT = 2
    """`readmitted`, `nyha_class`"""
    FINDING = 3
    """`died_30d`, `diagnosis`"""
    OUTCOME = 4
    """`class`, `outcome`"""


class TimeName(IntEnum):
    """How plainly a name says that its column is the time of follow-up."""

    NONE = 0
    SOME_TIME = 1
    """`dtime`, `icu_days`, `prothrombin time`"""
    BARE_TIME = 2
    """`time`, `months`"""
    FOLLOW_UP = 3
    """`futime`, `survival_months`, `days_to_death`"""


def outcome_name(name: str, table_name: str = "") -> OutcomeName:
    """Return how plainly the name speaks of the outcome. To be named after the table is a hint."""
    said = said_in(name)
    core = said - _QUALIFIERS - _UNITS - _CALENDAR
    findings = DEATH | SURVIVAL | _DIAGNOSES | _OUTCOMES
    if core and core <= _OUTCOMES:
        return OutcomeName.OUTCOME
    if said & _BASELINE:
        return OutcomeName.NONE
    if (core & findings and core <= findings | STATUS) or (said & {"outcome", "target"} and len(core) == 2):
        return OutcomeName.FINDING
    if said & (findings | _RESULTS):
        return OutcomeName.RESULT
    if said & _HINTS or name.casefold() == table_name.casefold():
        return OutcomeName.HINT
    return OutcomeName.NONE


def time_name(name: str, outcome: str = "") -> TimeName:
    """Return how plainly the name speaks of the time of follow-up, which ends at the column named `outcome`."""
    said = said_in(name)
    ends = DEATH | SURVIVAL | STATUS | _LATER_EVENTS | _FOLLOWING_IN_SHORT
    if said & {"to", "until"}:
        ends |= said_in(outcome)
    topic = said - _UNITS - _CALENDAR - _JOINING - (_QUALIFIERS - {"event"})
    has_unit = bool(said & _UNITS)
    if topic and topic <= _FOLLOWING | ends and (has_unit or topic & (_FOLLOWING | {"survival"})):
        return TimeName.FOLLOW_UP
    if has_unit and said <= _UNITS | {"d", "m", "y", "in"}:
        return TimeName.BARE_TIME
    hints_at_time = has_unit or any(word.endswith(_UNIT_ENDINGS) for word in said)
    is_shorthand = bool(said) and said <= {"fu", "os", "surv", "day", "week", "month"}
    if is_shorthand or (hints_at_time and not said & _BASELINE):
        return TimeName.SOME_TIME
    return TimeName.NONE


def names_death(name: str) -> bool:
    """Return whether the name speaks of this patient's death or survival."""
    said = said_in(name)
    speaks_of_death = bool(said & (DEATH | SURVIVAL)) or {"vital", "status"} <= said
    return speaks_of_death and not said & (_BASELINE | {"risk", "score"})


def names_time_of_death(name: str) -> bool:
    """Return whether a measurement's name speaks of when the patient died. `dead space` does not."""
    said = said_in(name)
    return names_death(name) and bool(
        said & (_UNITS | _CALENDAR | {"date"}) or outcome_name(name) >= OutcomeName.FINDING
    )


def names_later_event(name: str) -> bool:
    """Return whether the name speaks of nothing but an event that follows, as `relapse_1y` and `os_status` do."""
    said = said_in(name)
    core = said - _QUALIFIERS - _UNITS - _CALENDAR - {"y", "up"}
    if core - STATUS and core - STATUS <= _FOLLOWING | _FOLLOWING_IN_SHORT:
        return bool(said & STATUS)
    return bool(core - STATUS) and core - STATUS <= _LATER_EVENTS | {"outcome", "endpoint"}


def names_follow_up(name: str) -> bool:
    """Return whether the name says that its column was recorded during follow-up."""
    return bool(said_in(name) & {"follow", "followup"})


def names_hospital_stay(name: str) -> bool:
    """Return whether the name speaks of this stay's length or its end."""
    said = said_in(name)
    counts_days = bool(said & _UNITS and said & {"icu", "hospital"})
    return (bool(said & _HOSPITAL_STAY) or counts_days) and not said & (_BASELINE | {"pre", "before"})


def names_baseline_fact(name: str) -> bool:
    """Return whether the name speaks of something that is known from the start, such as sex or a history."""
    return bool(said_in(name) & _BASELINE)


def names_diagnosis(name: str) -> bool:
    """Return whether the name speaks of a diagnosis or a class, which are common inputs too."""
    return bool(said_in(name) & (_DIAGNOSES | {"class", "classe", "klasse", "clase"}))


def names_classes(name: str) -> bool:
    """Return whether the name says that its column's numbers are codes, as `class` and `icd_code` do."""
    return bool(said_in(name) & _CLASSES)


def says_nothing(name: str) -> bool:
    """Return whether the name is a mere placeholder, such as `x` or `V12`."""
    return all(len(word) == 1 or word in _PLACEHOLDERS for word in said_in(name))


@lru_cache(maxsize=2**15)  # each name of a wide table is asked about many times
def said_in(name: str) -> frozenset[str]:
    """Return the words of a name, without its numbers."""
    return frozenset(word for word in words(name) if not word.isdigit())
