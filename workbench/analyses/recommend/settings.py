"""The settings that a forecast is for, in words."""

from workbench.notation.spec import Spec, value_text

EXPLANATION = (
    "A balanced cut-off (Options, Decision rule: balanced) calls a patient a case once the risk is above the share "
    "of cases, where the usual cut-off is 50%. Without it, or without equal class weights, the score is lower "
    "when one class is rare."
)
PHRASES = {
    ("rule", "balanced"): "balanced cut-off",
    ("rule", "probable"): "usual cut-off",
    ("rule", "sensitivity"): "cut-off for a sensitivity",
    ("balanced", "true"): "equal class weights",
    ("calibrate", "true"): "recalibration",
}


def settings_in_words(spec: str) -> str:
    """Return all that a SPEC sets, as a phrase that can follow "with"."""
    phrases = [_phrase(name.lower(), value_text(value)) for name, value in Spec.parse(spec).values.items()]
    return ", ".join(phrases) or "default settings"


def _phrase(name: str, value: str) -> str:
    return PHRASES.get((name, value.lower()), f"{name.replace('_', ' ')} {value}")
