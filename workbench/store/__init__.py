"""The files that keep models and projects. Opening one never runs code from it."""
