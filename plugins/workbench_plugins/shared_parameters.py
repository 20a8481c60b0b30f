"""Parameters that several algorithms have."""

from workbench.registry import Flag, Integer

BALANCED = Flag("balanced", False, "Weigh the classes equally, however rare.", title="Balance classes")
TREES = Integer("trees", 100, "The number of trees.", 1, 10_000)
DEPTH = Integer("depth", None, "The most questions on the way to a leaf; auto sets no limit.", 1, 1000)
LEAF = Integer("leaf", 1, "The fewest rows in a leaf.", title="Rows in a leaf", grid=(1, 3, 10))
