"""Each module declares one classifier, or one family, in `PLUGINS`."""
