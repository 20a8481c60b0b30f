"""The kinds of outcome that a model can predict."""
