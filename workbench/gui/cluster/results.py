from workbench.gui.widgets.model_results import ModelResults as Results

__all__ = ["Results"]
