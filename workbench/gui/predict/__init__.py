"""Using a fitted model on new patients."""
