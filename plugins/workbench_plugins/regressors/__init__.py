"""Each module declares one model of a number in `PLUGINS`."""
