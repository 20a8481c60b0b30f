"""How hard a table is to classify, in twelve measures after Ho and Basu."""

from workbench.complexity.catalogue import MEASURES, Measure
from workbench.complexity.measuring import Complexity, measure

__all__ = ["MEASURES", "Complexity", "Measure", "measure"]
