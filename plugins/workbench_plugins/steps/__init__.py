"""Each module declares one step, or one family, in `PLUGINS`."""
