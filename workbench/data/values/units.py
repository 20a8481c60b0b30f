"""Units of measurement as people write them, and the factor from one to another."""

import re
import unicodedata
from functools import lru_cache
from math import isclose, prod

_PREFIXES = {"k": 1e3, "": 1, "d": 0.1, "c": 0.01, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}
_DAY = 86_400
_MMHG = 133.322387415

# Each quantity's units: the spellings of one unit, and its size.
_QUANTITIES: dict[str, dict[str, float]] = {
    "mass": {
        **{f"{prefix}g": size for prefix, size in _PREFIXES.items()},
        "gm gram": 1,
        "kilo kilogram": 1e3,
        "mcg": 1e-6,
        "lb pound": 453.59237,
        "oz ounce": 453.59237 / 16,
        "stone": 453.59237 * 14,
    },
    "volume": {
        **{f"{prefix}l": size for prefix, size in _PREFIXES.items()},
        "litre liter": 1,
        "cc cm3": 1e-3,
        "mm3 mcl": 1e-6,
    },
    "amount": {f"{prefix}mol": size for prefix, size in _PREFIXES.items()},
    "activity": {f"{prefix}u {prefix}iu": size for prefix, size in _PREFIXES.items()} | {"unit": 1},
    "length": {"km": 1e3, "m metre meter": 1, "cm": 0.01, "mm": 1e-3, "um": 1e-6, "in inch inches": 0.0254},
    "time": {
        "ms msec": 1e-3,
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "d day": _DAY,
        "w wk week": 7 * _DAY,
        "mo mth month": 365.25 * _DAY / 12,
        "y yr year yo yearsold": 365.25 * _DAY,
    },
    "pressure": {"mmhg": _MMHG, "kpa": 1e3, "cmh2o": 98.0665},
    "share": {"% percent": 1},
    "celsius": {"°c degc": 1},
    "fahrenheit": {"°f degf": 1},
    "area": {"m2": 1, "cm2": 1e-4, "mm2": 1e-6},
    "charge": {"meq": 1},
    "dose": {"gy": 1, "cgy": 0.01},
    "count": {"cell copies beat breath": 1},
}
_SIMPLE = {
    spelling: (quantity, size)
    for quantity, units in _QUANTITIES.items()
    for spellings, size in units.items()
    for spelling in spellings.split()
} | {"": ("count", 1.0)}
_POWER_OF_TEN = re.compile(r"[x×*]?10[*e]?(\d\d?)")
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]+)[)\]]\s*$")


def is_unit(text: str) -> bool:
    """Return whether `text` is a known unit, or a ratio that holds one, as `mL/min/1.73m2` does."""
    parts = _parts(text)
    return not re.fullmatch(r"[\d.,:-]+", parts[0]) and any(part in _SIMPLE for part in parts if part)


@lru_cache(maxsize=1000)
def factor(source: str, target: str) -> float | None:
    """Return what turns a number in `source` into one in `target`, or None if no constant does.

    From mg/dL to mmol/L there is none, because it depends on the substance.
    """
    source_quantities, source_size = _measure(source)
    target_quantities, target_size = _measure(target)
    if source_quantities != target_quantities:
        return None
    return 1.0 if isclose(source_size, target_size) else source_size / target_size


def unit_in_name(name: str) -> str:
    """Return the unit that ends a heading such as `weight (kg)` or `weight_kg`, or else an empty text."""
    if bracketed := _IN_BRACKETS.search(name):
        return bracketed[1].strip() if is_unit(bracketed[1]) else ""
    *subject, last = re.split(r"[\s_,]+", name.strip())
    # In `bp_min`, `time_in` and `visit_d` the last word is no unit, and `glucose_mg_dl` has only half of one.
    is_word = len(last) < 2 or last.casefold() in ("min", "in")
    if not subject or is_word or is_unit(subject[-1]):
        return ""
    return last if is_unit(last) else ""


def _measure(text: str) -> tuple[tuple[str, ...], float]:
    """Return the quantity of each part of a ratio, and the size of the whole."""
    quantities, sizes = zip(*map(_simple_measure, _parts(text)), strict=True)
    return quantities, sizes[0] / prod(sizes[1:])


def _simple_measure(part: str) -> tuple[str, float]:
    if power := _POWER_OF_TEN.fullmatch(part):
        return "count", 10.0 ** int(power[1])
    return _SIMPLE.get(part, (part, 1.0))


def _parts(text: str) -> list[str]:
    """Return what stands between the slashes, each in its plainest spelling."""
    plain = unicodedata.normalize("NFKC", text.replace("º", "°")).casefold().replace("μ", "u")
    plain = re.sub(r"\bper ", "/", plain).replace("g%", "g/dl")
    plain = re.sub(r"[\s^]|\.(?!\d)", "", plain).replace("bpm", "/min")
    return [_singular(part) for part in plain.split("/")]


def _singular(part: str) -> str:
    stem = part.removesuffix("s")
    return stem if len(stem) > 1 and stem in _SIMPLE else part
