"""What each measure tells its reader."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    title: str
    help: str
    higher_is_harder: bool = True


MEASURES = {
    "F1": Measure(
        "Best column's separation",
        "How far apart the class averages lie on the most telling column, set against the spread within each "
        "class. Near 0, no column tells much alone. Lower is harder.",
        higher_is_harder=False,
    ),
    "F2": Measure(
        "Overlap of ranges",
        "How much the classes' ranges coincide, over all columns at once: 1 if they are the same. It shrinks "
        "with many columns or extreme values, so 0 does not prove a table easy. Higher is harder.",
    ),
    "F3": Measure(
        "Rows settled by one column",
        "The share of rows whose class one column gives away, because the other class never reaches their "
        "value. At 1, a single cut-off is enough. Lower is harder.",
        higher_is_harder=False,
    ),
    "L1": Measure(
        "Shortfall of a linear score",
        "How far the best weighted sum of the columns falls short of dividing the classes, from 0 to 1. With "
        "few rows for each column it reaches 0 by chance. Higher is harder.",
    ),
    "L2": Measure(
        "Errors of a linear score",
        "The share of rows that the best weighted sum of the columns gets wrong, although it was fitted to "
        "them. Expect more errors on new patients. Higher is harder.",
    ),
    "L3": Measure(
        "Linear errors on blended rows",
        "How often that weighted sum is wrong about an invented patient who lies between two real ones of "
        "the same class. Near 0.5 it is no better than a guess. Higher is harder.",
    ),
    "N1": Measure(
        "Rows on a class border",
        "The share of rows that adjoin another class when all rows are linked by the shortest possible "
        "network. It is large when the classes are intermingled. Higher is harder.",
    ),
    "N2": Measure(
        "Own class against others",
        "The distance to the most similar row of the same class, relative to the most similar row of another. "
        "From 1 up, patients resemble other classes as much as their own. Higher is harder.",
    ),
    "N3": Measure(
        "Nearest-neighbour errors",
        "The share of patients whose most similar other patient has a different outcome. Higher is harder.",
    ),
    "N4": Measure(
        "Neighbour errors on blended rows",
        "How often an invented patient, who lies between two real ones of the same class, most resembles a "
        "patient of another class. It is large when the classes interlock. Higher is harder.",
    ),
    "T1": Measure(
        "Rows needed to cover the classes",
        "The share of rows that do not lie deep within a patch of their own class. Most tables come close to "
        "1; a lower value means large, pure groups. Higher is harder.",
    ),
    "T2": Measure(
        "Rows per column",
        "The number of rows for each input column. With few, chance patterns pass for real ones. Lower is "
        "harder.",
        higher_is_harder=False,
    ),
}
