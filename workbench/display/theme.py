"""The colours of the window and of every figure. This module loads nothing heavy."""

from dataclasses import dataclass

# Okabe and Ito's colour-blind-safe set, extended from Paul Tol's muted scheme.
CLASS_COLOURS = (
    "#0072B2",
    "#009E73",
    "#E69F00",
    "#CC79A7",
    "#56B4E9",
    "#999933",
    "#882255",
    "#44AA99",
    "#6655BB",
)
MODEL_COLOURS = (
    "#3377DD",
    "#EE7733",
    "#009988",
    "#AA4499",
    "#33BBEE",
    "#999933",
    "#CC3311",
    "#EE3377",
    "#8866DD",
)
# From dark to light, so that the order holds in grey too. Each shows on both themes.
ORDERED_COLOURS = ("#4A4FA8", "#2A7F9E", "#22A884", "#8CC63F", "#F2C230")
POSITIVE_COLOUR = "#D55E00"
NEUTRAL_COLOUR = "#9AA3AE"


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    raised: str
    border: str
    text: str
    faint: str
    accent: str
    on_accent: str
    selection: str
    notice: str
    error: str


LIGHT = Theme(
    window="#F3F5F8",
    surface="#FFFFFF",
    raised="#F7F8FA",
    border="#D9DEE5",
    text="#1B2330",
    faint="#5F6B7A",
    accent="#1F66D1",
    on_accent="#FFFFFF",
    selection="#DDE9FB",
    notice="#FFF6DD",
    error="#FDE7E5",
)
DARK = Theme(
    window="#191C22",
    surface="#22262E",
    raised="#292E37",
    border="#3A414D",
    text="#E5E9F0",
    faint="#9AA5B4",
    accent="#6AA5F8",
    on_accent="#0E1420",
    selection="#2B4064",
    notice="#3B3420",
    error="#48282A",
)


def class_colours(classes: list[str], positive: str | None) -> list[str]:
    """Return a colour for each class. The positive class has the same colour in every table."""
    others = [label for label in classes if label != positive]
    colours = {label: CLASS_COLOURS[n % len(CLASS_COLOURS)] for n, label in enumerate(others)}
    return [colours.get(label, POSITIVE_COLOUR) for label in classes]


def ordered_colours(levels: int) -> list[str]:
    """Return colours for so many rising levels, spread over the whole scale."""
    step = (len(ORDERED_COLOURS) - 1) / max(levels - 1, 1)
    return [ORDERED_COLOURS[round(level * step)] for level in range(levels)]


def model_colour(position: int) -> str:
    return MODEL_COLOURS[position % len(MODEL_COLOURS)]
