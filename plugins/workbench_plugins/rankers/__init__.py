"""Each module declares a way to rank attributes in `PLUGINS`."""
