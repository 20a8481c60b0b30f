"""Each module declares a way to rank inputs in `PLUGINS`."""
