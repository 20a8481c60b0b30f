"""Clinical ML Workbench. For scripts and notebooks, import `workbench.api`."""

__version__ = "0.1.0"
