"""SPECs, which name a model, a step or an edit, and the parameters that they set."""
