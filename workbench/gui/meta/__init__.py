"""The Meta-learn tab."""
